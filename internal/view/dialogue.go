package view

import (
	"errors"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/write/draft"
)

type tableKey struct {
	member  *decompress.Member
	pending *pending
}

// A dialogueTable is as much of a table as can be read.
type dialogueTable struct {
	*text.Table
	damage error
}

// readTable returns the table that a request names, with its pending changes.
func (r *request) readTable() (*dialogueTable, error) {
	if r.member == nil && !r.archive.IsTalkTable() || r.member != nil && !text.IsTable(r.archive, r.member) {
		return nil, errors.New("is not a table of dialogue")
	}
	return r.table.get(tableKey{r.member, r.pending.Load()}, func() (*dialogueTable, error) {
		t := &dialogueTable{}
		err := r.withDraft(func(d *draft.Draft) error {
			t.Table, t.damage = text.Read(r.ctx, d, r.member)
			return r.ctx.Err()
		})
		if err != nil || t.damage == nil {
			return t, err
		}
		t.Table = &text.Table{Member: r.member}
		if len(r.pending.Load().revisionOf(r.memberName())) > 0 {
			return t, nil // the file's own lines are not those that would be saved
		}
		return t, text.Each(r.ctx, r.archive, []*decompress.Member{r.member}, func(of *text.Table, e text.Entry) error {
			t.Language, t.Keyed, t.Entries = of.Language, of.Keyed, append(t.Entries, e)
			return nil
		}, func(error) {})
	})
}

// memberName is empty in a file without members.
func (r *request) memberName() string {
	if r.member == nil {
		return ""
	}
	return r.member.Name
}

type lineRow struct {
	Key     string `json:"key"`
	Text    string `json:"text"`
	Changed bool   `json:"changed,omitempty"`
}

func (s *Server) dialogue(r *request) (any, error) {
	t, err := r.readTable()
	if err != nil {
		return nil, err
	}
	changed := r.pending.Load().placesIn(r.memberName())
	entries := filtered(r, t.Entries, func(e text.Entry) string { return e.Key + " " + e.Text })
	list := rowsOf(r, entries, func(e text.Entry) string { return e.Key }, func(e text.Entry) lineRow {
		return lineRow{e.Key, wtf8.Valid(e.Text), changed[e.Key]}
	})
	list.Error = r.explain(t.damage)
	return list, nil
}
