package exportdata_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

func TestCellsAgreeWithTheCorpus(t *testing.T) {
	for path, table := range pcctest.DataTables(t, ".2da.tsv.gz") {
		f := fileOf(pcctest.OpenFile(t, path))
		var got []string
		rows, last := samples.Table(t, table), ""
		for _, row := range rows {
			if row["index"] == last {
				continue
			}
			last = row["index"]
			index, _ := strconv.Atoi(last)
			place := 0
			for r := range documentOf(t, f.Part(f.Member(index))).Get("#data.rows").Parts() {
				for c := range r.Parts() {
					label, _ := r.Step().Name()
					column, _ := c.Step().Name()
					text := c.Text()
					if number, _ := strconv.ParseFloat(text, 32); c.Type() == "float32" {
						text = fmt.Sprintf("%.9g", number)
					}
					got = append(got, fmt.Sprintln(index, place, label, column, c.Type(), text))
				}
				place++
			}
		}
		if len(got) != len(rows) {
			t.Fatalf("%s has %d cells, want %d", path, len(got), len(rows))
		}
		for i, row := range rows {
			cellType := map[string]string{"int": "int32", "float": "float32", "name": "name"}[row["type"]]
			if want := fmt.Sprintln(row["index"], row["row"], row["label"], row["column"], cellType, row["value"]); got[i] != want {
				t.Fatalf("%s has the cell %q, want %q", path, got[i], want)
			}
		}
	}
}

// unexplained matches what a listing says of a jump, a native or a name that it could not resolve.
var unexplained = regexp.MustCompile(`goto byte \d|\bnative\d+\(|\bcast\d+\(|^<|<no (name|object) `)

func TestRealCodeIsListed(t *testing.T) {
	for path, table := range pcctest.DataTables(t, ".script.tsv.gz") {
		want, got := 0, 0
		for _, token := range samples.Table(t, table) {
			if token["depth"] == "0" {
				want++
			}
		}
		for _, part := range fileOf(pcctest.OpenFile(t, path)).Parts() {
			if class := part.Member.Class; class != "Function" && class != "State" && class != "Class" {
				continue
			}
			for line := range documentOf(t, part).Get("#data.code").Parts() {
				// The corpus lacks the Engine of ME1, which alone declares the native 278.
				if got++; unexplained.MatchString(strings.ReplaceAll(line.Text(), "native278", "")) {
					t.Errorf("%s: %s", part.Name(), line.Text())
				}
			}
		}
		if got != want {
			t.Errorf("%s has %d lines for %d statements", path, got, want)
		}
	}
}

// In these pairs, binary data differs only where the corpus says so, and always by named values.
func TestPairsDifferByName(t *testing.T) {
	folders, _ := filepath.Glob(samples.Corpus(t, "data/pcc/pairs/*"))
	for _, folder := range folders {
		before := fileOf(pcctest.OpenFile(t, filepath.Join(folder, "before.pcc")))
		after := fileOf(pcctest.OpenFile(t, filepath.Join(folder, "after.pcc")))
		differs := map[string]bool{}
		for _, row := range samples.Table(t, filepath.Join(folder, "changes.tsv.gz")) {
			differs[row["object"]] = differs[row["object"]] || row["change"] == "binary"
		}
		for _, old := range before.Parts() {
			new := after.Part(after.Member(old.Member.Index))
			if new.Member == nil || new.Name() != old.Name() {
				continue
			}
			changes := documentOf(t, old).Diff(documentOf(t, new))
			for _, c := range changes {
				if _, isNamed := c.Path.Cut("#data"); !isNamed || c.Bytes != nil {
					t.Errorf("%s: %s: %+v", folder, old.Name(), c)
				}
			}
			if len(changes) > 0 != differs[old.Member.Object] {
				t.Errorf("%s: %s has %d changes", folder, old.Name(), len(changes))
			}
		}
	}
}

func BenchmarkEngine(b *testing.B) {
	a := pcctest.OpenFile(b, samples.Corpus(b, "real/pcc/LE3/Engine.pcc"))
	for b.Loop() {
		f := fileOf(a)
		_ = f.Each(b.Context(), f.Parts(), func(p doc.Part, _ error) error {
			for c := range doc.Walk("", documentOf(b, p)) {
				c.Text()
			}
			return nil
		})
	}
}
