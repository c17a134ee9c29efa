package decompress_test

import (
	"context"
	"io/fs"
	"path/filepath"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

// BenchmarkPackages shows what is gained by making a package's members only on demand.
func BenchmarkPackages(b *testing.B) {
	paths, _ := filepath.Glob(samples.Corpus(b, "real/pcc/[LM]E[123]/*.pcc"))
	for _, c := range []struct {
		name string
		use  func(*decompress.Archive)
	}{
		{"open", func(*decompress.Archive) {}},
		{"verify", func(a *decompress.Archive) { a.Verify(context.Background()) }},
		{"members", func(a *decompress.Archive) { a.Members() }},
		{"walk", func(a *decompress.Archive) { fs.WalkDir(a, ".", func(string, fs.DirEntry, error) error { return nil }) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, path := range paths {
					archive, err := decompress.Options{Workers: 1}.Open(path)
					if err != nil {
						b.Fatal(err)
					}
					c.use(archive)
					archive.Close()
				}
			}
		})
	}
}
