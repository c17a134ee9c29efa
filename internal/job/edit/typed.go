package edit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/imports"
	"example.com/kdump/internal/files/inputs"
)

// typed is requests that each make one edit. In a folder, each goes to every archive that has its member.
type typed struct {
	job      *Job
	folder   string
	requests []typedRequest
}

type typedRequest struct {
	Request
	// seed is drawn once, so that an archive comes out as it did when it was tried.
	seed   uint64
	isUsed *atomic.Bool
}

// Check refuses a request that could be right for no file.
func (r Request) Check() error {
	form := map[doc.Op]string{doc.OpSet: "ADDRESS=VALUE", doc.OpReplace: "MEMBER=FILE", doc.OpNew: "OBJECT=CLASS"}[r.Op]
	switch {
	case form != "" && !strings.Contains(r.Text, "="):
		return fmt.Errorf("expected %s", form)
	case r.Text == "":
		return errors.New("is empty")
	}
	return nil
}

func (j *Job) newTyped(requests []Request, folder string) (*typed, error) {
	s := &typed{job: j, folder: folder}
	for _, r := range requests {
		address, _, _ := doc.ParseAssignment(r.Text, true)
		_, notNumber := strconv.Atoi(address.Member)
		switch {
		case folder == "":
		case r.Op == doc.OpNew || r.From != "":
			return nil, fmt.Errorf("%s: it is not clear which archive is to get %s; edit one file and not a folder", folder, address)
		case notNumber == nil && (address.Path != "" || r.Op == doc.OpRemove):
			return nil, fmt.Errorf("export %s is another in each package; give its path, or edit one file and not a folder", address.Member)
		}
		s.requests = append(s.requests, typedRequest{r, rand.Uint64(), new(atomic.Bool)})
	}
	return s, nil
}

func (s *typed) touches(inputs.Input) bool { return true }

func (s *typed) apply(ctx context.Context, t *target) error {
	var edits []doc.Edit
	var refusals []error
	flush := func() { refusals, edits = append(refusals, t.Apply(ctx, edits)), nil }
	for _, r := range s.requests {
		e, err := s.editOf(ctx, r, t)
		if err == nil && s.folder != "" && !has(ctx, t.File, e) {
			continue
		}
		r.isUsed.Store(true)
		t.isAddressed = true
		if refusals = append(refusals, err); err == nil {
			edits = append(edits, e)
		}
		if e.Op == doc.OpCopy && s.folder != "" { // the next may name the copy
			flush()
		}
	}
	flush()
	return inFile(imports.FirstRefusals(refusals...), t.input.Path)
}

// has reports whether a file of a folder is one that an edit is for.
func has(ctx context.Context, f *doc.File, e doc.Edit) bool {
	part, err := f.FindPart(e.Member)
	if f.Original.HasMembers() {
		return e.Member != "" && !errors.Is(err, fs.ErrNotExist)
	}
	if err != nil || e.Member != "" {
		return err == nil
	}
	d, _ := part.Open(ctx)
	return e.Path != "" && d.Get(e.Path) != nil
}

// inFile names the file before each refusal.
func inFile(err error, path string) error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return err
	}
	var all []error
	for _, err := range joined.Unwrap() {
		if _, isRefusal := errors.AsType[*doc.Refusal](err); isRefusal && !strings.Contains(err.Error(), path+": ") {
			err = fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, err)
	}
	return errors.Join(all...)
}

func (s *typed) editOf(ctx context.Context, r typedRequest, t *target) (e doc.Edit, err error) {
	e = doc.Edit{Op: r.Op, Seed: r.seed}
	addressed := t.File
	if r.From != "" {
		if addressed, err = t.donor(ctx, s.job, r.From); err != nil {
			return e, err
		}
		e.From.File = addressed
	}
	switch r.Op {
	case doc.OpRemove:
		e.Member = r.Text
	case doc.OpReplace:
		e.Member, e.Origin.File = splitAtFile(r.Text)
		if s.folder == "" || has(ctx, t.File, e) {
			e.Content, err = t.open(e.Origin.File)
		}
	default:
		var hasValue bool
		e.Address, e.Value, hasValue = addressed.ParseShown(ctx, r.Text)
		if hasValue && r.Op == doc.OpUnset {
			err = e.Refusef("is to be removed, and so takes no value")
		} else if e.Path == "" && (r.Op == doc.OpSet || r.Op == doc.OpUnset) && s.folder == "" {
			err = e.Refusef("names no value; an address is MEMBER:PATH")
		}
	}
	return e, err
}

// splitAtFile splits MEMBER=FILE, of which either may have a "=" in it.
func splitAtFile(text string) (member, file string) {
	for i := range text {
		if _, err := os.Stat(text[i+1:]); text[i] == '=' && err == nil {
			return text[:i], text[i+1:]
		}
	}
	member, file, _ = strings.Cut(text, "=")
	return member, file
}

// open returns the content of a file, which stays open until the target is closed.
func (t *target) open(path string) (*io.SectionReader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t.Original.CloseWith(file)
	return io.NewSectionReader(file, 0, info.Size()), nil
}

// donor returns a file to copy from, which stays open until the target is closed.
func (t *target) donor(ctx context.Context, j *Job, path string) (*doc.File, error) {
	if t.donors[path] == nil {
		options := j.Runner.Options
		options.Progress = nil
		archive, err := inputs.Named(path).Open(ctx, options)
		if err != nil {
			return nil, err
		}
		t.Original.CloseWith(archive)
		t.donors[path] = j.Open(archive, t.Warnings)
	}
	return t.donors[path], nil
}

func (s *typed) unused() error {
	var refusals []error
	for _, r := range s.requests {
		if address, _, _ := doc.ParseAssignment(r.Text, true); !r.isUsed.Load() {
			refusals = append(refusals, fmt.Errorf("%s: no file has %q", s.folder, address.Member))
		}
	}
	return errors.Join(refusals...)
}
