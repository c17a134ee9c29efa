package pack

import (
	"cmp"
	"context"

	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

// OpenMod makes the folder Output a mod, which the caller finishes once all is packed.
func (o *Options) OpenMod(ctx context.Context) error {
	game, err := asmod.FindGame(ctx, cmp.Or(o.Original, o.Dir+".pac"), nil, o.Reading)
	if err == nil {
		o.Mod, err = asmod.Open(ctx, o.Output, asmod.Options{Force: o.Force, Reading: o.Reading, Game: game, Anyway: o.Anyway, Warn: func(err error) { o.warn("%w", err) }})
	}
	return err
}

// startFromMod notes which of the game's files the archive is. An update goes on from the mod's copy.
func (j *job) startFromMod(ctx context.Context) error {
	if j.original == nil {
		j.file = asmod.File{Path: ospath.Absolute(j.Dir) + ".pac"}
		return nil
	}
	j.file = asmod.FileOf(j.Original, j.original)
	own := j.Mod.Copy(j.file)
	if own == "" || !j.Update {
		return nil
	}
	first := j.original
	j.Original, j.input = own, inputs.Named(own)
	err := j.openOriginal(ctx)
	if err != nil {
		j.original = first
	} else {
		first.Close()
	}
	return err
}

// placeInMod gives the archive its place.
func (j *job) placeInMod() error {
	if _, err := j.Mod.Choose([]asmod.File{j.file}); err != nil {
		return err
	}
	name, err := j.Mod.Place(j.file)
	if err != nil {
		return err
	}
	j.stage = func(ctx context.Context, d *draft.Draft, o write.Options) (*write.Staged, error) {
		return j.Mod.Folder.Stage(ctx, d, name, o)
	}
	j.Output, err = j.Mod.Folder.Path(name)
	return err
}

// withdraw removes the earlier output of an archive that no longer differs from its original.
func (t *Tree) withdraw(ctx context.Context, j *job, in inputs.Input) (removed string, _ error) {
	mayRemove := func(path string) error { return j.mayReplace(path, false) }
	switch {
	case j.Mod == nil:
		return t.out.WithdrawIf(ctx, in.Relative, in.Path, mayRemove)
	case j.Update: // it was compared with the mod's own copy
		return "", nil
	}
	return j.Mod.Withdraw(ctx, j.file, mayRemove)
}
