package merge

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
	"example.com/kdump/internal/write/output"
	"example.com/kdump/internal/write/toc"
)

func (m *merging) save(ctx context.Context, warn func(error)) (result Result, err error) {
	result = Result{Output: m.output, Members: m.members, IsNew: m.base == nil, Mods: m.changers, Settled: m.conflicts}
	source := m.copyOf
	// It is opened only to tell what it is. One that does not open is copied all the same.
	if err := m.open(ctx, source); err != nil && (source.File == nil || !isOfContent(err)) {
		return result, err
	}
	result.HasMembers = source.archive != nil && source.archive.HasMembers()
	// A root lists its split files by name, so one that gets another name must list them anew.
	if m.draft == nil && m.name == "" && source.archive != nil && len(source.archive.SplitFiles()) > 0 {
		m.draft = draft.New(source.archive)
	}
	if err := m.checkSplits(); err != nil {
		return result, err
	}
	if m.draft == nil {
		result.Files, err = m.saveCopy(ctx, warn)
		return result, err
	}
	saved, err := write.Save(ctx, m.draft, m.output, write.Options{
		Force: m.Force, TOC: m.TOC, Relabel: true, Warn: warn, Release: m.release,
		MayReplace: func(path string, _ bool) error { return fmt.Errorf("%s: %w", path, safe.ErrExists) },
		Check:      func(*decompress.Archive) error { return m.checkUnchanged() },
	})
	result.Files = saved.Files
	return result, err
}

// release closes all that may have the output open.
func (m *merging) release() {
	m.close()
	m.Finder.Release(m.output)
}

func isAt(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

// checkSplits keeps the output from replacing a split file of an input, unless it replaces that input.
func (m *merging) checkSplits() error {
	var targets []string
	for _, v := range m.withBase(m.all) {
		if len(v.Splits) == 0 || isAt(v.Archive.Info, m.output) {
			continue
		}
		if targets == nil {
			targets = append(folder.SplitFiles(m.output), m.output)
			for _, split := range m.copyOf.Splits {
				if m.draft == nil {
					targets = append(targets, m.beside(split))
				}
			}
		}
		for _, split := range v.Splits {
			info, err := os.Stat(split.Path)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(targets, func(path string) bool { return isAt(info, path) }) {
				return fmt.Errorf("%s: is a part of %s, and is never replaced; give the output another name or folder", split.Path, v.path())
			}
		}
	}
	return nil
}

func (m *merging) beside(split *folder.File) string {
	return filepath.Join(filepath.Dir(m.output), split.Name)
}

// checkUnchanged fails if another run has replaced an input since it was found, whose work would then be lost.
func (m *merging) checkUnchanged() error {
	for _, v := range m.withBase(m.all) {
		if v.File != nil && !v.File.IsUnchanged() {
			return fmt.Errorf("%s: %w", v.path(), safe.ErrChanged)
		}
	}
	return nil
}

// saveCopy writes a mod's file with its split files, or the merged content, and returns their paths.
func (m *merging) saveCopy(ctx context.Context, warn func(error)) (paths []string, _ error) {
	source := m.copyOf
	content, err := m.contentToCopy()
	if err != nil {
		return nil, err
	}
	set, err := safe.Begin(ctx, m.output)
	if err != nil {
		return nil, err
	}
	defer set.Discard()
	if set.Recovered {
		warn(fmt.Errorf("%s: %w", m.output, safe.ErrRecovered))
	}
	fill := func(file *safe.Staged, content draft.Content) error {
		if file.Old != nil && file.Old.Size() > 0 && !m.Force {
			return fmt.Errorf("%s: %w", file.Path, safe.ErrExists)
		}
		return feed.Range{From: content, Size: content.Size()}.CopyTo(ctx, file, 0)
	}
	if err := fill(set.Main(), content); err != nil {
		return nil, err
	}
	for _, split := range source.Splits {
		file, err := set.Beside(split.Name)
		if err == nil {
			err = fill(file, split.Content())
		}
		if err != nil {
			return nil, err
		}
	}
	if a := source.archive; a != nil && (a.IsPackage() || a.IsTalkTable()) {
		if err := toc.Keep(ctx, &output.Output{Set: set, TOC: m.TOC, Warn: warn}, content.Size()); err != nil {
			return nil, err
		}
	}
	if err := m.checkUnchanged(); err != nil {
		return nil, err
	}
	for _, file := range set.Files() {
		paths = append(paths, file.Path)
	}
	m.release()
	return paths, set.Commit(ctx)
}

func (m *merging) contentToCopy() (draft.Content, error) {
	switch {
	case m.content != nil:
		return m.content, nil
	case m.copyOf.File != nil:
		return m.copyOf.File.Content(), nil
	}
	layer, err := m.copyOf.archive.Layer("file")
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(layer, 0, layer.Size), nil
}
