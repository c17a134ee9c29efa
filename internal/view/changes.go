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
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/job/edit"
	"example.com/kdump/internal/write"
)

type stepRecord struct {
	// Changed is false if the file holds as much already.
	Changed bool     `json:"changed"`
	Notes   []string `json:"notes"`
}

func (r *request) take(step *edit.Step) (any, error) {
	if err := write.Can(r.archive); err != nil {
		return nil, err
	}
	step.Member = r.memberName()
	outcomes, err := r.revise(func(steps []*edit.Step) []*edit.Step { return edit.With(steps, step) })
	if err != nil {
		return nil, err
	}
	return stepRecord{len(outcomes[step].Changes) > 0, r.explainAll(outcomes[step].Warnings)}, nil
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

func (s *Server) editLine(r *request) (any, error) {
	line, err := r.body()
	if err == nil {
		_, err = r.readTable()
	}
	if err != nil {
		return nil, err
	}
	return r.take(&edit.Step{Line: &edit.Line{Key: r.Get("key"), Text: string(line)}})
}

func (s *Server) editProperty(r *request) (any, error) {
	value, err := r.body()
	if err != nil {
		return nil, err
	}
	setting := props.Setting{Property: r.Get("key"), Value: string(value)}
	return r.take(&edit.Step{Setting: &edit.Setting{Setting: setting, Unset: r.Has("unset")}})
}

// replace takes a file that was dropped on a member: as a picture for a texture,
// as lines for a table, and otherwise as the member's bytes.
func (s *Server) replace(r *request) (any, error) {
	step := &edit.Step{Source: r.Get("name"), Part: texture.Whole}
	extension := strings.ToLower(path.Ext(step.Source))
	isExtracted := r.member != nil && strings.EqualFold(extension, path.Ext(r.member.Name))
	isTable := r.archive.IsTalkTable() || r.member != nil && text.IsTable(r.archive, r.member)
	var err error
	switch {
	case isTable && !isExtracted:
		var lines io.Reader
		if lines, err = s.scratch.keep(r.http); err != nil {
			return nil, err
		}
		if step.Texts, err = text.NewImport(r.ctx, step.Source, lines); err == nil {
			err = step.Texts.Bind("", []string{r.input.Path})
		}
	case r.member == nil:
		err = errNoMember
	case r.isTexture(r.member) && !(isExtracted && r.archive.IsPackage()):
		var data []byte
		if _, err = s.scratch.reserve(r.http); err == nil {
			data, err = r.body()
		}
		step.Picture = texture.NewPicture(step.Source, data)
		if r.Has("part") && step.Picture.IsPNG() {
			step.Part = r.small("part")
		}
	case r.archive.IsPackage() && !isExtracted:
		err = fmt.Errorf("an export takes only its raw bytes, in a file that ends in %s as its download does", path.Ext(r.member.Name))
	default:
		step.Content, err = s.scratch.keep(r.http)
	}
	if err != nil {
		return nil, err
	}
	return r.take(step)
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
		_, err := r.revise(func(steps []*edit.Step) []*edit.Step {
			return slices.DeleteFunc(slices.Clone(steps), func(step *edit.Step) bool { return f.pending.Load().ids[step] == r.number("id") })
		})
		if err != nil {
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
		p := f.pending.Load()
		for _, step := range p.list() {
			outcome := p.outcomes[step]
			c := outcome.Changes[0]
			record := changeRecord{
				ID: p.ids[step], File: f.name, Member: c.Member, Where: c.Where, Old: excerpt(c.Old), New: excerpt(c.New),
				More: len(outcome.Changes) - 1, Notes: r.explainAll(outcome.Warnings),
			}
			switch {
			case c.IsText:
				record.Kind = kindDialogue
			case step.Setting != nil:
				record.Kind = kindProperties
			case step.Picture != nil:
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
