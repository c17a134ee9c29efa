package text

import (
	"bytes"
	"errors"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/write/draft"
)

// openSmall has limits that the fuzzer can reach.
func openSmall(data []byte) (*decompress.Archive, error) {
	return decompress.Options{Salvage: true, Limits: decompress.Limits{Shared: 1 << 18}}.NewReader(bytes.NewReader(data), int64(len(data)))
}

func FuzzTalkFile(f *testing.F) {
	f.Add(pcctest.SampleTalkFile())
	f.Add(pcctest.TalkFile(nil, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		archive, err := openSmall(data)
		if err != nil || !archive.IsTalkTable() {
			if !pcctest.IsFault(err) && !errors.Is(err, decompress.ErrUnknownFormat) {
				t.Fatal(err)
			}
			return
		}
		err = checkEditable(t, archive)
		if verified := archive.Verify(t.Context()).Err(); (verified == nil) != (err == nil && archive.Problems().Err() == nil) {
			t.Errorf("reading gives %v, but verifying gives %v", err, verified)
		}
	})
}

func FuzzTalkExport(f *testing.F) {
	f.Add(pcctest.TalkTable(line(1, "=one\n\"two\""), pcctest.Line{ID: 2}, line(3, ""), line(4, "世界 🚀")))
	f.Add(pcctest.TalkTable())
	f.Fuzz(func(t *testing.T, table []byte) {
		archive, err := openSmall(packageWith(table))
		if err != nil {
			t.Fatal(err)
		}
		_ = checkEditable(t, archive)
	})
}

// checkEditable returns the damage. A table without any must take an edit, and change in nothing else.
func checkEditable(t *testing.T, archive *decompress.Archive) error {
	if _, err := readAll(t, archive); err != nil {
		if !pcctest.IsFault(err) {
			t.Errorf("an error of no kind: %v", err)
		}
		return err
	}
	d, m := draft.New(archive), Members(archive)[0]
	before := mustRead(t, d, m)
	changes, err := Apply(t.Context(), d, m, []Edit{{Entry: TalkEntry(77, false, "new")}})
	if err != nil {
		t.Fatal(err)
	}
	if got := Compare(before, mustRead(t, d, m)); len(got) != len(changes) {
		t.Errorf("%v gave %v", changes, got)
	}
	return nil
}

func mustRead(t testing.TB, d *draft.Draft, m *decompress.Member) *Table {
	t.Helper()
	table, err := Read(t.Context(), d, m)
	if err != nil {
		t.Fatal(err)
	}
	return table
}
