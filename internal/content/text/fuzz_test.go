package text

import (
	"bytes"
	"errors"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/pcctest"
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
	f.Add(pcctest.TalkTable(said(1, "=one\n\"two\""), pcctest.Line{ID: 2}, said(3, ""), said(4, "世界 🚀")))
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
	f := fileOf(archive)
	set := doc.Edit{Op: doc.OpSet, Address: doc.Address{Member: Tables(f)[0].Name(), Path: "77"}, Value: "new"}
	if err := f.Apply(t.Context(), []doc.Edit{set}); err != nil {
		t.Fatal(err)
	}
	if got := changesOf(t, f); len(got) > 1 {
		t.Errorf("one edit gave %q", got)
	}
	return nil
}
