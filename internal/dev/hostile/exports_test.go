//go:build sweep

package hostile

import (
	"bytes"
	"path/filepath"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
)

// TestSweepExports is TestSweep for binary data. It damages each field of the specs
// where it first occurs: in the sample and, with a corpus, in real packages of each game.
func TestSweepExports(t *testing.T) {
	isSwept := map[*schema.Field]bool{}
	sweepExports(t, pcctest.OpenFile(t, samples.Path("pcc-data/le2_colony.pcc")), isSwept)
	t.Run("corpus", func(t *testing.T) {
		for path := range pcctest.DataTables(t, ".refs.tsv.gz") {
			t.Run(filepath.Base(path), func(t *testing.T) { sweepExports(t, pcctest.OpenFile(t, path), isSwept) })
		}
	})
	t.Log(len(isSwept), "fields")
}

func sweepExports(t *testing.T, a *decompress.Archive, isSwept map[*schema.Field]bool) {
	const largest = 200 << 10 // which keeps the sweep short
	f, reader := kinds.Open(a, doc.Options{}), layout.NewReader(a.Package, decompress.Limits{})
	for _, m := range a.Members() {
		e := layout.Export{Ref: int32(m.Index), Data: pcctest.BytesOf(t, m), Origin: m.Offset()}
		bounds, err := reader.Bounds(e.Ref, e.Data)
		if err != nil || bounds.End == m.Size || m.Size > largest {
			continue
		}
		try := func(data []byte, what string) {
			defer func() {
				if r := recover(); r != nil || t.Failed() {
					t.Fatalf("%s with %s: %v", m.Name, what, r)
				}
			}()
			before, damaged := allocated(), layout.Export{Ref: e.Ref, Data: data, Origin: e.Origin}
			_, err := reader.Links(damaged)
			wantKnownKind(t, err)
			_, err = reader.Offsets(damaged)
			wantKnownKind(t, err)
			_, err = doc.Compare(t.Context(), f.Part(m).With(e.Data), f.Part(m).With(data))
			wantKnownKind(t, err)
			if used := allocated() - before; used > maxAllocation {
				t.Fatalf("allocated %d MiB", used>>20)
			}
		}
		top, _ := reader.Read(e, bounds.End)
		top.Walk(func(v parsed.Value) bool {
			if v.Field == nil || v.IsRecord() || v.IsList() || v.Size() == 0 || v.Size() > 8 || isSwept[v.Field] {
				return true
			}
			isSwept[v.Field] = true
			try(e.Data[:v.Start], "a cut at "+v.Field.ID)
			for _, damage := range damages {
				data := bytes.Clone(e.Data)
				damage.apply(data[v.Start:v.End])
				try(data, v.Field.ID+" "+damage.name)
			}
			return true
		})
	}
}
