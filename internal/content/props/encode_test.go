package props

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

// EachRealPackage runs test in parallel on the corpus's packages, with their games.
func EachRealPackage(t *testing.T, test func(t *testing.T, name string, a *decompress.Archive, g *game.Game)) {
	finder := game.NewFinder(t.Context(), []string{samples.Corpus(t, "real/pcc/extra")}, decompress.Options{})
	t.Cleanup(finder.Close)
	for _, sample := range samples.InCorpus(t) {
		name, isPackage := strings.CutPrefix(sample.Name, "real/pcc/")
		if !isPackage || testing.Short() && filepath.Base(name) != "ME2Resources.pcc" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, err := decompress.Open(sample.Path)
			if err != nil {
				t.Fatal(err)
			}
			defer a.Close()
			test(t, name, a, finder.Around(sample.Path))
		})
	}
}

// A plain Reader keeps no stored bytes, so every tag and every value is encoded.
func TestRealListsEncodeToTheirBytes(t *testing.T) {
	EachRealPackage(t, func(t *testing.T, _ string, a *decompress.Archive, g *game.Game) {
		d := draft.New(a)
		encoder := newEncoder(d)
		err := NewReader(a, decompress.Limits{}).UseGame(g).Each(t.Context(), a.Members(), func(e *Export, _ *kaitai.Stream) error {
			if e.Err != nil || e.Start == e.End {
				return e.Err
			}
			for _, p := range e.Properties {
				if p.stored != nil {
					return fmt.Errorf("%s would be copied", p.Name)
				}
			}
			if got, want := encoder.list(nil, e.Properties), e.Data[e.Start:e.End]; !bytes.Equal(got, want) {
				return fmt.Errorf("export %d gives\n%.300x, want\n%.300x", e.Index, got, want)
			}
			return nil
		})
		if err != nil || !d.IsUnchanged() {
			t.Error(err, d.AddedNames())
		}
	})
}
