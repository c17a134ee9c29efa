package rfl

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/content/templates"
)

// manyPointers is how many, all in their places, prove a struct even against odd content.
const manyPointers = 8

// A trial is a struct that was tested against the member.
type trial struct {
	layout *templates.Type
	from   *templates.Template
	structs.Fit
}

// choose finds the member's struct by testing, since nothing in it names one.
// Where none is chosen, the member is still read, by offset.
func (p *parameters) choose() error {
	file := p.part.File
	var named []trial
	if file.Struct != "" {
		var err error
		if named, err = p.tryAll(-1, file.Struct); err != nil {
			return err
		}
		if len(named) == 0 {
			return fault.WithOption(fmt.Errorf("no template has a struct named %s", file.Struct), "types PATH", "names templates")
		}
		if fitting := best(named); len(fitting) > 0 {
			p.adopt(fitting[0])
			return nil
		}
		if p.part.IsLoose() { // in an archive, the name may be meant for another member
			return named[0].refusal()
		}
	}
	trials, err := p.tryAll(len(p.block.Data), "")
	if err != nil {
		return err
	}
	fitting := best(trials)
	if len(fitting) == 1 {
		p.adopt(fitting[0])
		if named != nil {
			p.overruled = fmt.Errorf("%w; it is read as %s", named[0].refusal(), p.layout.Name)
			structs.WarnOnce(p.part, p.overruled)
		}
		return nil
	}
	p.unnamed = p.whyUnnamed(named, trials, fitting)
	if len(trials) > 0 || !structs.Library(file).IsEmpty() {
		structs.WarnOnce(p.part, p.unnamed)
	}
	return nil
}

func (p *parameters) adopt(t trial) {
	p.layout, p.template = t.layout, t.from.Path
	p.block.Adopt(t.layout)
	if t.Doubt != nil {
		structs.WarnOnce(p.part, fmt.Errorf("is read as %s, though %w; it was changed in a hex editor, or the template leaves fields out", t.layout.Name, t.Doubt))
	}
}

func (p *parameters) whyUnnamed(named, trials, fitting []trial) error {
	const so = "so its values go by offset"
	switch {
	case named != nil:
		return fmt.Errorf("%w, %s", named[0].refusal(), so)
	case len(fitting) > 1:
		names := make([]string, len(fitting))
		for i, t := range fitting {
			names[i] = t.layout.Name
		}
		return fault.WithOption(fmt.Errorf("%d structs fit, %s: %.2000s", len(names), so, strings.Join(names, ", ")), "struct NAME", "chooses one")
	case len(trials) == 0 && structs.Library(p.part.File).IsEmpty():
		return fault.WithOption(errors.New("its values have no names without a template, and go by offset"), "types PATH", "names templates")
	}
	if len(trials) == 0 { // those that are far off were not even read
		trials, _ = p.tryAll(-1, "")
	}
	if len(trials) == 0 {
		return fmt.Errorf("none of the templates is for an .rfl, %s", so)
	}
	distance := func(t trial) int { return max(t.layout.Size-len(p.block.Data), len(p.block.Data)-t.layout.Size) }
	nearest := slices.MinFunc(trials, func(a, b trial) int { return cmp.Compare(distance(a), distance(b)) })
	return fmt.Errorf("no struct fits, %s; it may be of another game or version. Of the nearest in size, %w", so, nearest.refusal())
}

func (t trial) refusal() error {
	return fmt.Errorf("%s of %s does not fit: %w", t.layout.Name, t.from.Path, t.Refusal)
}

// tryAll tests the structs with a name or, without one, those that may be a root
// of about the given size. The JSON has every struct but cannot give the width of
// flags, so it is used only where no .bt file fits.
func (p *parameters) tryAll(size int, name string) (trials []trial, _ error) {
	file := p.part.File
	library := structs.Library(file)
	roots, err := library.Roots(size, file.Warn)
	for _, from := range roots {
		if name == "" {
			trials = append(trials, p.try(from.Root, from))
		} else {
			trials = p.tryStructs(trials, from, name)
		}
	}
	if err != nil || len(best(trials)) > 0 {
		return trials, err
	}
	collections, err := library.Collections(file.Warn)
	for _, from := range collections {
		trials = p.tryStructs(trials, from, name)
	}
	return trials, err
}

func (p *parameters) tryStructs(trials []trial, from *templates.Template, name string) []trial {
	for _, own := range slices.Sorted(maps.Keys(from.Structs)) {
		if name == "" || strings.EqualFold(own, name) {
			trials = append(trials, p.try(from.Structs[own], from))
		}
	}
	return trials
}

func (p *parameters) try(layout *templates.Type, from *templates.Template) trial {
	t := trial{layout: layout, from: from}
	switch {
	case from.HasHeader && p.header == nil:
		t.Refusal = errors.New("it is for files with a REF2 header, as in Shadow Generations")
	case !from.HasHeader && p.header != nil:
		t.Refusal = errors.New("it is for files without a REF2 header, as in Sonic Frontiers")
	default:
		t.Fit = p.block.FitRoot(layout)
	}
	if t.Refusal == nil && p.block.NumPointers() < manyPointers {
		t.Refusal = t.Doubt
	}
	return t
}

// best returns the structs that fit, by name, and the doubtful ones only if there
// are no others. Of several versions of one it keeps that which names the most
// bytes: a later version can put a field into padding, and leave the rest right.
func best(trials []trial) []trial {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.Refusal != nil })
	if slices.ContainsFunc(trials, func(t trial) bool { return t.Doubt == nil }) {
		trials = slices.DeleteFunc(trials, func(t trial) bool { return t.Doubt != nil })
	}
	slices.SortStableFunc(trials, func(a, b trial) int {
		return cmp.Or(strings.Compare(a.layout.Name, b.layout.Name), b.layout.ByteMap().Named-a.layout.ByteMap().Named)
	})
	return slices.CompactFunc(trials, func(a, b trial) bool { return a.layout.Name == b.layout.Name })
}
