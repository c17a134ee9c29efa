package exportdata_test

import (
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/exportdata"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/write/draft"
)

var table = &doc.Table{Kinds: []*doc.Kind{exportdata.Kind}}

func fileOf(a *decompress.Archive) *doc.File { return table.NewFile(draft.New(a), doc.Options{}) }

func colony(t testing.TB) *doc.File { return fileOf(pcctest.Open(t, pcctest.Colony().Bytes())) }

func documentOf(t testing.TB, p doc.Part) *doc.Document {
	t.Helper()
	d, err := p.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func memberOf(t testing.TB, f *doc.File, member string) *doc.Document {
	t.Helper()
	p, err := f.FindPart(member)
	if err != nil {
		t.Fatal(err)
	}
	return documentOf(t, p)
}

// editsOf takes each edit as "OP PATH=VALUE", with a path from #data on.
func editsOf(member string, lines ...string) (edits []doc.Edit) {
	for _, line := range lines {
		op, rest, _ := strings.Cut(line, " ")
		path, value, _ := strings.Cut(rest, "=")
		edits = append(edits, doc.Edit{Op: doc.Op(op), Address: doc.Address{Member: member, Path: doc.Path("#data." + path)}, Value: value})
	}
	return edits
}

// changesOf spells what differs as "PATH: OLD > NEW", joined by semicolons.
func changesOf(old, new *doc.Document) string {
	var lines []string
	for _, c := range old.Diff(new) {
		text := func(value *string) string {
			if value == nil {
				return "-"
			}
			return *value
		}
		lines = append(lines, strings.TrimPrefix(c.Where(), "#data.")+": "+text(c.Old)+" > "+text(c.New))
	}
	return strings.Join(lines, "; ")
}
