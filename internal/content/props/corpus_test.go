package props_test

import (
	"bytes"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

var tableEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`, "\x00", `\0`)

// tableValue writes a value as the corpus's tables do.
func tableValue(p props.Property) string {
	if p.Type == "StructProperty" || p.Type == "ArrayProperty" || p.Type == "DelegateProperty" {
		return ""
	}
	switch v := p.Value.(type) {
	case float32:
		return strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%.9g", float64(v)), "+"))
	case string:
		return tableEscapes.Replace(v)
	}
	return fmt.Sprint(p.Value)
}

// Each package is read once for all the checks, since reading is most of their cost.
func TestRealPackages(t *testing.T) {
	propertyTables, arrayTables := pcctest.Expectations(t, ".props.tsv.gz"), pcctest.Expectations(t, ".arrays.tsv.gz")
	finder := game.NewFinder(t.Context(), []string{samples.Corpus(t, "real/pcc/extra")}, decompress.Options{})
	t.Cleanup(finder.Close)
	for _, sample := range samples.InCorpus(t) {
		name, isPackage := strings.CutPrefix(sample.Name, "real/pcc/")
		propertyTable, arrayTable := propertyTables[sample.Path], arrayTables[sample.Path]
		delete(propertyTables, sample.Path)
		delete(arrayTables, sample.Path)
		if !isPackage || testing.Short() && name != "ME2/ME2Resources.pcc" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, err := decompress.Open(sample.Path)
			if err != nil {
				t.Fatal(err)
			}
			defer a.Close()
			checkPackage(t, a, finder.Around(sample.Path), rowsOf(t, propertyTable), rowsOf(t, arrayTable))
		})
	}
	if len(propertyTables)+len(arrayTables) > 0 {
		t.Errorf("no package for %v or %v", propertyTables, arrayTables)
	}
}

func rowsOf(t *testing.T, table string) []map[string]string {
	if table == "" {
		return nil
	}
	return samples.Table(t, table)
}

func checkPackage(t *testing.T, a *decompress.Archive, g *game.Game, properties, arrays []map[string]string) {
	d := draft.New(a)
	encode := props.NewDraftReader(d, decompress.Limits{}).Encode
	// For the JSON, one small export of each of the first classes stands for the others.
	var chosen []*props.Export
	seen := map[string]bool{}
	err := props.NewReader(a, decompress.Limits{}).UseGame(g).Each(t.Context(), a.Members(), func(e *props.Export, _ *kaitai.Stream) error {
		if e.Err != nil || e.Start == e.End {
			return e.Err
		}
		for _, p := range e.Properties {
			index, name := strconv.Itoa(e.Index), p.Name.String()
			if got := []string{index, name, p.Type, fmt.Sprint(p.ArrayIndex), tableValue(p)}; !takeRow(&properties, got, "index", "name", "type", "array_index", "value") {
				return fmt.Errorf("got %q, want %v", got, properties[:min(1, len(properties))])
			}
			// An array has elements only if they fill it exactly. One that is not as listed leaves its row.
			if array, ok := p.Value.(*props.Array); ok && len(arrays) > 0 && !hasRaw(e, array) {
				takeRow(&arrays, []string{index, name, strconv.Itoa(array.Count), array.ElementType, array.Of.String()}, "index", "property", "count", "element_type", "struct")
			}
		}
		if got, want := encode(e.Properties), e.Data[e.Start:e.End]; !bytes.Equal(got, want) {
			return fmt.Errorf("export %d encodes to\n%.300x, want\n%.300x", e.Index, got, want)
		}
		if len(e.Properties) > 0 && (*everyExport || !seen[e.Class] && e.Size < 1<<13 && len(chosen) < 40) {
			chosen, seen[e.Class] = append(chosen, e), true
		}
		return nil
	})
	if left := slices.Concat(properties, arrays); err != nil || len(left) > 0 {
		t.Fatalf("%v; %d rows are left, from %v", err, len(left), left[:min(1, len(left))])
	}
	if !d.IsUnchanged() {
		t.Errorf("encoding added the names %q", d.AddedNames())
	}
	checkJSONComesBack(t, a, g, chosen)
}

// takeRow removes the first row if its columns are as given.
func takeRow(rows *[]map[string]string, values []string, columns ...string) bool {
	if len(*rows) == 0 || !slices.EqualFunc(columns, values, func(column, value string) bool { return (*rows)[0][column] == value }) {
		return false
	}
	*rows = (*rows)[1:]
	return true
}

func hasRaw(e *props.Export, a *props.Array) bool {
	for _, leaf := range doc.Leaves((&props.Export{Properties: []props.Property{{Value: a}}, Objects: e.Objects}).Root()) {
		if leaf.(*props.Node).IsRaw() {
			return true
		}
	}
	return false
}

var everyExport = flag.Bool("every-export", false, "take back the JSON of every real export, which takes a minute")

// The JSON is first given to exports that have it all, and then to ones that were
// emptied, where each value must pass its declaration and be built from nothing.
func checkJSONComesBack(t *testing.T, a *decompress.Archive, g *game.Game, read []*props.Export) {
	if len(read) == 0 {
		return
	}
	for _, g := range []*game.Game{g, nil} {
		f := fileOf(a, g)
		f.Anyway = true // mods store properties that their classes lack
		for _, e := range read {
			b, line := bench{f.Part(e.Member)}, asJSON(e)
			if err := b.replace(t, line); err != nil || !f.IsUnchanged() {
				t.Fatalf("export %d changes: %v", e.Index, err)
			}
			checkRowsComeBack(t, b)
			b.Store(slices.Concat(e.Data[:e.Start], e.Data[e.End-8:]))
			if err := b.replace(t, line); err != nil || !f.IsUnchanged() {
				t.Fatalf("export %d is not rebuilt (with the game: %v): %v", e.Index, g != nil, err)
			}
		}
	}
}

// checkRowsComeBack sets each value to its own text, and then builds an emptied export from its nodes, as a merge does.
func checkRowsComeBack(t *testing.T, b bench) {
	e := b.read(t)
	var edits []doc.Edit
	for path, leaf := range doc.Leaves(e.Root()) {
		edits = append(edits, doc.Edit{Op: doc.OpSet, Address: doc.Address{Path: path}, Value: leaf.Text()})
	}
	if err := b.make(t.Context(), edits); err != nil || !b.File.IsUnchanged() {
		t.Fatalf("the rows of export %d change it: %v", e.Index, err)
	}
	b.Store(slices.Concat(e.Data[:e.Start], e.Data[e.End-8:]))
	if err := b.make(t.Context(), doc.Patch(b.read(t).Root(), e.Root())); err != nil {
		t.Fatalf("export %d: %v", e.Index, err)
	}
	for c := range doc.Diff(e.Root(), b.read(t).Root()) {
		if !doc.AboutOf(doc.Find(e.Root(), doc.Path(strings.Split(string(c.Path), "[")[0]))).IsDerived {
			t.Fatalf("export %d is not rebuilt from its nodes at %s", e.Index, c.Path)
		}
	}
}
