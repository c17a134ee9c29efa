package soundness

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path string) *decompress.Archive {
	a := must(decompress.Open(path))
	t.Cleanup(func() { a.Close() })
	return a
}

func TestBrokenMembersAreRefusedAndNamed(t *testing.T) {
	cut := func(size int) func([]byte) []byte { return func(data []byte) []byte { return data[:size] } }
	zeros := func(data []byte) []byte { return make([]byte, len(data)) }
	for name, c := range map[string]struct {
		sample, member string
		damage         func([]byte) []byte
	}{
		"cut dialogue":   {"pac-members/members.pac", "dialogue_en.cnvrs-text", cut(100)},
		"empty dialogue": {"pac-members/members.pac", "dialogue_en.cnvrs-text", cut(0)},
		"blank dialogue": {"pac-members/members.pac", "dialogue_en.cnvrs-text", zeros},
		"cut pixels":     {"pac-members/members.pac", "bc3.dds", cut(130)},
		"blank texture":  {"pac-members/members.pac", "bc3.dds", zeros},
		"cut properties": {"pcc/me3_contents.pcc", "Sample/DeskLamp.Lamp", cut(50)},
		"cut talk table": {"pcc/me1_contents.pcc", "Sample/tlk.BioTlkFile", cut(20)},
	} {
		t.Run(name, func(t *testing.T) {
			a := open(t, samples.Path(c.sample))
			m, err := a.Find(c.member)
			if err != nil {
				t.Fatal(err)
			}
			if report := Verify(t.Context(), a); report.Err() != nil {
				t.Fatal(report.Err())
			}
			d := draft.New(a)
			d.Replace(m, bytes.NewReader(c.damage(must(fs.ReadFile(a, m.Name)))))
			if err := CheckDraft(t.Context(), d, decompress.Options{}, func(error) {}); err == nil {
				t.Error("it is not refused")
			}
			d.Anyway = true
			path := filepath.Join(t.TempDir(), "out")
			must(write.Save(t.Context(), d, path, write.Options{}))
			faults := slices.DeleteFunc(Verify(t.Context(), open(t, path)), func(p decompress.Problem) bool { return p.Warning })
			if len(faults) != 1 || faults[0].Members[0].Name != m.Name {
				t.Fatalf("verify finds %v", faults)
			}
			if _, ok := errors.AsType[kaitai.ValidationNotEqualError](faults[0].Err); ok {
				t.Error("the report has a parser's error, which keeps the member in memory")
			}
		})
	}
}

func TestBadReferenceIsAWarning(t *testing.T) {
	p, _ := pcctest.Sample("ME3")
	p.Exports[0].Data = pcctest.Join(0, p.Tag("Owner", "ObjectProperty", pcctest.Join(9999)), p.Name("None"))
	report := Verify(t.Context(), pcctest.Open(t, p.Bytes()))
	if len(report) != 1 || !report[0].Warning || report[0].Members[0].Index != 1 {
		t.Errorf("verify finds %v", report)
	}
}

func TestRealFilesAreSound(t *testing.T) {
	paths := slices.Concat(must(filepath.Glob(samples.Corpus(t, "real/pac/game_*.pac"))), must(filepath.Glob(samples.Corpus(t, "real/pcc/*/Core.pcc"))))
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	for _, path := range paths {
		if err := Verify(t.Context(), open(t, path)).Err(); err != nil {
			t.Error(err)
		}
	}
}
