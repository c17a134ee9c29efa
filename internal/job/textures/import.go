package textures

import (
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
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/game"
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
	if member == "" || path == "" {
		return fmt.Errorf("--texture needs MEMBER=IMAGE, and not %q", argument)
	}
	if _, err := strconv.Atoi(member); err == nil && im.Many {
		return fmt.Errorf("--texture %s: an index means another export in each package; give the object path", argument)
	}
	picture, err := readPicture(path, im.Options.Limits.Tables)
	im.named = append(im.named, &namedPicture{member: member, picture: picture})
	return err
}

// splitNamed cuts at the first "=" that a file's path follows, since either side may have one.
func splitNamed(argument string) (member, path string) {
	for i, r := range argument {
		if r != '=' {
			continue
		}
		if _, err := os.Stat(argument[i+1:]); err == nil {
			return argument[:i], argument[i+1:]
		}
	}
	member, path, _ = strings.Cut(argument, "=")
	return member, path
}

// Apply makes the changes to one input's draft. It may be called for several at once, and again.
func (im *Import) Apply(ctx context.Context, d *draft.Draft, in inputs.Input) (changes []texture.Change, err error) {
	if err := im.faults[in.Path]; err != nil {
		return nil, err
	}
	a, options := d.Original, texture.Options{Game: im.Finder.Around(in.Path)}
	all := texture.Members(a)
	named, err := im.namedIn(a, all)
	if err != nil {
		return nil, err
	}
	// A texture that is named takes no picture from a folder.
	rest := slices.DeleteFunc(all, func(m *decompress.Member) bool {
		return slices.ContainsFunc(named, func(s step) bool { return s.member == m })
	})
	steps, err := im.stepsFor(ctx, a, rest, in.Path)
	if err != nil {
		return nil, fault.InFile(err, in.Path)
	}
	for _, s := range slices.Concat(named, steps) {
		change, err := texture.ReplacePart(ctx, d, s.member, s.part, s.picture, options)
		if err != nil {
			return nil, fault.InFile(err, in.Path)
		}
		if change == nil {
			continue
		}
		if s.missingCache != "" && change.New.Width == change.Old.Width {
			change.Notes = append(change.Notes, fmt.Sprintf("%s: %s counts as changed, since %s was not found to compare it with; --game names its folder",
				s.member.Name, s.picture.Name, s.missingCache))
		}
		changes = append(changes, *change)
	}
	return changes, nil
}

// A step is one replacement.
type step struct {
	member  *decompress.Member
	part    int
	picture *texture.Picture
	// missingCache kept a picture in a folder from being compared with the whole texture.
	missingCache string
}

func (im *Import) namedIn(a *decompress.Archive, all []*decompress.Member) (steps []step, err error) {
	if len(im.named) == 0 {
		return nil, nil
	}
	stems := fileStems(all)
	for _, n := range im.named {
		m, err := find(a, stems, n.member)
		if im.Many && isAbsent(err) {
			continue
		}
		n.used.Store(true)
		if err != nil {
			return nil, err
		}
		if _, isTexture := stems[m]; !isTexture && !texture.IsDDS(m) {
			return nil, fmt.Errorf("%s: %s is not a texture; kdump pack --update replaces any member", a.Options().Name, m.Name)
		}
		for _, earlier := range steps {
			if earlier.member == m && !earlier.picture.Equal(n.picture) {
				return nil, fmt.Errorf("%s: %s is given both %s and %s", a.Options().Name, m.Name, earlier.picture.Name, n.picture.Name)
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
			errs = append(errs, fmt.Errorf("%s: no texture is named %q; kdump ls lists the members", n.picture.Name, n.member))
		}
	}
	var unmatched []string
	for _, file := range im.files {
		if !file.matched {
			unmatched = append(unmatched, file.path)
		}
	}
	if len(unmatched) > 0 {
		errs = append(errs, fmt.Errorf("no texture has the name of %s: %s; name and place them as kdump texture does",
			plural.Count(len(unmatched), "picture"), plural.Some(unmatched)))
	}
	return errors.Join(errs...)
}
