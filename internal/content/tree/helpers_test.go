package tree

import (
	"bufio"
	"bytes"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
)

var testLimits = decompress.Limits{}.WithDefaults()

func open(t testing.TB, path string) *decompress.File {
	t.Helper()
	file, err := decompress.Options{Salvage: true}.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func dumpOf(file *decompress.File, options Options) (string, error) {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	if options.Limits == (decompress.Limits{}) {
		options.Limits = testLimits
	}
	err := Write(context.Background(), out, file, "sample", options)
	out.Flush()
	return text.String(), err
}

func mustDump(t testing.TB, path string, options Options) string {
	t.Helper()
	text, err := dumpOf(open(t, path), options)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func bytesOf(t testing.TB, layer *decompress.Layer) []byte {
	t.Helper()
	var content bytes.Buffer
	if err := layer.Copy(context.Background(), &content); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func layersOf(t testing.TB, file *decompress.File) (layers [][]byte) {
	t.Helper()
	for layer, err := range file.Layers() {
		if err != nil {
			t.Fatal(err)
		}
		layers = append(layers, bytesOf(t, layer))
	}
	return layers
}

// soundFiles lists the files under dir that must dump without a fault.
func soundFiles(t testing.TB, dir string) (paths []string) {
	t.Helper()
	extensions := []string{".pac", ".000", ".pak", ".png", ".pcc", ".sfm", ".upk", ".u", ".tlk"}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{"pak-wrong", "unsupported", "expected"}, entry.Name()) {
			return fs.SkipDir
		}
		if slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("%d files in %s: %v", len(paths), dir, err)
	}
	return paths
}
