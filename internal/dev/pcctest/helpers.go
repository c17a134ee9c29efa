package pcctest

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

// Open opens a file that is in memory, even if it is damaged.
func Open(t testing.TB, file []byte) *decompress.Archive {
	t.Helper()
	archive, err := decompress.Options{Salvage: true}.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// Expectations returns the corpus's real Mass Effect files that have a table with
// the given suffix, with the path of that table. It skips the test without a corpus.
func Expectations(t testing.TB, suffix string) map[string]string {
	t.Helper()
	expected := samples.Corpus(t, "expected/real/pcc")
	names, _ := fs.Glob(os.DirFS(expected), "*/*"+suffix)
	if len(names) == 0 {
		t.Fatalf("no %s in %s", suffix, expected)
	}
	tables := map[string]string{}
	for _, name := range names {
		tables[samples.Corpus(t, "real/pcc/"+strings.TrimSuffix(name, suffix))] = filepath.Join(expected, name)
	}
	return tables
}

// IsFault reports whether err is nil, or one of the errors that a file's content can cause.
func IsFault(err error) bool {
	return err == nil || errors.Is(err, decompress.ErrCorrupt) || errors.Is(err, decompress.ErrUnsupported) || errors.Is(err, decompress.ErrLimit)
}

// LimitOf returns the name of the limit that err is about, if any.
func LimitOf(err error) string {
	if fault, ok := errors.AsType[*decompress.Error](err); ok {
		return fault.Limit
	}
	return ""
}
