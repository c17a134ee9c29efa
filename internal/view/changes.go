package view

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/view/pending"
)

type changesRecord struct {
	Files   []fileChanges `json:"files"`
	CanRedo bool          `json:"canRedo"`
}

type fileChanges struct {
	File string `json:"file"`
	// Steps are pending, and Saved are in the mod.
	Steps        []changeRecord `json:"steps"`
	Saved        []changeRecord `json:"saved"`
	IsDownloaded bool           `json:"isDownloaded"`
	// IsStale says that the file has changed since the Steps were made, which are set aside.
	IsStale bool `json:"isStale"`
}

// A changeRecord is a step, as its first edit shows it.
type changeRecord struct {
	editRow
	ID       int64    `json:"id"`
	Revision int64    `json:"revision"`
	Rows     int      `json:"rows"`
	Import   string   `json:"import"`
	Notes    []string `json:"notes"`
	Warnings []string `json:"warnings"`
}

type editRow struct {
	// Key is its place in the step.
	Key    string  `json:"key"`
	Op     doc.Op  `json:"op"`
	Member string  `json:"member"`
	Where  string  `json:"where"`
	Old    *string `json:"old"`
	New    *string `json:"new"`
	// From is the file that its content came from.
	From string `json:"from"`
}

func (s *Server) changes(r *request) (any, error) {
	files, _ := s.catalog.all()
	record := changesRecord{CanRedo: !s.redoable.isEmpty()}
	for _, f := range files {
		h := f.history.Load()
		own := fileChanges{File: f.name, Steps: changeRecords(h.Steps), IsDownloaded: h.IsDownloaded}
		if h.SavedIn == s.settings.mod() {
			own.Saved = changeRecords(h.Saved)
		}
		if len(h.Steps) > 0 {
			own.IsStale = s.stampOf(f) != h.Base
		}
		if len(own.Steps)+len(own.Saved) > 0 {
			record.Files = append(record.Files, own)
		}
	}
	return record, nil
}

// stampOf opens a file only if it may have changed. It is empty for one that cannot be read.
func (s *Server) stampOf(f *file) string {
	stamp, _ := f.stamped.get(s.versionOf(f), func() (string, error) {
		o, err := s.open(f)
		if err != nil {
			return "", err
		}
		defer s.shelf.release(o)
		return o.stamp()
	})
	return stamp
}

func changeRecords(steps []*pending.Step) (records []changeRecord) {
	for _, s := range steps {
		first := max(slices.IndexFunc(s.Edits, func(e pending.Edit) bool { return e.Old != e.New }), 0)
		records = append(records, changeRecord{rowOfEdit(first, s.Edits[first]), s.ID, s.Revision, len(s.Edits), s.Import, s.Notes, s.Warnings})
	}
	return records
}

func rowOfEdit(index int, e pending.Edit) editRow {
	shown := func(v pending.Value) *string {
		if !v.Exists {
			return nil
		}
		if v.HasParts {
			v.Text = cmp.Or(v.Text, "…")
		}
		return excerpt(&v.Text)
	}
	row := editRow{Key: fmt.Sprint(index), Op: e.Op, Member: e.Member, Where: string(e.Path), Old: shown(e.Old), New: shown(e.New)}
	if e.Content != "" && !e.IsNode {
		row.From = filepath.Base(e.Origin.File)
	}
	switch {
	case e.Op == doc.OpSet && row.New == nil:
		row.New = excerpt(&e.Value)
	case e.Op == doc.OpCopy && e.Path != "":
		row.Where = string(cmp.Or(e.Item, e.Path))
	case e.Path == "" && len(e.Made) > 0:
		if row.Member = e.Made[0]; e.Op == doc.OpReplace {
			row.Op = doc.OpNew
		}
		if e.Op == doc.OpCopy {
			row.From = cmp.Or(row.From, path.Base(e.Member))
		}
	}
	return row
}

// excerpt passes on nil, which stands for a value that is absent.
func excerpt(value *string) *string {
	if value == nil {
		return nil
	}
	return new(clip(wtf8.Valid(*value), 4096))
}

// stepRows lists the edits of the step with an "id".
func (s *Server) stepRows(r *request) (any, error) {
	f, err := s.catalog.named(r.Get("file"))
	if err != nil {
		return nil, err
	}
	var all []editRow
	for _, step := range f.history.Load().Steps {
		for i := 0; step.ID == r.number("id") && i < len(step.Edits); i++ {
			all = append(all, rowOfEdit(i, step.Edits[i]))
		}
	}
	text := func(e editRow) string {
		return fmt.Sprint(e.Member, " ", e.Where, " ", *cmp.Or(e.Old, new("")), " ", *cmp.Or(e.New, new("")))
	}
	return rowsOf(r, filtered(r, all, text), func(e editRow) string { return e.Key }, func(e editRow) editRow { return e }), nil
}

// command spells the kdump edit that makes a file's pending changes.
func (s *Server) command(r *request) (any, error) {
	f, err := s.catalog.named(r.Get("file"))
	if err != nil {
		return nil, err
	}
	h := f.history.Load()
	if len(h.Steps) == 0 {
		return nil, errors.New("it has no pending changes")
	}
	words := append([]string{"kdump", "edit", s.scratch.hide(f.input.Path)}, pending.Arguments(h.Steps)...)
	for _, game := range s.games() {
		words = append(words, "--game", game)
	}
	for _, types := range s.opener.Types {
		words = append(words, "--types", types)
	}
	if name := cmp.Or(h.Struct, s.opener.Struct); name != "" {
		words = append(words, "--struct", name)
	}
	if mod := s.settings.mod(); mod != "" {
		words = append(words, "--as-mod", "-o", mod)
	} else {
		words = append(words, "-o", filepath.Join("changed", filepath.Base(f.input.Path)))
	}
	return map[string]string{"command": pending.Line(words, runtime.GOOS == "windows")}, nil
}
