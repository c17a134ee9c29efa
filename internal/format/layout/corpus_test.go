package layout_test

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
)

func exportOf(t testing.TB, m *decompress.Member) layout.Export {
	return layout.Export{Ref: int32(m.Index), Data: pcctest.BytesOf(t, m), Origin: m.Offset()}
}

// agree compares rows with the given columns of a table.
func agree(t *testing.T, got []string, table string, columns ...string) {
	t.Helper()
	rows := samples.Table(t, table)
	for i, row := range rows[:min(len(rows), len(got))] {
		var cells []string
		for _, column := range columns {
			cells = append(cells, row[column])
		}
		if want := strings.Join(cells, "\t"); got[i] != want {
			t.Fatalf("row %d is %q, want %q", i+1, got[i], want)
		}
	}
	if len(got) != len(rows) {
		t.Errorf("%d rows, want %d", len(got), len(rows))
	}
}

func eachTable(t *testing.T, suffix string, test func(t *testing.T, a *decompress.Archive, table string)) {
	for path, table := range pcctest.DataTables(t, suffix) {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, pcctest.OpenFile(t, path), table)
		})
	}
}

func TestLinksAgreeWithTheCorpus(t *testing.T) {
	eachTable(t, ".refs.tsv.gz", func(t *testing.T, a *decompress.Archive, table string) {
		var got []string
		reader := layout.NewReader(a.Package, decompress.Limits{})
		for _, m := range a.Members() {
			e := exportOf(t, m)
			contents, err := reader.Links(e)
			for _, link := range contents.Links {
				switch link.Kind {
				case layout.Name:
					name, _ := a.Package.Name(uint32(link.Value), int32(binary.LittleEndian.Uint32(e.Data[link.At+4:])))
					got = append(got, fmt.Sprintf("%d\t%d\tname\t%s", m.Index, link.At, name))
				case layout.Object:
					path, _ := a.Package.Path(int32(link.Value))
					got = append(got, fmt.Sprintf("%d\t%d\tobject\t%s", m.Index, link.At, path))
				}
			}
			if errors.Is(err, layout.ErrNoLayout) {
				t.Log(m.Object, err)
				got = append(got, fmt.Sprintf("%d\t%d\tunknown\t", m.Index, contents.End))
			} else if err != nil {
				t.Fatal(m.Object, err)
			}
		}
		agree(t, got, table, "index", "offset", "kind", "target")
	})
}

func TestTokensAgreeWithTheCorpus(t *testing.T) {
	eachTable(t, ".script.tsv.gz", func(t *testing.T, a *decompress.Archive, table string) {
		var got []string
		reader := layout.NewReader(a.Package, decompress.Limits{})
		for _, m := range a.Members() {
			if m.Class != "Function" && m.Class != "State" && m.Class != "Class" {
				continue
			}
			e := exportOf(t, m)
			bounds, _ := reader.Bounds(e.Ref, e.Data)
			top, err := reader.Read(e, bounds.End)
			if err != nil {
				t.Fatal(m.Object, err)
			}
			top.Walk(func(v parsed.Value) bool {
				_, isCode := v.Any.(*fragment.PccCode)
				if isCode {
					lister := tokenLister{pkg: a.Package, export: m.Index, start: v.Start, rows: got}
					lister.below(v, 0)
					got = lister.rows
				}
				return !isCode
			})
		}
		agree(t, got, table, "index", "offset", "memory", "depth", "token", "operands")
	})
}

// A tokenLister spells tokens as the corpus does, by the spec's descriptors alone.
type tokenLister struct {
	pkg          *decompress.Package
	export       int
	start, grown int64
	rows         []string
}

// below lists the tokens within a value, and returns its other operands.
func (l *tokenLister) below(value parsed.Value, depth int) (operands []string) {
	value.Walk(func(v parsed.Value) bool {
		switch typed := v.Any.(type) {
		case *fragment.PccCode_Token:
			row := len(l.rows)
			l.rows = append(l.rows, fmt.Sprintf("%d\t%d\t%d\t%d\t%s\t", l.export, v.Start-l.start, v.Start-l.start+l.grown, depth, tokenName(v)))
			inner := strings.Join(l.below(v.Get("operands"), depth+1), " ")
			l.rows[row] += strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`).Replace(inner)
			return false
		case *fragment.PccCode_Label:
			name, _ := l.pkg.Name(typed.Name.Index, typed.Name.Number)
			return name != "None"
		case *fragment.PccData_NameRef:
			name, _ := l.pkg.Name(typed.Index, typed.Number)
			operands = append(operands, name)
			return false
		case float32:
			operands = append(operands, strings.Replace(fmt.Sprintf("%.9g", typed), "Inf", "inf", 1))
		case string:
			operands = append(operands, typed)
		default:
			switch {
			case !v.Exists() || v.IsRecord() || v.IsList() || v.Field.ID == "low_byte":
			case v.Field.Ref == nil:
				operands = append(operands, fmt.Sprint(v.Int()))
			default:
				path, _ := l.pkg.Path(int32(v.Int()))
				operands = append(operands, cmp.Or(path, "None"))
				if l.pkg.EngineNumber() == 3 {
					l.grown += 4
				}
			}
		}
		return true
	})
	return operands
}

func tokenName(token parsed.Value) (name string) {
	if index := token.Get("operands").Get("index"); index.Exists() && index.Field.Computed {
		return fmt.Sprint("Native", index.Int())
	}
	kind := token.Get("kind")
	for word := range strings.SplitSeq(schema.EnumOf(kind.Any)[kind.Int()], "_") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

// Two default objects of one mod have stray bytes.
var strayBytes = map[string]bool{"Default__MERSeqAct_RandIntList": true, "Default__MERSeqAct_RandomInt": true}

func TestEveryRealExportHasALayout(t *testing.T) {
	paths, _ := filepath.Glob(samples.Corpus(t, "real/pcc/[LM]E?/*.*[cukM]"))
	for _, path := range paths {
		if strings.HasSuffix(path, ".tlk") || strings.HasSuffix(path, ".tfc") {
			continue
		}
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			a := pcctest.OpenFile(t, path)
			reader := layout.NewReader(a.Package, decompress.Limits{})
			for _, m := range a.Members() {
				e := exportOf(t, m)
				contents, err := reader.Links(e)
				if name, _ := a.Package.ObjectName(e.Ref); (err != nil) != strayBytes[name] {
					t.Errorf("%s: %v", m.Object, err)
				}
				want := slices.DeleteFunc(contents.Links, func(l layout.Link) bool { return l.Kind != layout.FileOffset })
				if len(want) > 0 && !reader.MayHoldOffsets(e.Ref) {
					t.Errorf("%s holds offsets, but its class is said not to", m.Object)
				}
				if !reader.MayHoldOffsets(e.Ref) {
					continue
				}
				if got, err := reader.Offsets(e); err != nil || !slices.Equal(got, want) {
					t.Errorf("%s: offsets are %v, %v; want %v", m.Object, got, err, want)
				}
			}
		})
	}
}
