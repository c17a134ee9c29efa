package props_test

import (
	"bufio"
	"io"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/render"
)

func BenchmarkEngineAsJSON(b *testing.B) {
	path, out := samples.Corpus(b, "real/pcc/LE3/Engine.pcc"), bufio.NewWriterSize(io.Discard, 32<<10)
	for b.Loop() {
		archive, err := decompress.Open(path)
		if err != nil {
			b.Fatal(err)
		}
		err = props.NewReader(archive, decompress.Limits{}).Each(b.Context(), archive.Members(), func(e *props.Export, _ *kaitai.Stream) error {
			return render.Props{}.WriteJSON(out, e, "")
		})
		if archive.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
