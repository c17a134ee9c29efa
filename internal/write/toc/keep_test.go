package toc_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/toc"
)

func TestSaveKeepsTheTable(t *testing.T) {
	p, _ := pcctest.Sample("ME3")
	size := len(p.Bytes())
	table := func(size int) []byte {
		return pcctest.Join(uint32(0x3AB70C13), 0, 1, 8, 1, uint16(0), uint16(0), size, [20]byte{}, []byte(`Cooked\A.pcc`+"\x00"))
	}
	for name, c := range map[string]struct {
		output       string
		growth       int
		update       bool
		before, want []byte
		says         string
	}{
		"fits":             {"A.pcc", 0, false, table(size), table(size), ""},
		"outgrows":         {"A.pcc", 9, false, table(size), table(size), "--toc updates"},
		"updated":          {"a.PCC", 9, true, table(size), table(size + 9), ""},
		"new file":         {"B.pcc", 9, false, table(size), table(size), "has no entry"},
		"damaged":          {"A.pcc", 9, false, []byte("junk"), []byte("junk"), toc.Name},
		"damaged, refused": {"A.pcc", 9, true, []byte("junk"), []byte("junk"), toc.Name},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), toc.Name)
			if err := os.WriteFile(path, c.before, 0o666); err != nil {
				t.Fatal(err)
			}
			d := draft.New(pcctest.Open(t, p.Bytes()))
			d.SetBytes(d.Original.Members()[0], append(p.Exports[0].Data, make([]byte, c.growth)...))
			var said error
			output := filepath.Join(filepath.Dir(path), "Cooked", c.output)
			_, err := write.Save(t.Context(), d, output, write.Options{TOC: c.update, Warn: func(err error) { said = errors.Join(said, err) }})
			if _, missing := os.Stat(output); (err != nil) != strings.HasSuffix(name, "refused") || (err != nil) != (missing != nil) {
				t.Errorf("saving: %v; the output: %v", err, missing)
			}
			if said = errors.Join(said, err); (said == nil) != (c.says == "") || said != nil && !strings.Contains(said.Error(), c.says) {
				t.Errorf("said %v, want %q", said, c.says)
			}
			if got, _ := os.ReadFile(path); !bytes.Equal(got, c.want) {
				t.Errorf("the table is\n% X, want\n% X", got, c.want)
			}
		})
	}
}
