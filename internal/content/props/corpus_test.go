package props_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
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

func TestCorpus(t *testing.T) {
	tables := pcctest.Expectations(t, ".props.tsv.gz")
	for _, sample := range samples.InCorpus(t) {
		if _, listed := tables[sample.Path]; !listed && strings.HasPrefix(sample.Name, "real/pcc/") {
			tables[sample.Path] = "" // it has no tags
		}
	}
	for path, table := range tables {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := decompress.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			var rows []map[string]string
			if table != "" {
				rows = samples.Table(t, table)
			}
			err = props.NewReader(archive, decompress.Limits{}).Each(t.Context(), archive.Members(), func(e *props.Export, _ *kaitai.Stream) error {
				for _, p := range e.Properties {
					got := fmt.Sprintln(e.Index, p.Name, p.Type, p.ArrayIndex, tableValue(p))
					if len(rows) == 0 {
						return fmt.Errorf("one too many: %s", got)
					}
					if row := rows[0]; got != fmt.Sprintln(row["index"], row["name"], row["type"], row["array_index"], row["value"]) {
						return fmt.Errorf("got %swant %v", got, row)
					}
					rows = rows[1:]
				}
				return e.Err
			})
			if err != nil || len(rows) > 0 {
				t.Errorf("%d rows are left: %v", len(rows), err)
			}
		})
	}
}

func TestRealArraysAreTyped(t *testing.T) {
	tables := pcctest.Expectations(t, ".arrays.tsv.gz")
	props.EachRealPackage(t, func(t *testing.T, name string, a *decompress.Archive, g *game.Game) {
		table := tables[samples.Corpus(t, "real/pcc/"+name)]
		if table == "" {
			return
		}
		arrays := map[string]string{}
		err := props.NewReader(a, decompress.Limits{}).UseGame(g).Each(t.Context(), a.Members(), func(e *props.Export, _ *kaitai.Stream) error {
			for _, p := range e.Properties {
				if array, ok := p.Value.(*props.Array); ok && !hasRaw(p) {
					arrays[fmt.Sprintln(e.Index, p.Name)] = fmt.Sprintln(array.Count, array.ElementType, array.Of)
				}
			}
			return e.Err
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range samples.Table(t, table) {
			if got := arrays[fmt.Sprintln(row["index"], row["property"])]; got != fmt.Sprintln(row["count"], row["element_type"], row["struct"]) {
				t.Errorf("got %q, want %v", got, row)
			}
		}
	})
}

func hasRaw(p props.Property) bool {
	for leaf := range (&props.Export{Properties: []props.Property{p}}).Leaves() {
		if leaf.IsRaw() {
			return true
		}
	}
	return false
}

// The JSON is first given to exports that have it all, and then to ones that were
// emptied, where each value must pass its declaration and be built from nothing.
func TestRealJSONComesBack(t *testing.T) {
	props.EachRealPackage(t, func(t *testing.T, _ string, a *decompress.Archive, g *game.Game) {
		var read []*props.Export
		var lines strings.Builder
		// One small export of each class stands for the others, unless all are asked for.
		seen := map[string]bool{}
		members := slices.DeleteFunc(slices.Clone(a.Members()), func(m *decompress.Member) bool {
			isWanted := *everyExport || !seen[m.Class] && m.Size < 1<<14
			seen[m.Class] = seen[m.Class] || isWanted
			return !isWanted
		})
		err := props.NewReader(a, decompress.Limits{}).UseGame(g).Each(t.Context(), members, func(e *props.Export, _ *kaitai.Stream) error {
			if len(e.Properties) > 0 {
				read = append(read, e)
				lines.WriteString(asJSON(e))
			}
			return e.Err
		})
		if err == nil && read == nil {
			return // it has no tags
		}
		lists, listErr := props.ReadLists("props.jsonl", strings.NewReader(lines.String()), decompress.Limits{})
		if err != nil || listErr != nil || len(lists) != len(read) {
			t.Fatal(len(lists), err, listErr)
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
	})
}

var everyExport = flag.Bool("every-export", false, "take back the JSON of every real export, which takes a minute")
