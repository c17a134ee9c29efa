package view

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/imports"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/write"
)

type stepRecord struct {
	// Changed is false if the file holds as much already.
	Changed bool     `json:"changed"`
	Notes   []string `json:"notes"`
}

func (r *request) take(edits ...doc.Edit) (any, error) {
	if err := write.Can(r.archive); err != nil {
		return nil, err
	}
	next := &step{edits: edits}
	if err := r.push(next); err != nil {
		return nil, err
	}
	return stepRecord{len(next.changes) > 0, r.explainAll(next.warnings)}, nil
}

// body reads all of a request's body, which is to be held in memory.
func (r *request) body() ([]byte, error) {
	limit := r.archive.Options().Limits.Tables
	data, err := io.ReadAll(http.MaxBytesReader(r.out, r.http.Body, limit))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return nil, fmt.Errorf("%w: a picture or a text may have %d bytes", errTooLarge, limit)
	}
	return data, err
}

func (s *Server) editValue(r *request) (any, error) {
	value, err := r.body()
	if err != nil {
		return nil, err
	}
	e := doc.Edit{Op: doc.OpSet, Address: doc.Address{Member: r.memberName(), Path: doc.Path(r.Get("key"))}, Value: string(value)}
	if r.Has("unset") {
		e.Op = doc.OpUnset
	}
	return r.take(e)
}

// replace takes a file that was dropped on a member: as a picture for a texture,
// as lines for a table, and otherwise as the member's bytes.
func (s *Server) replace(r *request) (any, error) {
	e := doc.Edit{Op: doc.OpReplace, Address: doc.Address{Member: r.memberName()}, Origin: doc.Origin{File: r.Get("name")}}
	content, err := s.scratch.keep(r.http)
	if err != nil {
		return nil, err
	}
	e.Content = content
	isExtracted := r.member != nil && strings.EqualFold(path.Ext(e.Origin.File), path.Ext(r.member.Name))
	switch {
	case len(kindsOf(r.stored.Part(r.member), true)) > 0 && !isExtracted:
		return r.importValues(e.Origin.File, content)
	case r.member == nil:
		return nil, errNoMember
	case r.isTexture(r.member) && !(isExtracted && r.archive.IsPackage()):
		if e.Op = doc.OpPaint; !isExtracted {
			e.Value = r.Get("part")
		}
	case r.archive.IsPackage() && !isExtracted:
		return nil, fmt.Errorf("an export takes only its raw bytes, in a file that ends in %s as its download does", path.Ext(r.member.Name))
	}
	return r.take(e)
}

func (r *request) importValues(name string, content io.Reader) (any, error) {
	batches, err := imports.Read(r.ctx, name, content, r.stored.Limits(), true)
	if err != nil {
		return nil, err
	}
	byPath, err := imports.Bind(batches, "", []string{r.input.Path})
	if err != nil {
		return nil, err
	}
	var edits []doc.Edit
	err = r.withDraft(func(f *doc.File) error {
		var refusals []error
		for _, b := range byPath[r.input.Path] {
			found, err := b.Edits(r.ctx, f)
			edits, refusals = append(edits, found...), append(refusals, err)
		}
		return imports.FirstRefusals(refusals...)
	})
	if err != nil {
		return nil, err
	}
	return r.take(edits...)
}

// undo takes back the step of an "id", or without one all of a file's, which needs no file to be there still.
func (s *Server) undo(r *request) (any, error) {
	f, err := s.catalog.named(r.Get("file"))
	if err != nil {
		return nil, err
	}
	if !r.Has("id") {
		f.editing.Lock()
		defer f.editing.Unlock()
		f.pending.Store(nil)
		return stepRecord{}, nil
	}
	return s.withArchive(func(r *request) (any, error) {
		if err := r.remove(r.number("id")); err != nil {
			return nil, fmt.Errorf("another change builds on this one: %w", err)
		}
		return stepRecord{}, nil
	})(r)
}

type changeRecord struct {
	ID     int64  `json:"id"`
	File   string `json:"file"`
	Member string `json:"member"`
	// Kind is that of the view which shows it, or empty for the member's bytes.
	Kind string `json:"kind"`
	// Where, Old and New are of the step's first change, and More counts the others.
	Where string   `json:"where"`
	Old   *string  `json:"old"`
	New   *string  `json:"new"`
	More  int      `json:"more"`
	Notes []string `json:"notes"`
}

func (s *Server) changes(r *request) (any, error) {
	files, _ := s.catalog.all()
	records := []changeRecord{}
	for _, f := range files {
		for _, step := range f.pending.Load().list() {
			c := step.changes[0]
			record := changeRecord{
				ID: step.id, File: f.name, Member: c.Member, Kind: viewOf(c), Where: c.Where(), Old: excerpt(c.Old), New: excerpt(c.New),
				More: len(step.changes) - 1, Notes: r.explainAll(step.warnings),
			}
			if step.edits[0].Op == doc.OpPaint {
				record.Kind = kindPicture
			}
			records = append(records, record)
		}
	}
	return records, nil
}

// excerpt passes on nil, which stands for a value that is absent.
func excerpt(value *string) *string {
	if value == nil {
		return nil
	}
	return new(clip(wtf8.Valid(*value), 4096))
}

// viewOf returns the view that shows a change, or nothing for the member's bytes.
func viewOf(c doc.Change) string {
	i := slices.IndexFunc(kinds.Table.Kinds, func(k *doc.Kind) bool { return k.Name == c.Kind })
	switch {
	case i < 0:
		return ""
	case kinds.Table.Kinds[i].IsDialogue:
		return kindDialogue
	}
	return kindProperties
}
