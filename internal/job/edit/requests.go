package edit

import (
	"context"
	"errors"
	"fmt"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/textures"
)

// Requests are the changes that the user asks for. They are made in the order of the fields.
type Requests struct {
	// PropsFiles are paths of JSON Lines from props.
	PropsFiles []string
	Settings   []Setting
	// TextFiles are paths of CSV, JSON Lines or XML.
	TextFiles []string
	// Textures are "MEMBER=IMAGE", and TextureFolders are laid out as texture writes them.
	Textures, TextureFolders []string
}

// A source is one kind of request, read and ready. It is safe for concurrent use,
// and may be applied to an archive again.
type source interface {
	// touches is false for an archive that need not even be opened.
	touches(inputs.Input) bool
	apply(context.Context, *target) error
	// unused refuses what no archive so far has had a use for.
	unused() error
}

// readRequests makes the sources. folder is empty if one file is edited.
func (j *Job) readRequests(ctx context.Context, folder string, found []inputs.Input) error {
	paths := make([]string, len(found))
	for i, in := range found {
		paths[i] = in.Path
	}
	var failures []error
	add := func(s source, err error) { j.sources, failures = append(j.sources, s), append(failures, err) }
	for _, name := range j.PropsFiles {
		add(readPropsFile(name, folder, paths, j.Runner.Options.Limits))
	}
	if len(j.Settings) > 0 {
		add(newSettings(j.Settings, folder))
	}
	for _, name := range j.TextFiles {
		texts, err := text.LoadImport(ctx, name)
		if err == nil {
			err = texts.Bind(folder, paths)
		}
		add(textSource{texts}, err)
	}
	if len(j.Textures)+len(j.TextureFolders) > 0 {
		pictures, err := textures.NewImport(ctx, textures.Sources{
			Named: j.Textures, Folders: j.TextureFolders, Archives: found, Many: folder != "",
			Finder: j.Finder, Options: j.Runner.Options, Warn: j.warn,
		})
		add(textureSource{pictures}, err)
	}
	return errors.Join(failures...)
}

type textSource struct{ texts *text.Import }

func (s textSource) touches(in inputs.Input) bool { return s.texts.Touches(in.Path) }
func (s textSource) unused() error                { return s.texts.Unmatched() }

func (s textSource) apply(ctx context.Context, t *target) error {
	changes, err := s.texts.Apply(ctx, t.draft, t.Path)
	for _, c := range changes {
		change := Change{Member: nameOf(c.Member), Where: c.Key, IsText: true}
		if c.Kind != text.Added {
			change.Old = &c.Old
		}
		if c.Kind != text.Removed {
			change.New = &c.New
		}
		t.changes = append(t.changes, change)
	}
	return err
}

type textureSource struct{ pictures *textures.Import }

func (s textureSource) touches(inputs.Input) bool { return true }
func (s textureSource) unused() error             { return s.pictures.Unused() }

func (s textureSource) apply(ctx context.Context, t *target) error {
	changes, err := s.pictures.Apply(ctx, t.draft, t.Input)
	for _, c := range changes {
		change := Change{Member: c.Member.Name, New: new(describe(c.New, c.NewFormat) + ", from " + c.Picture)}
		if c.OldFormat != "" {
			change.Old = new(describe(c.Old, c.OldFormat))
		}
		t.changes = append(t.changes, change)
		for _, note := range c.Notes {
			t.warn(errors.New(note))
		}
	}
	return err
}

func describe(s texture.Shape, format string) string {
	return fmt.Sprintf("%dx%d %s, %s", s.Width, s.Height, format, plural.Count(s.Mips, "mip"))
}

func nameOf(m *decompress.Member) string {
	if m == nil {
		return ""
	}
	return m.Name
}
