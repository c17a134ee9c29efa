package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/files/inputs"
)

// editor returns the one editor of a package's properties.
func (t *target) editor() (*props.Editor, error) {
	if !t.draft.Original.IsPackage() {
		return nil, fmt.Errorf("%s: is no Mass Effect package, and only those have properties", t.Path)
	}
	if t.props == nil {
		t.props = props.NewEditor(t.draft, t.game, t.draft.Original.Options().Limits)
		t.props.Warn = func(err error) { t.warn(fault.InFile(err, t.Path)) }
	}
	return t.props, nil
}

func (t *target) addPropertyChanges(changes []props.Change) {
	unlessAbsent := func(value string) *string {
		if value == "" {
			return nil
		}
		return &value
	}
	for _, c := range changes {
		t.changes = append(t.changes, Change{Member: c.Export.Name, Where: c.Property, Old: unlessAbsent(c.Old), New: unlessAbsent(c.New)})
	}
}

// A Setting is a --set or an --unset.
type Setting struct {
	props.Setting
	Unset bool
}

// settings go, in a folder, to every package that has their export.
type settings struct {
	list   []Setting
	folder string
	used   []atomic.Bool
}

func newSettings(list []Setting, folder string) (*settings, error) {
	for _, s := range list {
		if _, err := strconv.Atoi(s.Export); err == nil && folder != "" {
			return nil, fmt.Errorf("export %s is another in each package; give its path, or edit one file and not a folder", s.Export)
		}
	}
	return &settings{list, folder, make([]atomic.Bool, len(list))}, nil
}

func (s *settings) touches(inputs.Input) bool { return true }

func (s *settings) apply(ctx context.Context, t *target) error {
	editor, err := t.editor()
	if err != nil && s.folder != "" {
		return nil
	} else if err != nil {
		return err
	}
	var refusals []error
	for i, setting := range s.list {
		m, err := t.draft.Original.Find(setting.Export)
		if errors.Is(err, fs.ErrNotExist) && s.folder != "" {
			continue
		}
		s.used[i].Store(true)
		var changes []props.Change
		switch {
		case errors.Is(err, fs.ErrNotExist):
			refusals = append(refusals, fmt.Errorf("%w; kdump ls -l lists the exports, with their numbers", err))
			continue
		case err != nil:
		case setting.Unset:
			changes, err = editor.Unset(ctx, m, setting.Property)
		default:
			changes, err = editor.Set(ctx, m, setting.Property, setting.Value)
		}
		t.addPropertyChanges(changes)
		refusals = append(refusals, fault.InFile(err, t.Path))
	}
	return errors.Join(refusals...)
}

func (s *settings) unused() error {
	var refusals []error
	for i, setting := range s.list {
		if !s.used[i].Load() {
			refusals = append(refusals, fmt.Errorf("%s: no package has the export %q", s.folder, setting.Export))
		}
	}
	return errors.Join(refusals...)
}

// A propsFile has the lists of a --props, by the path of their package.
type propsFile map[string][]*props.List

func readPropsFile(name, folder string, paths []string, limits decompress.Limits) (propsFile, error) {
	file, err := inputs.OpenStream(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lists, err := props.ReadLists(name, file, limits)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, list := range lists {
		if list.File != "" {
			files = append(files, list.File)
		}
	}
	pathOf, whyNot := text.MatchFiles(files, folder, paths)
	if folder == "" {
		pathOf[""] = paths[0]
	} else {
		whyNot[""] = errors.New(`names no "file"; add that, or edit one package and not a folder`)
	}
	byPath := propsFile{}
	for _, list := range lists {
		if err := whyNot[list.File]; err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", name, list.Line, err)
		}
		byPath[pathOf[list.File]] = append(byPath[pathOf[list.File]], list)
	}
	return byPath, nil
}

func (f propsFile) touches(in inputs.Input) bool { return len(f[in.Path]) > 0 }
func (f propsFile) unused() error                { return nil }

func (f propsFile) apply(ctx context.Context, t *target) error {
	const mostShown = 10
	editor, err := t.editor()
	if err != nil {
		return err
	}
	var refusals []error
	for _, list := range f[t.Path] {
		changes, err := editor.Replace(ctx, list)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			refusals = append(refusals, err)
		}
		t.addPropertyChanges(changes)
	}
	if hidden := len(refusals) - mostShown; hidden > 0 {
		refusals = append(refusals[:mostShown], fmt.Errorf("%s: %s not shown", t.Path, plural.Count(hidden, "more fault")))
	}
	return errors.Join(refusals...)
}
