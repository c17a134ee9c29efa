package props_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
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
