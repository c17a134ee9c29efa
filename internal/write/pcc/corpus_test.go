package pcc_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/pcc"
)

var le = binary.LittleEndian

// save goes through the whole writer, even for a draft without changes.
func save(t *testing.T, d *draft.Draft) (*decompress.Archive, []error) {
	t.Helper()
	layout, err := pcc.Plan(t.Context(), d, "saved.pcc")
	if err != nil {
		t.Fatal(err)
	}
	var out memoryFile
	size, err := layout.Write(t.Context(), &out)
	if err != nil || size != int64(len(out)) {
		t.Fatalf("wrote %d bytes and told of %d: %v", len(out), size, err)
	}
	saved, err := decompress.NewReader(bytes.NewReader(out), size)
	if err != nil {
		t.Fatal(err)
	}
	return saved, layout.Warnings
}

type memoryFile []byte

func (f *memoryFile) WriteAt(p []byte, offset int64) (int, error) {
	*f = append(*f, make([]byte, max(0, int(offset)+len(p)-len(*f)))...)
	return copy((*f)[offset:], p), nil
}

// layerBytes returns the file as it is stored, and the plain package.
func layerBytes(t *testing.T, a *decompress.Archive) (stored, plain []byte) {
	t.Helper()
	for layer, err := range a.Layers() {
		content := bytes.NewBuffer(make([]byte, 0, layer.Size))
		if err != nil || layer.Copy(t.Context(), content) != nil {
			t.Fatalf("cannot read a layer: %v", err)
		}
		if plain = content.Bytes(); stored == nil {
			stored = plain
		}
	}
	return stored, plain
}

func eachPackage(t *testing.T, test func(*testing.T, *decompress.Archive)) {
	samples.Each(t, func(t *testing.T, sample samples.Sample) {
		if !strings.Contains(sample.Name, "pcc/") || strings.EqualFold(filepath.Ext(sample.Name), ".tlk") {
			return
		}
		if info, _ := os.Stat(sample.Path); testing.Short() && info.Size() > 1<<20 {
			t.Skip("large")
		}
		a, err := decompress.Open(sample.Path)
		if err != nil {
			t.Fatal(err)
		}
		defer a.Close()
		test(t, a)
	})
}

// With every block kept and the chunks cut by the same rule, even the stored file is the same.
func TestNoChangeGivesTheSamePackage(t *testing.T) {
	eachPackage(t, func(t *testing.T, a *decompress.Archive) {
		saved, warnings := save(t, draft.New(a))
		wantStored, wantPlain := layerBytes(t, a)
		stored, plain := layerBytes(t, saved)
		switch {
		case len(warnings) > 0:
			t.Errorf("warnings: %v", warnings)
		case a.Codec == "lzo":
			trailer := stored[min(len(wantPlain), len(stored)):]
			if saved.Codec != "none" || !bytes.HasPrefix(stored, wantPlain) || !bytes.HasSuffix(wantStored, trailer) {
				t.Errorf("a package of codec %s is not the plain one and its trailer", saved.Codec)
			}
		case !bytes.Equal(plain, wantPlain):
			t.Error("the plain packages differ")
		case !strings.Contains(t.Name(), "real/"): // the synthetic packages are cut at will
		case strings.Contains(t.Name(), "530GoodbyeFem"): // its tool wrote a wrong len_chunk, at 0x92
			le.PutUint32(wantStored[0x92:], 116328)
			if !bytes.Equal(stored, wantStored) {
				t.Error("the stored files differ in more than that size")
			}
		case !bytes.Equal(stored, wantStored):
			t.Error("the stored files differ")
		}
	})
}

// A new name moves every export. The check knows no layout: a number that told a
// place within its own export must still tell it, and nothing else may change.
func TestNewNameLeavesNoOffsetStale(t *testing.T) {
	eachPackage(t, func(t *testing.T, a *decompress.Archive) {
		d := draft.New(a)
		index := d.NameIndex("AddedByTheTest")
		saved, _ := save(t, d)
		if name, _ := saved.Package.Name(index, 0); name != "AddedByTheTest" || int(index) != a.Package.NumNames() {
			t.Fatalf("name %d is %q", index, name)
		}
		_, oldPlain := layerBytes(t, a)
		_, newPlain := layerBytes(t, saved)
		for i, old := range a.Members() {
			moved := saved.Members()[i]
			if moved.Name != old.Name || moved.Size != old.Size || moved.Offset() <= old.Offset() {
				t.Fatalf("%s at %d became %s at %d", old.Name, old.Offset(), moved.Name, moved.Offset())
			}
			checkMoved(t, old, moved, oldPlain[old.Offset():][:old.Size], newPlain[moved.Offset():][:moved.Size])
		}
	})
}

func checkMoved(t *testing.T, old, moved *decompress.Member, before, after []byte) {
	t.Helper()
	rest := slices.Clone(after)
	for at := 0; at+4 <= len(before); at++ {
		was, is := int64(le.Uint32(before[at:]))-old.Offset(), int64(le.Uint32(after[at:]))-moved.Offset()
		isShaderEnd := old.Class == "ShaderCache" && was == is && was > int64(at) && was <= old.Size
		switch {
		case is == int64(at+4) || isShaderEnd:
			copy(rest[at:at+4], before[at:])
		case was == int64(at+4) && at >= 12 && old.Class != "Level" && le.Uint32(before[at-12:])&^0x1012 == 0:
			t.Errorf("%s: the offset at %d is stale", old.Name, at)
		}
	}
	if !bytes.Equal(rest, before) {
		t.Errorf("%s: more than offsets changed", old.Name)
	}
}

func memberBytes(t *testing.T, m *decompress.Member) []byte {
	t.Helper()
	reader, err := m.Open()
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
