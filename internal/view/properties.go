package view

import (
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/write/draft"
)

// longestValue is the most of a value that is sent. A longer one cannot be edited in the page.
const longestValue = 16 << 10

type propertyRow struct {
	Key  string `json:"key"`
	Type string `json:"type"`
	// Value is as edit --set takes it.
	Value string `json:"value"`
	IsRaw bool   `json:"isRaw,omitempty"`
	IsCut bool   `json:"isCut,omitempty"`
	// Export is the member that the value refers to, and Import the field in the tree.
	Export string `json:"export,omitempty"`
	Import string `json:"import,omitempty"`
	// Line is the text of a string id.
	Line    string `json:"line,omitempty"`
	Changed bool   `json:"changed,omitempty"`
}

func (s *Server) properties(r *request) (any, error) {
	if r.member == nil || !r.archive.IsPackage() {
		return nil, notFound("only the exports of a Mass Effect package have properties")
	}
	var all []propertyRow
	var export *props.Export
	err := r.withDraft(func(d *draft.Draft) (err error) {
		if export, err = props.NewEditor(d, r.game, r.archive.Options().Limits).Read(r.ctx, r.member); err != nil {
			return err
		}
		for leaf := range export.Leaves() {
			all = append(all, r.propertyRow(leaf))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	changed := r.pending.Load().placesIn(r.member.Name)
	kept := filtered(r, all, func(p propertyRow) string { return p.Key + " " + p.Value + " " + p.Line })
	list := rowsOf(r, kept, func(p propertyRow) string { return p.Key }, func(p propertyRow) propertyRow {
		p.Changed = changed[p.Key]
		return p
	})
	list.Error = r.explain(export.Err)
	if rest := int64(len(export.Data)) - export.End; export.End >= 0 && rest > 0 {
		list.Notes = append(list.Notes, plural.Count(rest, "byte")+" of binary data follow")
	}
	return list, nil
}

func (r *request) propertyRow(leaf *props.Leaf) propertyRow {
	value := leaf.Shown()
	row := propertyRow{
		Key: leaf.Path(), Type: strings.TrimSuffix(leaf.Type, "Property"),
		Value: clip(value, longestValue), IsCut: len(value) > longestValue, IsRaw: leaf.IsRaw(),
	}
	switch ref, exports := int(leaf.Object()), r.archive.Members(); {
	case ref > 0 && ref <= len(exports):
		row.Export = exports[ref-1].Name
	case ref < 0 && ref >= -r.archive.Package.NumImports():
		row.Import = importField(ref)
	}
	if id, ok := leaf.StringID(); ok {
		line, _ := r.strings.Lookup(id)
		row.Line = clip(wtf8.Valid(line), longestValue)
	}
	return row
}
