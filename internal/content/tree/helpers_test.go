package tree_test

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/dev/samples"
)

func open(t testing.TB, path string) *tree.Tree {
	t.Helper()
	file, err := decompress.Options{Salvage: true}.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return tree.New(t.Context(), file, nil)
}

func openBytes(t testing.TB, data []byte, limits decompress.Limits) *tree.Tree {
	t.Helper()
	file, err := decompress.Options{Salvage: true, Limits: limits}.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return tree.New(t.Context(), file, nil)
}

func find(t testing.TB, in *tree.Tree, path string) *tree.Node {
	t.Helper()
	n, err := in.Find(path)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func layersOf(t testing.TB, in *tree.Tree) (layers []*tree.Layer) {
	t.Helper()
	for l, err := range in.Layers() {
		if err != nil {
			t.Fatal(err)
		}
		layers = append(layers, l)
	}
	return layers
}

func bytesOf(t testing.TB, l *tree.Layer) []byte {
	t.Helper()
	data := make([]byte, l.Size)
	if n, err := l.ReadAt(data, 0); n < len(data) {
		t.Fatal(err)
	}
	return data
}

// soundFiles lists the files under dir that must dump without a fault. The samples of a new format join by themselves.
func soundFiles(t testing.TB, dir string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case slices.Contains([]string{"pak-wrong", "unsupported", "expected", "missing-splits"}, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir():
			if file, err := (decompress.Options{}).OpenFile(path); err == nil {
				paths = append(paths, path)
				file.Close()
			}
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("%d files in %s: %v", len(paths), dir, err)
	}
	return paths
}

// eachSoundFile runs test on the test files and, unless that is to be short, on the corpus.
func eachSoundFile(t *testing.T, test func(t *testing.T, path string)) {
	each := func(t *testing.T, dir string) {
		for _, path := range soundFiles(t, dir) {
			t.Run(filepath.Base(path), func(t *testing.T) { test(t, path) })
		}
	}
	t.Run("testdata", func(t *testing.T) { each(t, samples.Path("")) })
	t.Run("corpus", func(t *testing.T) {
		if testing.Short() {
			t.Skip("not in a short run")
		}
		each(t, samples.Corpus(t, ""))
	})
}
