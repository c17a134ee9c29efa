package pack

import (
	"context"
	"errors"
	"fmt"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/write"
)

func (j *job) openOriginal(ctx context.Context) (err error) {
	if j.input.IsFolder() {
		return fmt.Errorf("%s: cannot be the original: a folder; name the archive that it was extracted from", j.Original)
	}
	reading := j.Reading
	reading.Progress = nil // which is for the writing
	if j.original, err = j.input.Open(ctx, reading); err != nil {
		return err
	}
	switch {
	case !j.original.HasMembers():
		err = fault.WithCommand(fmt.Errorf("%s: cannot be the original: it has no members", j.Original), "edit", "changes what it holds")
	case !j.skipsUnchanged: // or else it may not have to be written at all
		err = write.Can(j.original)
	}
	if err != nil {
		j.original.Close()
	}
	return err
}

// findChanges has the draft replace the members whose files differ from them.
func (j *job) findChanges(ctx context.Context) error {
	isKept := func(m *decompress.Member) bool { return j.replacing[m] == nil && !j.draft.IsRemoved(m) }
	if damage := write.DamageTo(j.original, isKept); damage != nil {
		for _, p := range damage {
			j.Report(p)
		}
		return fault.WithOption(fmt.Errorf("%s: not written, since it would keep what is damaged; add those members to the folder", j.Output), "like", "leaves out what the folder lacks")
	}
	hasAll := len(j.replacing)+j.result.Removed == j.original.NumMembers
	same, problems, err := write.Compare(ctx, j.original, j.replacing, hasAll)
	if err != nil {
		return err
	}
	for _, p := range problems {
		// A disk that fails says nothing of the archive.
		if !p.Warning && !errors.Is(p.Err, decompress.ErrCorrupt) && !errors.Is(p.Err, decompress.ErrUnsupported) && !errors.Is(p.Err, decompress.ErrLimit) {
			return p.Err
		}
	}
	if j.original.IsPackage() {
		if err := j.addMovedExports(ctx, same); err != nil {
			return err
		}
	}
	j.result.Changed = len(j.replacing) - len(same)
	if hasAll && problems.Err() != nil {
		same = failingTheirCRCs(same, problems)
	}
	if !hasAll {
		problems = append(problems, j.original.Problems()...)
	}
	for _, p := range problems {
		p.Warning = true
		j.Report(p)
	}
	for m, content := range j.replacing {
		if !same[m] {
			j.draft.Replace(m, content)
		}
	}
	return nil
}

// failingTheirCRCs picks what is still kept of an original that is so damaged that
// it is built anew from the files: the members that a new CRC would make look sound.
func failingTheirCRCs(same map[*decompress.Member]bool, problems decompress.Report) map[*decompress.Member]bool {
	kept := map[*decompress.Member]bool{}
	for _, p := range problems {
		for _, m := range p.Members {
			if p.Warning && same[m] {
				kept[m] = true
			}
		}
	}
	return kept
}
