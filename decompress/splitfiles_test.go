package decompress_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

type files = map[string][]byte

func readAmong(t *testing.T, name string, root []byte, others files) *decompress.Archive {
	t.Helper()
	folder := fstest.MapFS{name: {Data: root}}
	for name, data := range others {
		folder[name] = &fstest.MapFile{Data: data}
	}
	archive, err := read(root, decompress.Options{Salvage: true, Name: name, Folder: folder})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return archive
}

func TestSplitFiles(t *testing.T) {
	root, split := samples.Read(t, "pac/forces_onesplit.pac"), samples.Read(t, "pac/forces_onesplit.pac.000")
	stranger := bytes.Clone(split)
	stranger[8]++
	shrunk := bytes.Clone(split)
	firstEntry := 48 + binary.LittleEndian.Uint32(split[0x10:])
	shrunk[firstEntry+4] ^= 1
	const original, stored = "forces_onesplit.pac", "forces_onesplit.pac.000"
	for _, c := range []struct {
		what, name string
		folder     files
		uses       string
		warning    bool
		want       string
	}{
		{"under the stored name", "möd.pac", files{stored: split}, stored, false, ""},
		{"in upper case", "möd.pac", files{strings.ToUpper(stored): split}, strings.ToUpper(stored), false, ""},
		{"renamed with its root", "möd.pac", files{"MÖD.PAC.000": split}, "MÖD.PAC.000", false, ""},
		{"renamed, beside another archive's", "möd.pac", files{stored: stranger, "möd.pac.000": split}, "möd.pac.000", false, ""},
		{"under the name of another archive's", "möd.pac", files{stored: split, "möd.pac.000": stranger}, stored, false, ""},
		{"a copy, beside the changed original", "old.pac", files{original: root, stored: shrunk, "OLD.pac.000": split}, "OLD.pac.000", false, ""},
		{"a backup", original + ".bak", files{stored: shrunk, stored + ".bak": split}, stored + ".bak", false, ""},
		{"Explorer's copy", "forces_onesplit - Copy.pac", files{stored: shrunk, original + " - Copy.000": split}, original + " - Copy.000", false, ""},
		{"a copy of the root alone", "old.pac", files{original: root, stored: split}, stored, true, `belongs to "forces_onesplit.pac"`},
		{"a copy whose own is damaged", "old.pac", files{stored: split, "old.pac.000": split[:60]}, "", false, "cut short"},
		{"a proxy of another size", original, files{stored: shrunk}, stored, false, "do not belong together"},
		{"only another archive's", original, files{stored: stranger}, stored, true, "another archive id"},
		{"with bytes appended", original, files{stored: slices.Concat(split, []byte("note"))}, stored, true, "split0: 4 bytes follow"},
		{"missing", original, nil, "", false, `split file "forces_onesplit.pac.000" is missing`},
		{"a root instead", original, files{stored: root}, "", false, "not a split"},
	} {
		archive := readAmong(t, c.name, root, c.folder)
		wantProblem(t, c.what, archive.Verify(context.Background()), c.warning, c.want)
		if got := archive.SplitFiles(); !slices.Equal(got, []string{c.uses}) {
			t.Errorf("%s: uses %q, want %q", c.what, got, c.uses)
		}
	}
	elsewhere := readAmong(t, "a.pac", replaced(t, root, "forces_", "forces/"), files{"forces/onesplit.pac.000": split})
	wantProblem(t, "named elsewhere", elsewhere.Verify(context.Background()), false, "is missing")
}

func TestSplitFilesOf201(t *testing.T) {
	const name = "synthetic_splits.pac"
	root, first, second := samples.Read(t, "pac201/"+name), samples.Read(t, "pac201/"+name+".00"), samples.Read(t, "pac201/"+name+".01")
	for _, c := range []struct {
		what, name string
		root       []byte
		folder     files
		want       string
	}{
		{"renamed", "A.PAC", root, files{"a.pac.00": first, "a.pac.01": second, name + ".00": second}, ""},
		{"one missing", name, root, files{name + ".00": first}, `split file "synthetic_splits.pac.01" is missing`},
		{"one cut short", name, root, files{name + ".00": first, name + ".01": second[:100]}, "cut short"},
		{"one named twice", name, replaced(t, root, ".pac.01", ".pac.00"), files{name + ".00": first}, "names it twice"},
	} {
		wantProblem(t, c.what, readAmong(t, c.name, c.root, c.folder).Verify(context.Background()), false, c.want)
	}
	for name, want := range map[string]bool{name: false, name + ".00": true, "synthetic_plain.pac": false} {
		if got := open(t, samples.Path("pac201/"+name)).IsSplitFile(); got != want {
			t.Errorf("%s: IsSplitFile is %v", name, got)
		}
	}
}

func TestSplitBesideTheTargetOfALink(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link.pac")
	_ = os.Symlink(samples.Path("pac/forces_onesplit.pac"), link)
	if _, err := os.Readlink(link); err != nil {
		t.Skip("no links here")
	}
	if got := open(t, link).SplitFiles()[0]; !filepath.IsAbs(got) || filepath.Base(got) != "forces_onesplit.pac.000" {
		t.Errorf("uses %q", got)
	}
}
