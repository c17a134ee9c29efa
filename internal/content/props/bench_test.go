package props_test

import (
	"bufio"
	"io"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/render"
)

func benchmarkExports(b *testing.B, name string, visit func(*props.Export, *kaitai.Stream) error) {
	path, finder := samples.Corpus(b, "real/pcc/"+name), game.NewFinder(b.Context(), nil, decompress.Options{})
	defer finder.Close()
	for b.Loop() {
		archive, err := decompress.Open(path)
		if err != nil {
			b.Fatal(err)
		}
		err = props.NewReader(archive, decompress.Limits{}).UseGame(finder.Around(path)).Each(b.Context(), archive.Members(), visit)
		archive.Close()
		if err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkEngineAsJSON(b *testing.B) {
	out := bufio.NewWriterSize(io.Discard, 32<<10)
	benchmarkExports(b, "LE3/Engine.pcc", func(e *props.Export, _ *kaitai.Stream) error { return render.Props{}.WriteJSON(out, e, "") })
}

func BenchmarkLeavesOfALevel(b *testing.B) {
	references := 0
	benchmarkExports(b, "ME2/BioD_BlbGtl_205Evacuation.pcc", func(e *props.Export, _ *kaitai.Stream) error {
		for leaf := range doc.Walk("", e.Root()) {
			if leaf.Node.(*props.Node).Object() != 0 {
				references++
			}
		}
		return nil
	})
	b.ReportMetric(float64(references)/float64(b.N), "references/op")
}
