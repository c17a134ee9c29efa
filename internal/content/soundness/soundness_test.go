package soundness

import (
	"path/filepath"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func BenchmarkRealPackages(b *testing.B) {
	paths, _ := filepath.Glob(samples.Corpus(b, "real/pcc/*/*.pcc"))
	for b.Loop() {
		for _, path := range paths {
			if a, err := decompress.Open(path); err == nil {
				Verify(b.Context(), a)
				a.Close()
			}
		}
	}
}
