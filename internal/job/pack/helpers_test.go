package pack_test

import (
	"bytes"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/job/pack"
)

// checker is a *testing.T or a *rapid.T.
type checker interface {
	Helper()
	Fatalf(format string, args ...any)
}

type files map[string][]byte

func check(t checker, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func (f files) write(t checker, dir string) string {
	t.Helper()
	check(t, os.MkdirAll(dir, 0o777))
	for name, content := range f {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, content, 0o666))
	}
	return dir
}

func (f files) mustEqual(t checker, want files) {
	t.Helper()
	for name, content := range want {
		if got, ok := f[name]; !ok || !bytes.Equal(got, content) {
			t.Fatalf("%q: present %v with %d bytes, which are not the %d wanted", name, ok, len(got), len(content))
		}
	}
	if len(f) != len(want) {
		t.Fatalf("%d files, want %d", len(f), len(want))
	}
}

// filesIn reads a folder or an archive.
func filesIn(t checker, tree fs.FS) files {
	t.Helper()
	found := files{}
	check(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name], err = fs.ReadFile(tree, name)
		}
		return err
	}))
	return found
}

func open(t testing.TB, path string) *decompress.Archive {
	t.Helper()
	archive, err := decompress.Open(path)
	check(t, err)
	t.Cleanup(func() { archive.Close() })
	return archive
}

func layer(t testing.TB, archive *decompress.Archive, name string) []byte {
	t.Helper()
	for l, err := range archive.Layers() {
		check(t, err)
		if l.Name == name {
			var out bytes.Buffer
			check(t, l.Copy(t.Context(), &out))
			return out.Bytes()
		}
	}
	return nil
}

// mustPack also returns the warnings.
func mustPack(t testing.TB, o pack.Options) (pack.Result, string) {
	t.Helper()
	var warnings strings.Builder
	o.Report = func(p decompress.Problem) { warnings.WriteString(p.Err.Error() + "\n") }
	result, err := pack.Pack(t.Context(), o)
	check(t, err)
	return result, warnings.String()
}

func noise(seed uint64, size int) []byte {
	data := make([]byte, size)
	rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data)
	return data
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("writes many files or large ones")
	}
}
