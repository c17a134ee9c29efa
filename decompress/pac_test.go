package decompress_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func rootImage(t *testing.T, path string) []byte {
	for layer := range open(t, path).Layers() {
		var image bytes.Buffer
		if layer.Name == "root" && layer.Copy(context.Background(), &image) == nil {
			return image.Bytes()
		}
	}
	t.Fatal("no root image")
	return nil
}

func TestSplitFiles(t *testing.T) {
	root, split := samples.Read(t, "pac/forces_onesplit.pac"), samples.Read(t, "pac/forces_onesplit.pac.000")
	stranger := bytes.Clone(split)
	stranger[8]++
	const stored = "forces_onesplit.pac.000"
	for _, c := range []struct {
		name   string
		root   []byte
		folder map[string][]byte
		want   string
	}{
		{"under the stored name", root, map[string][]byte{stored: split}, ""},
		{"in upper case", root, map[string][]byte{strings.ToUpper(stored): split}, ""},
		{"renamed with its root", root, map[string][]byte{"MÖD.PAC.000": split}, ""},
		{"renamed, beside another archive's", root, map[string][]byte{stored: stranger, "möd.pac.000": split}, ""},
		{"only another archive's", root, map[string][]byte{stored: stranger}, "another archive id"},
		{"missing", root, nil, `split file "forces_onesplit.pac.000" is missing`},
		{"cut short", root, map[string][]byte{stored: split[:60]}, "cut short"},
		{"a root instead", root, map[string][]byte{stored: root}, "not a split"},
		{"named elsewhere", bytes.Replace(root, []byte("forces_"), []byte("forces/"), 1), map[string][]byte{"forces/onesplit.pac.000": split}, "is missing"},
	} {
		folder := fstest.MapFS{}
		for name, data := range c.folder {
			folder[name] = &fstest.MapFile{Data: data}
		}
		archive, err := read(c.root, decompress.Options{Salvage: true, Name: "möd.pac", Folder: folder})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		problems := archive.Verify(context.Background())
		if c.want == "" && len(problems) > 0 || c.want != "" && (len(problems) != 1 || !strings.Contains(problems[0].Err.Error(), c.want)) {
			t.Errorf("%s: got %v, want %q", c.name, problems, c.want)
		}
	}
}

func TestProxyOfBareImageNamesItsSplit(t *testing.T) {
	archive := mustRead(t, rootImage(t, samples.Path("pac/frontiers_onesplit.pac")))
	matches, _ := fs.Glob(archive, "*.dds")
	_, err := fs.ReadFile(archive, matches[0])
	if !errors.Is(err, decompress.ErrUnsupported) || !strings.Contains(err.Error(), `needs split0 ("frontiers_onesplit.pac.000")`) {
		t.Error(err)
	}
}

func TestLoopInTree(t *testing.T) {
	image := rootImage(t, samples.Path("pac/frontiers_small.pac"))
	const secondNodesParent = 0x30 + 24 + 40 + 0x18
	image[secondNodesParent] = 1
	if _, err := read(image, decompress.Options{}); !errors.Is(err, decompress.ErrCorrupt) || !strings.Contains(err.Error(), "form a loop") {
		t.Error(err)
	}
}

func TestContentCRCs(t *testing.T) {
	// The sample's packer writes random ids, so they are made CRCs here.
	image := rootImage(t, samples.Path("pac/frontiers_small.pac"))
	order := binary.LittleEndian
	image[0x2B] = 1
	entries := image[48+order.Uint32(image[0x10:]):][:order.Uint32(image[0x18:])]
	var last []byte
	for ; len(entries) > 0; entries = entries[48:] {
		last = image[order.Uint32(entries[0x10:]):][:order.Uint32(entries[4:])]
		order.PutUint32(entries, crc32.ChecksumIEEE(last))
	}
	inContainer := func() *decompress.Archive {
		header := u32s([]byte("PACx403L"), int(order.Uint32(image[8:])), 32+len(image), 32, len(image), len(image), 8<<16)
		return mustRead(t, append(header, image...))
	}
	if problems := inContainer().Verify(context.Background()); len(problems) > 0 {
		t.Fatal(problems)
	}
	last[0] ^= 1
	archive := inContainer()
	for _, problems := range []decompress.Report{archive.Verify(context.Background()), archive.CopyAll(context.Background(), nil)} {
		if len(problems) != 1 || !problems[0].Warning || len(problems[0].Members) != 1 || problems[0].Members[0].Index != archive.NumMembers {
			t.Errorf("got %v, want a warning of the last member", problems)
		}
	}
}
