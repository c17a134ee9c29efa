package edit

import (
	"context"
	"errors"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/imports"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/textures"
)

// A Request is a change as the user typed it. It becomes edits once an archive is open.
type Request struct {
	Op doc.Op
	// Text is ADDRESS=VALUE, MEMBER=FILE or the like, or the path of a file of changes.
	Text string
	// From is the path of the file that a copy is taken from, or empty.
	From string
}

// These requests name a file or a folder with many changes.
const (
	ImportValues   doc.Op = "values"
	ImportDialogue doc.Op = "dialogue"
	// ImportPictures takes a folder that is laid out as the job textures writes it.
	ImportPictures doc.Op = "pictures"
)

// A source is some requests, read and ready. It is safe for concurrent use, and
// may be applied to an archive again.
type source interface {
	// touches is false for an archive that need not even be opened.
	touches(inputs.Input) bool
	apply(context.Context, *target) error
	// unused refuses what no archive so far has had a use for.
	unused() error
}

func (r Request) isPicture() bool { return r.Op == doc.OpPaint || r.Op == ImportPictures }
func (r Request) isImport() bool  { return r.Op == ImportValues || r.Op == ImportDialogue }

// goesWith reports whether one source serves both requests. Each imported file has its own.
func (r Request) goesWith(next Request) bool {
	return !r.isImport() && !next.isImport() && r.isPicture() == next.isPicture()
}

// readRequests makes a source of each run of like requests. folder is empty if one file is edited.
func (j *Job) readRequests(ctx context.Context, folder string, found []inputs.Input) error {
	var failures []error
	for rest := j.Requests; len(rest) > 0; {
		first, n := rest[0], 1
		for n < len(rest) && first.goesWith(rest[n]) {
			n++
		}
		var s source
		var err error
		switch {
		case first.isImport():
			s, err = j.readImport(ctx, first, folder, found)
		case first.isPicture():
			s, err = j.readPictures(ctx, rest[:n], folder, found)
		default:
			s, err = j.newTyped(rest[:n], folder)
		}
		j.sources, failures, rest = append(j.sources, s), append(failures, err), rest[n:]
	}
	return errors.Join(failures...)
}

// imported has the batches of one file by the path of their archive, and under "" those for any.
type imported map[string][]doc.Batch

func (j *Job) readImport(ctx context.Context, r Request, folder string, found []inputs.Input) (imported, error) {
	file, err := inputs.OpenStream(r.Text)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	batches, err := imports.Read(ctx, r.Text, file, j.Runner.Options.Limits, r.Op == ImportDialogue)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(found))
	for i, in := range found {
		paths[i] = in.Path
	}
	return imports.Bind(batches, folder, paths)
}

func (s imported) touches(in inputs.Input) bool { return len(s[in.Path])+len(s[""]) > 0 }

func (s imported) apply(ctx context.Context, t *target) error {
	var edits []doc.Edit
	var refusals []error
	take := func(found []doc.Edit, err error) { edits, refusals = append(edits, found...), append(refusals, err) }
	for _, b := range s[t.input.Path] {
		take(b.Edits(ctx, t.File))
	}
	for _, b := range s[""] {
		found, err := b.Anywhere(ctx, t.File)
		take(found, err)
		t.isAddressed = t.isAddressed || found != nil
	}
	t.isAddressed = t.isAddressed || len(s[t.input.Path]) > 0
	return imports.FirstRefusals(append(refusals, t.Apply(ctx, edits))...)
}

func (s imported) unused() error {
	var refusals []error
	for _, b := range s[""] {
		refusals = append(refusals, b.Unused())
	}
	return imports.FirstRefusals(refusals...)
}

// pictures are decoded one at a time as they are put in, so they never become a list of edits.
type pictures struct{ *textures.Import }

func (j *Job) readPictures(ctx context.Context, requests []Request, folder string, found []inputs.Input) (pictures, error) {
	sources := textures.Sources{Archives: found, Many: folder != "", Finder: j.Finder, Options: j.Runner.Options, Warn: j.warn}
	for _, r := range requests {
		if r.Op == ImportPictures {
			sources.Folders = append(sources.Folders, r.Text)
		} else {
			sources.Named = append(sources.Named, r.Text)
		}
	}
	all, err := textures.NewImport(ctx, sources)
	return pictures{all}, err
}

func (s pictures) touches(inputs.Input) bool { return true }
func (s pictures) unused() error             { return s.Unused() }

func (s pictures) apply(ctx context.Context, t *target) error {
	hasPictures, err := s.Paint(ctx, t.File, t.input)
	t.isAddressed = t.isAddressed || hasPictures
	return err
}
