package tree_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/render"
)

// FuzzTree looks up offsets in a file and in its members. The seeds are
// decompressed layers, so that damage reaches the tables and the members.
func FuzzTree(f *testing.F) {
	for name, layer := range map[string]string{
		"pcc/le1_small.pcc": "plain", "pcc/me1_contents.pcc": "", "pcc/me3_contents.pcc": "",
		"pac-members/members.pac": "", "pac/forces_small.pac": "file", "sfar/synthetic_patched.sfar": "file",
	} {
		for _, l := range layersOf(f, open(f, samples.Path(name))) {
			if layer == "" || l.Name == layer {
				f.Add(bytesOf(f, l), uint16(l.Size/2))
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, offset uint16) {
		options := decompress.Options{Salvage: true, Limits: decompress.Limits{Count: 10_000, Tables: 1 << 20, Shared: 1 << 20}}
		file, err := options.NewFile(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		whole := tree.New(t.Context(), file, nil)
		exercise(t, whole, int64(offset))
		archive, err := file.ReadTables()
		if err != nil {
			return
		}
		for _, m := range archive.Members()[:min(archive.NumMembers, 40)] {
			if inside, err := whole.Member(m); err == nil && m.Size > 0 && m.Size < 1<<16 {
				exercise(t, inside, int64(offset)%m.Size)
			}
		}
	})
}

func exercise(t *testing.T, in *tree.Tree, offset int64) {
	if l, err := in.Layer(in.FirstLayer()); err == nil {
		leaves, _, _ := l.Window(tree.Range{Start: offset, End: offset + 64})
		for _, leaf := range leaves {
			leaf.Target()
			_ = leaf.Damage()
		}
	}
	at := &render.Offset{Byte: offset}
	for _, options := range []render.DumpOptions{{Format: "tree", Hex: true}, {Format: "tree", At: at}, {Format: "json", At: at}, {Format: "json", Ranges: true, Refs: true}} {
		var text bytes.Buffer
		out := bufio.NewWriter(&text)
		_ = render.Dump(t.Context(), out, in, "sample", options)
		out.Flush()
		if options.Format == "json" && text.Len() > 0 && !json.Valid(text.Bytes()) {
			t.Fatalf("the dump is not JSON: %s", &text)
		}
	}
}
