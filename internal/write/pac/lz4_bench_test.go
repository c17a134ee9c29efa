package pac

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pierrec/lz4/v4"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

// BenchmarkLZ4 is why there is an encoder here: it compresses the images of real
// archives with ours, and with the library that decodes them.
func BenchmarkLZ4(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(samples.Corpus(b, "real/pac"), "*.pac"))
	var chunks [][]byte
	plainSize := 0
	for _, path := range paths {
		file, err := decompress.Options{}.OpenFile(path)
		if err != nil {
			b.Fatal(err)
		}
		for layer, err := range file.Layers() {
			var image bytes.Buffer
			if err == nil && layer.Spec == "pac_image" && layer.Copy(b.Context(), &image) == nil {
				chunks, plainSize = slices.AppendSeq(chunks, slices.Chunk(image.Bytes(), chunkSize)), plainSize+image.Len()
			}
		}
		file.Close()
	}
	var library lz4.Compressor
	out := make([]byte, lz4.CompressBlockBound(chunkSize))
	for name, compress := range map[string]func([]byte) int{
		"ours":    func(chunk []byte) int { return len(appendLZ4(out[:0], chunk)) },
		"library": func(chunk []byte) int { n, _ := library.CompressBlock(chunk, out); return n },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(plainSize))
			packedSize := 0
			for b.Loop() {
				packedSize = 0
				for _, chunk := range chunks {
					packedSize += compress(chunk)
				}
			}
			b.ReportMetric(100*float64(packedSize)/float64(plainSize), "%size")
		})
	}
}
