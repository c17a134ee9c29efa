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
	encode := props.Encoder(d)
	// For the JSON, one small export of each class stands for the others.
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
			if array, ok := p.Value.(*props.Array); ok && len(arrays) > 0 && !hasRaw(array) {
				takeRow(&arrays, []string{index, name, strconv.Itoa(array.Count), array.ElementType, array.Of.String()}, "index", "property", "count", "element_type", "struct")
			}
		}
		if got, want := encode(e.Properties), e.Data[e.Start:e.End]; !bytes.Equal(got, want) {
			return fmt.Errorf("export %d encodes to\n%.300x, want\n%.300x", e.Index, got, want)
		}
		if len(e.Properties) > 0 && (*everyExport || !seen[e.Class] && e.Size < 1<<13) {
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

func hasRaw(a *props.Array) bool {
	for leaf := range (&props.Export{Properties: []props.Property{{Value: a}}}).Leaves() {
		if leaf.IsRaw() {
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
	var lines strings.Builder
	for _, e := range read {
		lines.WriteString(asJSON(e))
	}
	lists, err := props.ReadLists("props.jsonl", strings.NewReader(lines.String()), decompress.Limits{})
	if err != nil || len(lists) != len(read) {
		t.Fatal(len(lists), err)
	}
	for _, g := range []*game.Game{g, nil} {
		d := draft.New(a)
		editor := props.NewEditor(d, g, decompress.Limits{})
		for i, e := range read {
			if changes, err := editor.Replace(t.Context(), lists[i]); err != nil || changes != nil {
				t.Fatal(changes, err)
			}
			d.SetBytes(e.Member, slices.Concat(e.Data[:e.Start], e.Data[e.End-8:]))
			if _, err := editor.Replace(t.Context(), lists[i]); err != nil || d.Replacement(e.Member) != nil {
				t.Errorf("export %d is not rebuilt (with the game: %v): %v", e.Index, g != nil, err)
			}
		}
	}
}
