package view

import (
	"errors"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/doc"
)

// longestValue is the most of a value that is sent. A longer one cannot be edited in the page.
const longestValue = 16 << 10

type valuesKey struct {
	member     *decompress.Member
	pending    *pending
	isDialogue bool
}

// A valueList is as much of a document as can be read.
type valueList struct {
	rows   []valueRow
	damage error
}

type valueRow struct {
	Key  doc.Path `json:"key"`
	Type string   `json:"type"`
	// Value is as an edit takes it.
	Value string `json:"value"`
	IsRaw bool   `json:"isRaw,omitempty"`
	IsCut bool   `json:"isCut,omitempty"`
	// Export is the member that the value refers to, and Line what it stands for.
	Export  string `json:"export,omitempty"`
	Line    string `json:"line,omitempty"`
	Changed bool   `json:"changed,omitempty"`
}

// memberName is empty in a file without members.
func (r *request) memberName() string {
	if r.member == nil {
		return ""
	}
	return r.member.Name
}

// kindsOf returns a part's kinds that are dialogue, or those that are not.
func kindsOf(p doc.Part, isDialogue bool) []*doc.Kind {
	return slices.DeleteFunc(p.Kinds(), func(k *doc.Kind) bool { return k.IsDialogue != isDialogue })
}

// values lists those of the part that a request names, with its pending changes.
func (r *request) values(isDialogue bool) (any, error) {
	all, err := r.valueList.get(valuesKey{r.member, r.pending.Load(), isDialogue}, func() (list valueList, _ error) {
		err := r.withDraft(func(f *doc.File) error {
			kinds := kindsOf(f.Part(r.member), isDialogue)
			if len(kinds) == 0 {
				return errors.New("has no such values")
			}
			var d *doc.Document
			d, list.damage = f.Part(r.member).OpenAs(r.ctx, kinds)
			for path, n := range doc.Leaves(d) {
				list.rows = append(list.rows, valueRowOf(path, n))
			}
			return r.ctx.Err()
		})
		return list, err
	})
	if err != nil {
		return nil, err
	}
	changed := r.pending.Load().placesIn(r.memberName())
	kept := filtered(r, all.rows, func(v valueRow) string { return string(v.Key) + " " + v.Value + " " + v.Line })
	list := rowsOf(r, kept, func(v valueRow) string { return string(v.Key) }, func(v valueRow) valueRow {
		v.Changed = changed[v.Key]
		return v
	})
	list.Error = r.explain(all.damage)
	return list, nil
}

func (s *Server) properties(r *request) (any, error) { return r.values(false) }
func (s *Server) dialogue(r *request) (any, error)   { return r.values(true) }

func valueRowOf(path doc.Path, n doc.Node) valueRow {
	value, about := wtf8.Valid(n.Text()), doc.AboutOf(n)
	row := valueRow{
		Key: path, Type: n.Type(), Value: clip(value, longestValue), IsCut: len(value) > longestValue,
		IsRaw: about.IsUntyped, Line: clip(wtf8.Valid(about.Note), longestValue),
	}
	if about.Link != nil {
		row.Export = about.Link.Member
	}
	return row
}
