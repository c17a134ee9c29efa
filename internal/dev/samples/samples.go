// Package samples finds the files that tests read: the synthetic ones in
// testdata/, and a corpus of real ones that is kept outside the project.
package samples

import (
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// Root returns the top of the checkout, which is above every test's folder.
func Root() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// Path returns the path of a file in testdata/, such as "pak/minimal.pak".
func Path(name string) string { return filepath.Join(Root(), "testdata", filepath.FromSlash(name)) }

// Read returns the content of a file in testdata/.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Corpus returns the path of something in the corpus, such as "real/pac", and
// skips the test if there is no corpus. KDUMP_CORPUS says where it is.
func Corpus(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("KDUMP_CORPUS")
	if dir == "" {
		dir = filepath.Join(Root(), "..", "shared", "corpus")
	}
	if _, err := os.Stat(dir); err != nil {
		t.Skip("no corpus; set KDUMP_CORPUS to its folder")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// A Sample is a sound archive, with the table of the members that it must give.
type Sample struct {
	Name  string // as in "pac/forces_small.pac" or "real/pcc/LE1/Core.pcc"
	Path  string
	Table string
}

// Own returns the samples in testdata/.
func Own(t testing.TB) []Sample { return find(t, Path("")) }

// InCorpus returns the samples in the corpus, or skips the test.
func InCorpus(t testing.TB) []Sample { return find(t, Corpus(t, "")) }

// Each runs test in parallel on the samples in testdata/, and on the corpus if there is one.
func Each(t *testing.T, test func(*testing.T, Sample)) {
	for name, list := range map[string]func(testing.TB) []Sample{"testdata": Own, "corpus": InCorpus} {
		t.Run(name, func(t *testing.T) {
			for _, sample := range list(t) {
				t.Run(sample.Name, func(t *testing.T) {
					t.Parallel()
					test(t, sample)
				})
			}
		})
	}
}

func find(t testing.TB, dir string) (found []Sample) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Base(name) == "missing-splits" { // roots that do not open
			return fs.SkipDir
		}
		for _, table := range []string{"expected/" + name + ".tsv", "expected/" + name + ".tsv.gz", name + ".tsv"} {
			table = filepath.Join(dir, filepath.FromSlash(table))
			if _, err := os.Stat(table); err == nil {
				found = append(found, Sample{name, filepath.Join(dir, name), table})
			}
		}
		return err
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("%d samples in %s: %v", len(found), dir, err)
	}
	return found
}

// Table reads a tab-separated file, gzipped if its name says so, into a map per row.
func Table(t testing.TB, path string) (rows []map[string]string) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var content io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if content, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(content)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	columns := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range strings.SplitN(line, "\t", len(columns)) {
			row[columns[i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}
