package render_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/render"
)

func treeOf(t *testing.T, r io.ReaderAt, size int) *tree.Tree {
	t.Helper()
	file, err := decompress.Options{Salvage: true}.NewFile(r, int64(size))
	if err != nil {
		t.Fatal(err)
	}
	return tree.New(t.Context(), file, nil)
}

func dumpOf(t *testing.T, in *tree.Tree, options render.DumpOptions) []byte {
	t.Helper()
	var text bytes.Buffer
	out := bufio.NewWriter(&text)
	if err := render.Dump(t.Context(), out, in, "sample", options); err != nil {
		t.Fatal(err)
	}
	out.Flush()
	return text.Bytes()
}

func sampleTree(t *testing.T, name string) *tree.Tree {
	data := samples.Read(t, name)
	return treeOf(t, bytes.NewReader(data), len(data))
}

func TestDumpSaysTheSameInYAMLAndJSON(t *testing.T) {
	for _, name := range []string{"pak/empty.pak", "pak/latin1_name.pak", "pak/utf8_names.pak", "pac/frontiers_parents.pac", "pcc/le3_small.pcc"} {
		for _, fields := range [][]string{nil, {"file.version"}, {"file.version", "file"}} {
			var fromJSON, fromYAML any
			options := render.DumpOptions{Format: "json", Fields: fields, All: true, Ranges: true, Refs: true, Hex: true}
			if err := json.Unmarshal(dumpOf(t, sampleTree(t, name), options), &fromJSON); err != nil {
				t.Fatal(err)
			}
			options.Format = "yaml"
			if err := yaml.Unmarshal(dumpOf(t, sampleTree(t, name), options), &fromYAML); err != nil {
				t.Fatal(err)
			}
			// Through JSON, so that numbers have one type.
			text, _ := json.Marshal(fromYAML)
			if json.Unmarshal(text, &fromYAML) != nil || !reflect.DeepEqual(fromJSON, fromYAML) {
				t.Errorf("%s, fields %q: they differ", name, fields)
			}
		}
	}
}

func TestDumpOfALargePackageFitsAFewScreens(t *testing.T) {
	file, err := decompress.Options{}.OpenFile(samples.Corpus(t, "real/pcc/LE3/Engine.pcc"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text := string(dumpOf(t, tree.New(t.Context(), file, nil), render.DumpOptions{Format: "tree"}))
	if lines := strings.Count(text, "\n"); lines > 200 || !strings.Contains(text, "exports: 32135 items") || !strings.Contains(text, "... 32129 more") {
		t.Errorf("%d lines:\n%s", lines, text)
	}
}

func TestDumpGivesNumbersOf64BitsExactly(t *testing.T) {
	const reserved = "file.type_tree.nodes.3.file_tree.nodes.2.entry.reserved1"
	data := samples.Read(t, "pac/forces_small.pac")
	field, err := treeOf(t, bytes.NewReader(data), len(data)).Find(reserved)
	if err != nil {
		t.Fatal(err)
	}
	span, _ := field.Range()
	copy(data[span.Start:], "\xfd\xff\xff\xff\xff\xff\xff\xff")
	text := dumpOf(t, treeOf(t, bytes.NewReader(data), len(data)), render.DumpOptions{Format: "json", Fields: []string{reserved}})
	if !bytes.Contains(text, []byte(`"value":18446744073709551613`)) {
		t.Errorf("%s", text)
	}
}

type watchedReader struct {
	io.ReaderAt
	furthest int64
}

func (r *watchedReader) ReadAt(p []byte, offset int64) (int, error) {
	r.furthest = max(r.furthest, offset+int64(len(p)))
	return r.ReaderAt.ReadAt(p, offset)
}

func TestDumpOfAFieldDecodesOnlyItsLayer(t *testing.T) {
	data := samples.Read(t, "pac/frontiers_splits.pac")
	watched := &watchedReader{ReaderAt: bytes.NewReader(data)}
	dumpOf(t, treeOf(t, watched, len(data)), render.DumpOptions{Format: "tree", Fields: []string{"file.flags"}})
	// The root blob is at the end of the file.
	if watched.furthest > int64(len(data))/2 {
		t.Errorf("read up to %d of %d", watched.furthest, len(data))
	}
}

// damagedDump returns the folded tree of some bytes, and its fault.
func damagedDump(t *testing.T, data []byte) (string, error) {
	file, err := decompress.Options{Salvage: true}.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", nil // of no format, so there is no dump
	}
	var text strings.Builder
	out := bufio.NewWriter(&text)
	err = render.Dump(t.Context(), out, tree.New(t.Context(), file, nil), "sample", render.DumpOptions{Format: "tree"})
	out.Flush()
	return text.String(), err
}

func TestEveryFaultOfADumpIsMarked(t *testing.T) {
	for _, name := range []string{"pak/names_compressed.pak", "pac/frontiers_onesplit.pac", "pac/forces_small.pac", "pac201/synthetic_no_splits.pac",
		"pcc/le1_small.pcc", "sfar/synthetic_lzma.sfar", "tlk/sample_INT.tlk"} {
		sound := samples.Read(t, name)
		for at := 5; at < len(sound); at += 3 + at/sweepDensity {
			flipped := bytes.Clone(sound)
			flipped[at] ^= 0x55
			for how, data := range map[string][]byte{"cut": sound[:at], "flipped": flipped} {
				if text, err := damagedDump(t, data); (err != nil) != strings.Contains(text, "!! ") {
					t.Errorf("%s, %s at 0x%X: the mark is missing or stray; the fault is %v", name, how, at, err)
				}
			}
		}
	}
}

const sweepDensity = 10

func TestAFaultIsMarkedWhereItLies(t *testing.T) {
	patched := func(data []byte, at int, with string) []byte {
		return slices.Concat(data[:at], []byte(with), data[at+len(with):])
	}
	pak, pac := samples.Read(t, "pak/android000.png"), samples.Read(t, "pac/frontiers_small.pac")
	plain := dumpOf(t, sampleTree(t, "pcc/le1_small.pcc"), render.DumpOptions{Format: "raw", Fields: []string{"plain"}})
	const ofsExports = 0x25
	for _, c := range []struct {
		data []byte
		want string
	}{
		{pak[:8+16*20+6], "!! file: entries.20.ofs_name at 0x14C: needs 4 bytes"},
		{patched(pak, 5, "\x70"), "!! file: num_entries at 0x4: "},
		{patched(pak, 0x3E8, "\xa8\x04\xff\xff"), "at 0x3E8: is 0xFFFF04A8; blocks must lie in order"},
		{pac[:len(pac)/2], "!! file: cut short"},
		{patched(plain, ofsExports, "\x00\x00\x10"), "!! file: ofs_exports at 0x25: is 0x100000, "},
		{patched(plain, ofsExports, "\x90\x00"), "!! file: ofs_exports at 0x25: is 0x90, "},
	} {
		text, err := damagedDump(t, c.data)
		_, first, _ := strings.Cut(text, "!! ")
		first, _, _ = strings.Cut(first, "\n")
		if !strings.Contains("!! "+first, c.want) || err == nil || !strings.HasSuffix(err.Error(), first) {
			t.Errorf("want %s\n got %s\n and %v", c.want, first, err)
		}
	}
}
