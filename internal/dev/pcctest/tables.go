package pcctest

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

// DataTables is Expectations for the tables of references, tokens and cells.
func DataTables(t testing.TB, suffix string) map[string]string {
	t.Helper()
	folder := samples.Corpus(t, "data/pcc")
	ofGames, _ := fs.Glob(os.DirFS(folder), "*/*"+suffix)
	ofPairs, _ := fs.Glob(os.DirFS(folder), "pairs/*/*"+suffix)
	tables := map[string]string{}
	for _, name := range append(ofGames, ofPairs...) {
		path := filepath.Join(folder, strings.TrimSuffix(name, suffix))
		if _, err := os.Stat(path); err != nil {
			path = samples.Corpus(t, "real/pcc/"+strings.TrimSuffix(name, suffix))
		}
		tables[path] = filepath.Join(folder, name)
	}
	if len(tables) == 0 {
		t.Fatalf("no %s in %s", suffix, folder)
	}
	return tables
}

// OpenFile opens a package until the test ends.
func OpenFile(t testing.TB, path string) *decompress.Archive {
	t.Helper()
	archive, err := decompress.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { archive.Close() })
	return archive
}

// BytesOf reads an export.
func BytesOf(t testing.TB, m *decompress.Member) []byte {
	t.Helper()
	content, err := m.Open()
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(content)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
