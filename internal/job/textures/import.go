package textures

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/imports"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/write/draft"
)

// Sources are the pictures to import, and the inputs that they are for.
type Sources struct {
	// Named are arguments of the form MEMBER=IMAGE.
	Named []string
	// Folders are laid out as an Export of the same inputs writes them, or of one of them.
	Folders []string
	// Archives are all the inputs, with those inside an SFAR. Many is as for NewExport.
	Archives []inputs.Input
	Many     bool
	Finder   *game.Finder
	Options  decompress.Options
	// Warn is told, during NewImport, of what it passes over.
	Warn func(error)
}

// An Import replaces textures by pictures, in any number of archives.
type Import struct {
	Sources
	ctx   context.Context
	named []*namedPicture

	encodings spill

	files   []*pictureFile
	shelves map[string]shelf // by the path of their input, or anyInput
	// What comparing the pictures with the textures has found.
	edits  map[texture.Identity][]edit
	edited map[string]bool  // the names in those identities
	faults map[string]error // by the path of their input
}

type namedPicture struct {
	member  string
	picture *texture.Picture
	used    atomic.Bool
}

// NewImport reads the named pictures, and finds out which of those in the folders were changed.
func NewImport(ctx context.Context, sources Sources) (*Import, error) {
	sources.Options.Limits, sources.Options.Progress = sources.Options.Limits.WithDefaults(), nil
	im := &Import{
		Sources: sources, ctx: ctx, shelves: map[string]shelf{},
		edits: map[texture.Identity][]edit{}, edited: map[string]bool{}, faults: map[string]error{},
	}
	for _, argument := range sources.Named {
		if err := im.addNamed(argument); err != nil {
			return nil, err
		}
	}
	for _, folder := range sources.Folders {
		if err := im.listFolder(folder); err != nil {
			return nil, err
		}
	}
	im.compare()
	return im, ctx.Err()
}

func (im *Import) warn(err error) {
	if im.Warn != nil {
		im.Warn(err)
	}
}

func (im *Import) addNamed(argument string) error {
	member, path := splitNamed(argument)
	if path == "" || member == "" && im.Many {
		return fmt.Errorf("%q is not of the form MEMBER=IMAGE", argument)
	}
	if _, err := strconv.Atoi(member); err == nil && im.Many {
		return fmt.Errorf("%s: an index means another export in each package; give the object path", argument)
	}
	picture := im.pictureAt(path)
	if info, err := os.Stat(path); err != nil || !ospath.IsFile(info.Mode()) {
		data, err := readFile(path, im.Options.Limits.Tables) // a pipe gives its bytes only once
		if err != nil {
			return err
		}
		picture = texture.NewPicture(path, data)
	}
	im.named = append(im.named, &namedPicture{member: member, picture: picture})
	return nil
}

// splitNamed cuts at the first "=" that a file's path follows, since either side may have one.
// A path alone is for a loose texture.
func splitNamed(argument string) (member, path string) {
	for i, r := range argument {
		if r != '=' {
			continue
		}
		if _, err := os.Stat(argument[i+1:]); err == nil {
			return argument[:i], argument[i+1:]
		}
	}
	if member, path, found := strings.Cut(argument, "="); found {
		return member, path
	}
	return "", argument
}

// Paint makes the changes to one input. It may be called for several at once, and again.
func (im *Import) Paint(ctx context.Context, f *doc.File, in inputs.Input) (hasPictures bool, _ error) {
	steps, err := im.stepsIn(ctx, f, in)
	if err != nil {
		return false, err
	}
	var refusals []error
	var members spill
	for _, s := range steps {
		err := texture.Replace(ctx, partOf(f, s.member), s.part, s.picture)
		if content, isInMemory := f.Replacement(s.member).(*bytes.Reader); isInMemory && err == nil {
			var moved draft.Content
			if moved, err = members.move(content); err == nil {
				f.Replace(s.member, moved)
			}
		}
		if ctx.Err() != nil {
			return true, ctx.Err()
		} else if err != nil {
			refusals = append(refusals, fault.InFile(err, in.Path))
		}
	}
	return len(steps) > 0, imports.FirstRefusals(refusals...)
}

// stepsIn returns the pictures for an input's textures. A texture that is named takes none from a folder.
func (im *Import) stepsIn(ctx context.Context, f *doc.File, in inputs.Input) ([]step, error) {
	if err := im.faults[in.Path]; err != nil || im.isPicture(in) {
		return nil, err
	}
	all := texturesOf(f)
	named, err := im.namedIn(f, all)
	if err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(all, func(m *decompress.Member) bool {
		return slices.ContainsFunc(named, func(s step) bool { return s.member == m })
	})
	steps, err := im.stepsFor(ctx, f, rest, in.Path)
	return slices.Concat(named, steps), fault.InFile(err, in.Path)
}

// A step is one replacement.
type step struct {
	member  *decompress.Member
	part    int
	picture *texture.Picture
}

func (im *Import) namedIn(f *doc.File, all []*decompress.Member) (steps []step, err error) {
	if len(im.named) == 0 {
		return nil, nil
	}
	stems := fileStems(all)
	for _, n := range im.named {
		m, err := find(f, stems, n.member)
		if im.Many && isAbsent(err) {
			continue
		}
		n.used.Store(true)
		if err != nil {
			return nil, err
		}
		if _, isTexture := stems[m]; !isTexture && !texture.IsDDS(f.Part(m)) {
			return nil, fault.WithOption(fmt.Errorf("%s: %s is not a texture", f.Path(), m.Name), "replace MEMBER=FILE", "replaces any member")
		}
		for _, earlier := range steps {
			if earlier.member == m && !earlier.picture.Equal(n.picture) {
				return nil, fmt.Errorf("%s: %s is given both %s and %s", f.Path(), m.Name, earlier.picture.Name, n.picture.Name)
			}
		}
		steps = append(steps, step{member: m, part: texture.Whole, picture: n.picture})
	}
	return steps, nil
}

// Unused is an error if a picture matches no texture. Call it after the last Apply.
func (im *Import) Unused() error {
	var errs []error
	for _, n := range im.named {
		if !n.used.Load() {
			errs = append(errs, fault.WithCommand(fmt.Errorf("%s: no texture is named %q", n.picture.Name, n.member), "ls", "lists the members"))
		}
	}
	var unmatched []string
	for _, file := range im.files {
		if !file.matched.Load() {
			unmatched = append(unmatched, file.Name)
		}
	}
	if len(unmatched) > 0 {
		err := fmt.Errorf("no texture has the name of %s: %s", plural.Count(len(unmatched), "picture"), plural.Some(unmatched))
		errs = append(errs, fault.WithCommand(err, "texture", "shows how to name and place them"))
	}
	return errors.Join(errs...)
}
