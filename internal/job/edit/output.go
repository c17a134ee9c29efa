package edit

import (
	"context"
	"fmt"
	"io/fs"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/write"
)

// begin prepares the output: a mod, a folder or, if both stay nil, a file.
func (j *Job) begin(ctx context.Context, isFolder bool) error {
	if !j.AsMod {
		if isFolder {
			j.folder = &write.Folder{Dir: j.Output, Force: j.Force, Anyway: j.Anyway, Warn: j.warn}
		}
		return nil
	}
	game, err := asmod.FindGame(ctx, j.Input, j.Finder.Folders(), j.Runner.Options)
	if err == nil {
		j.mod, err = asmod.Open(ctx, j.Output, asmod.Options{Reading: j.Runner.Options, Game: game, Anyway: j.Anyway, Warn: j.warn})
	}
	return err
}

// open opens an input with the changes that the mod, if the output is one, has made to it so far.
func (j *Job) open(ctx context.Context, in inputs.Input, options decompress.Options) (*decompress.Archive, fs.FileInfo, error) {
	if j.mod != nil {
		return j.mod.Open(ctx, in, options)
	}
	archive, err := in.Open(ctx, options)
	return archive, in.Info, err
}

// save writes a target. output is its path, unless the run has a folder or a mod.
func (j *Job) save(ctx context.Context, t *target, output string) (Result, error) {
	changes, err := t.Changes(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Input: t.input.Path, Output: output, Members: t.Changed(), Changes: changes, Notes: t.notes}
	options := write.Options{Force: j.Force, Read: t.read, Warn: t.Warnings}
	release := func(path string) { // Windows replaces no open file
		t.Original.Close()
		j.Finder.Release(path)
	}
	var staged *write.Staged
	switch {
	case j.mod != nil:
		if result.Result, err = j.mod.Save(ctx, t.Draft, t.input.Path, options, release); len(result.Files) > 0 {
			result.Output = result.Files[0]
		} else {
			result.Output = j.Output
		}
		return result, err
	case j.folder != nil:
		result.Output, _ = j.folder.Path(t.input.Relative) // Stage reports that
		staged, err = j.folder.Stage(ctx, t.Draft, t.input.Relative, options)
	default:
		staged, err = write.Stage(ctx, t.Draft, output, options)
	}
	if err != nil {
		return result, err
	}
	defer staged.Discard()
	release(result.Output)
	result.Result, err = staged.Commit(ctx)
	return result, err
}

// finish ends a run that has written something.
func (j *Job) finish(ctx context.Context) error {
	if j.mod != nil {
		summary, err := j.mod.Finish(ctx)
		if err == nil {
			j.Mod = &summary
		}
		return err
	}
	root := mods.RootAround(j.Input)
	isInGame := root != "" && ospath.IsWithin(j.Output, root)
	switch {
	case root == "" || mods.IsAmongSonicMods(root, j.Input) || j.folder == nil && isInGame:
	case ospath.Absolute(j.Output) == ospath.Absolute(j.Input):
		j.warn(fault.WithOption(fmt.Errorf("%s: the game's own files were changed", j.Output), "as-mod", "writes a mod instead"))
	default:
		j.warn(fault.WithOption(fmt.Errorf("%s: is no mod that a mod manager would install", j.Output), "as-mod", "writes one"))
	}
	return nil
}
