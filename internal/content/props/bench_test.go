package props

import (
	"bufio"
	"io"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func BenchmarkEngineAsJSON(b *testing.B) {
	path, out := samples.Corpus(b, "real/pcc/LE3/Engine.pcc"), bufio.NewWriterSize(io.Discard, 32<<10)
	for b.Loop() {
		archive, err := decompress.Open(path)
		if err != nil {
			b.Fatal(err)
		}
		err = NewReader(archive, decompress.Limits{}).Each(b.Context(), archive.Members(), func(e *Export, _ *kaitai.Stream) error {
			return WriteJSON(out, archive.Package, e, "")
		})
		if archive.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
