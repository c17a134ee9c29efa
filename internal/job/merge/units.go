package merge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/format/toc"
	"example.com/kdump/internal/write"
)

// A plan is what a run is to merge, and where that goes.
type plan struct {
	units []*unit
	// folder is nil if files were named.
	folder *write.Folder
	// leftOver are the names of the files in folder that an earlier run may have written, and this one does not.
	leftOver []string
	// isOfMods is set if the output is a further mod. That is further, unless the run is dry.
	isOfMods bool
	further  *further
}

// A unit is one of the game's files, with its versions.
type unit struct {
	// name is what conflicts call it, and empty if files were named. label is for messages.
	name, label string
	// outputs are names within the plan's folder, or else paths.
	outputs []string
	// base is nil for a file that the game lacks.
	base *mods.Entry
	mods []modFile
	// loaded is the mod whose copy wins without the merge, or "".
	loaded string
	// isUnpacked is set if the output is a folder of members.
	isUnpacked bool
}

func (u *unit) size() (total int64) {
	for _, f := range u.mods {
		if f.File != nil {
			total += f.File.Size
		}
	}
	return total
}

// isCrowded reports whether so many mods have the file that the tables of their copies take much memory.
func (u *unit) isCrowded() bool { return len(u.mods) > 16 }

func (u *unit) isTOC() bool { return strings.EqualFold(path.Base(u.name), toc.Name) }

// A modFile is a file, with the argument that names it or its folder.
type modFile struct {
	mod string
	*mods.Entry
}

func (j *Job) makePlan(ctx context.Context) (*plan, error) {
	var named []inputs.Input
	var errs []error
	for _, argument := range append([]string{j.Base}, j.Mods...) {
		recovered, err := safe.Recover(ctx, argument)
		if recovered {
			j.warn("%s: %w", argument, safe.ErrRecovered)
		}
		named = append(named, inputs.Named(argument))
		errs = append(errs, err, named[len(named)-1].Err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	for _, in := range named {
		if in.IsFolder() != named[0].IsFolder() {
			err := fmt.Errorf("of %s and %s, only one is a folder; merge takes files, or a game's folder and those of mods", j.Base, in.Path)
			return nil, fault.WithCommand(err, "pack", "makes an archive of extracted members")
		}
	}
	if named[0].IsFolder() {
		return j.planFolders(ctx)
	}
	u, err := j.unitOfFiles(ctx, named)
	return &plan{units: []*unit{u}}, err
}

func (j *Job) unitOfFiles(ctx context.Context, named []inputs.Input) (*unit, error) {
	if len(named) < 2 {
		return nil, fmt.Errorf("%s: is a file, and no mod of it is named", j.Base)
	}
	u := &unit{label: j.Base}
	for i, in := range named {
		entry, err := mods.Named(ctx, in, j.Runner.Options)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			u.base = entry
		} else {
			u.mods = append(u.mods, modFile{in.Path, entry})
		}
	}
	var err error
	if u.isUnpacked, err = j.needsUnpacking(ctx, u.base); err != nil || j.DryRun {
		return u, err
	}
	output := j.Output
	// A folder is the place of a file with the base's name, as for cp.
	if info, err := os.Stat(output); !u.isUnpacked && (err == nil && info.IsDir() || os.IsPathSeparator(output[len(output)-1])) {
		output = filepath.Join(j.Output, u.base.Name)
		if j.Base == inputs.Stdin {
			output = filepath.Join(j.Output, u.mods[0].Name)
		}
	}
	u.outputs, u.label = []string{output}, output
	return u, nil
}

// pathOf returns where one of a unit's outputs goes.
func (p *plan) pathOf(output string) (string, error) {
	if p.folder == nil {
		return output, nil
	}
	return p.folder.Path(output)
}

// checkOutputs refuses, before anything is written, what the run may not replace.
// It reports whether the run replaces any file.
func (j *Job) checkOutputs(p *plan) (replaces bool, _ error) {
	var names, taken []string
	for _, u := range p.units {
		for _, output := range u.outputs {
			names = append(names, output)
			path, _ := p.pathOf(output) // Check reports that
			if info, err := os.Stat(path); err == nil && !u.isUnpacked && (info.IsDir() || info.Size() > 0) {
				if replaces = true; !p.further.wrote(output) {
					taken = append(taken, path)
				}
			}
		}
	}
	taken = append(taken, p.further.changedLeftOvers(names)...)
	if len(taken) > 0 && !j.Force {
		return false, fmt.Errorf("%s: %w", plural.Some(taken), safe.ErrExists)
	}
	if p.folder == nil {
		return replaces, nil
	}
	return replaces, p.folder.Check(names, p.leftOver)
}
