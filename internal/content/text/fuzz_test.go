package text

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
)

// fuzzLimits let the fuzzer reach them.
var fuzzLimits = decompress.Limits{Shared: 1 << 18}

func FuzzTalkFile(f *testing.F) {
	f.Add(pcctest.SampleTalkFile())
	f.Add(pcctest.TalkFile(nil, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		archive, err := decompress.Options{Salvage: true, Limits: fuzzLimits}.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil || archive.Format != "tlk" {
			if !pcctest.IsFault(err) && !errors.Is(err, decompress.ErrUnknownFormat) {
				t.Fatal(err)
			}
			return
		}
		err = checkPrintable(t, archive)
		if verified := archive.Verify(t.Context()).Err(); (verified == nil) != (err == nil && archive.Problems().Err() == nil) {
			t.Errorf("reading gives %v, but verifying gives %v", err, verified)
		}
	})
}

func FuzzTalkExport(f *testing.F) {
	f.Add(pcctest.TalkTable(line(1, "=one\n\"two\""), pcctest.Line{ID: 2}, line(3, ""), line(4, "世界 🚀")))
	f.Add(pcctest.TalkTable())
	f.Fuzz(func(t *testing.T, table []byte) { _ = checkPrintable(t, pcctest.Open(t, packageWith(table))) })
}

// checkPrintable returns the damage.
func checkPrintable(t *testing.T, archive *decompress.Archive) error {
	lines, err := readAll(t, archive, fuzzLimits)
	if !pcctest.IsFault(err) {
		t.Errorf("an error of no kind: %v", err)
	}
	for _, l := range lines {
		if text := AppendJSON(nil, "f", l); !json.Valid(text) {
			t.Errorf("not JSON: %s", text)
		}
		rows, err := csv.NewReader(bytes.NewReader(AppendCSV(nil, "f", l))).ReadAll()
		if err != nil || len(rows) != 1 || len(rows[0]) != 6 || strings.IndexAny(rows[0][5], "=+-@") == 0 {
			t.Errorf("not a safe row: %q, %v", rows, err)
		}
	}
	return err
}
