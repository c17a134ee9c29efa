package view

import (
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/view/outline"
)

// A partRecord says how a member, or a file without any, can be shown.
type partRecord struct {
	IsPicture bool `json:"isPicture"`
	HasValues bool `json:"hasValues"`
	// IsDialogue asks for room for lines of text.
	IsDialogue bool             `json:"isDialogue"`
	Layouts    []outline.Layout `json:"layouts"`
	// Holds is that of a valueRow, for the top of the document.
	Holds string `json:"holds"`
	// Forms are those that it can be downloaded in, besides CSV.
	Forms []string `json:"forms"`
}

func (r *request) describePart() (record partRecord) {
	record.IsPicture = r.isTexture(r.member)
	if record.IsPicture && !r.archive.IsPackage() { // its values only repeat what the picture shows
		return record
	}
	// Listing the values reports what goes wrong here.
	_ = r.withDocument(func(d *doc.Document, _ error) error {
		record.HasValues, record.IsDialogue = len(d.Part.Kinds()) > 0, isDialogue(d.Part)
		record.Layouts, record.Holds = outline.Layouts(d), holds(doc.Record)
		for _, s := range d.Sections {
			if len(d.Sections) == 1 {
				record.Holds = holds(s.Root().Shape())
			}
			for _, form := range s.Kind.Forms {
				// A kind's own form is that of what it shows in a layout.
				if form.Write != nil && slices.ContainsFunc(record.Layouts, func(l outline.Layout) bool { return l.Name != outline.ListingLayout }) {
					record.Forms = append(record.Forms, form.Name)
				}
			}
		}
		return nil
	})
	return record
}

type memberRecord struct {
	memberRow
	partRecord
	Object string `json:"object"`
	// Opens is the file that the member is, in an archive of archives.
	Opens string  `json:"opens"`
	Error problem `json:"error"`
}

func (s *Server) member(r *request) (any, error) {
	m := r.member
	if m == nil {
		return nil, errNoMember
	}
	row, err := r.rowOf(m)
	record := memberRecord{memberRow: row, partRecord: r.describePart(), Object: m.Object, Error: r.problem(err)}
	if inner, err := s.catalog.named(r.name + "/" + m.Name); err == nil {
		record.Opens = inner.name
	}
	return record, nil
}
