package textures

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
)

// An edit is a picture that differs from a texture of its name. It is meant for that texture's copies too.
type edit struct {
	file     *pictureFile
	identity texture.Identity
	input    string // the path of the one that has the texture
	index    int    // of its member
	isOwn    bool   // the picture lies in that input's subfolder
}

// compare finds the edits, before any input is changed: a texture's copies may lie in earlier inputs than its picture's.
func (im *Import) compare() {
	wanted := slices.DeleteFunc(slices.Clone(im.Archives), func(in inputs.Input) bool {
		return im.shelves[anyInput] == nil && im.shelves[in.Path] == nil || im.isPicture(in)
	})
	var all []edit
	isRead := map[string]bool{}
	runner.Runner{Options: im.Options}.Each(im.ctx, wanted, func(task *runner.Task) error {
		edits, err := im.compareIn(task)
		task.Then(func() {
			isRead[task.Path] = err == nil
			all, im.faults[task.Path] = append(all, edits...), fault.InFile(err, task.Path)
			if task.IsOnDisk() {
				return
			}
			if err != nil {
				im.warn(im.faults[task.Path])
			}
			for _, e := range edits {
				if e.isOwn {
					im.warn(fmt.Errorf("%s: replaces only the copies of its texture, since %s cannot be written", e.file.Name, task.Path))
				}
			}
		})
		return nil
	})
	// An input that cannot be read fails by itself, and its pictures need not stop the others.
	for _, in := range wanted {
		for _, files := range im.shelves[in.Path] {
			for _, file := range files {
				file.matched.CompareAndSwap(false, !isRead[in.Path])
			}
		}
	}
	for _, e := range all {
		if e.file.unchanged.Load() {
			err := fmt.Errorf("%s: is unchanged, so it does not replace another texture of its name in %s", e.file.Name, e.input)
			im.warn(fault.WithOption(err, "texture", "would"))
			continue
		}
		im.edits[e.identity], im.edited[e.identity.Name] = append(im.edits[e.identity], e), true
	}
}

// isPicture tells a DDS in a folder of pictures, which the walk of a folder around that has taken for a loose texture.
func (im *Import) isPicture(in inputs.Input) bool {
	return in.Format == decompress.FormatLoose && slices.ContainsFunc(im.Folders, func(folder string) bool {
		return ospath.IsWithin(in.Path, folder) && !ospath.IsWithin(filepath.Join(folder, in.Relative), in.Path)
	})
}

func (im *Import) compareIn(task *runner.Task) (edits []edit, err error) {
	own := im.shelves[task.Path]
	a, err := task.Open()
	if err != nil {
		return nil, err
	}
	defer a.Close()
	all := texturesOf(kinds.Open(a, doc.Options{}))
	stems := fileStems(all)
	filesOf := func(m *decompress.Member) []*pictureFile {
		stem := membername.Fold(stems[m])
		return slices.Concat(own[stem], im.shelves[anyInput][stem])
	}
	members := slices.DeleteFunc(all, func(m *decompress.Member) bool { return len(filesOf(m)) == 0 })
	options := texture.Options{Game: im.Finder.Around(task.Path)}
	var failed error // the first, after which the other pictures still count as matched
	err = texture.Each(task.Context, a, members, options, func(t *texture.Texture) error {
		for _, file := range filesOf(t.Member) {
			if file.part > 0 && file.part >= t.Full.Layers*t.Full.Depth {
				continue
			}
			file.matched.Store(true)
			switch same, err := t.Matches(task.Context, file.Picture, file.part); {
			case err != nil:
				failed = cmp.Or(failed, err)
			case same:
				file.unchanged.Store(true)
			default:
				isOwn := slices.Contains(own[membername.Fold(stems[t.Member])], file)
				edits = append(edits, edit{file, t.Identity(), task.Path, t.Index, isOwn})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return edits, failed
}

// stepsFor returns the replacements that the edits call for among an input's textures.
func (im *Import) stepsFor(ctx context.Context, f *doc.File, members []*decompress.Member, input string) (steps []step, err error) {
	members = slices.DeleteFunc(members, func(m *decompress.Member) bool { return !im.edited[texture.CopyName(m)] || f.IsAdded(m) })
	if len(members) == 0 {
		return nil, nil
	}
	err = texture.Each(ctx, f.Original, members, texture.Options{Game: f.Game}, func(t *texture.Texture) error {
		files, err := chooseFiles(t, input, im.edits[t.Identity()])
		for _, file := range files {
			steps = append(steps, step{t.Member, file.part, file.Picture})
		}
		return err
	})
	return steps, err
}

// chooseFiles returns the changed pictures of a texture itself or, without any, those of its copies.
func chooseFiles(t *texture.Texture, input string, edits []edit) (files []*pictureFile, err error) {
	own := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.input != input || e.index != t.Index })
	if len(own) > 0 || !t.HasPixels() {
		edits = own
	}
	for _, e := range edits {
		overlaps := func(other *pictureFile) bool {
			return other.part == e.file.part || !other.IsPNG() || !e.file.IsPNG()
		}
		if i := slices.IndexFunc(files, overlaps); i < 0 {
			files = append(files, e.file)
		} else if !files[i].Equal(e.file.Picture) {
			return nil, fmt.Errorf("both %s and %s differ from %s; remove the one that is not meant", files[i].Name, e.file.Name, t.Name)
		}
	}
	return files, nil
}
