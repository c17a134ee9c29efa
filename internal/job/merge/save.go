package merge

import (
	"context"
	"fmt"
	"os"
	"slices"

	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

// save writes every output of the unit. None gets its name until all are whole,
// since one may take the place of an input.
func (m *merging) save(ctx context.Context, p *plan, warn func(error)) (results []Result, _ error) {
	source := m.copyOf
	// It is opened only to tell what it is. One that does not open is copied all the same.
	if err := m.open(ctx, source); err != nil && (source.File == nil || !isOfContent(err)) {
		return nil, err
	}
	if m.isUnpacked {
		return m.saveUnpacked(ctx)
	}
	var staged []*write.Staged
	var paths []string
	for _, output := range m.outputs {
		path, err := p.pathOf(output)
		if err == nil {
			err = m.checkSplits(path)
		}
		if err != nil {
			return nil, err
		}
		s, err := m.stage(ctx, p, output, path, write.Options{
			Force: m.Force || p.further.wrote(output), Warn: warn,
			MayReplace: func(path string, _ bool) error { return fmt.Errorf("%s: %w", path, safe.ErrExists) },
		})
		if err != nil {
			return nil, err
		}
		defer s.Discard()
		staged, paths = append(staged, s), append(paths, path)
	}
	if err := m.checkUnchanged(); err != nil {
		return nil, err
	}
	m.close() // Windows replaces no open file
	for i, s := range staged {
		m.Finder.Release(paths[i])
		saved, err := s.Commit(ctx)
		if err != nil {
			return results, err
		}
		results = append(results, m.result(paths[i]))
		results[i].Files = saved.Files
	}
	return results, nil
}

func (m *merging) stage(ctx context.Context, p *plan, output, path string, o write.Options) (_ *write.Staged, err error) {
	source, content := m.copyOf, m.content
	switch {
	case m.draft != nil && p.folder != nil:
		return p.folder.Stage(ctx, m.draft, output, o)
	case m.draft != nil:
		return write.Stage(ctx, m.draft, path, o)
	case p.folder == nil && source.archive != nil && len(source.archive.SplitFiles()) > 0:
		// A root lists its split files by name, so one that gets another name must list them anew.
		return write.Stage(ctx, draft.New(source.archive), path, o)
	case content != nil:
	case source.File != nil:
		content = source.File.Content()
	default:
		if content, err = draft.New(source.archive).Open(nil); err != nil {
			return nil, err
		}
	}
	s, err := write.StageFile(ctx, content, path, o)
	for i := 0; err == nil && i < len(source.Splits); i++ {
		if err = s.AddBeside(ctx, source.Splits[i].Name, source.Splits[i].Content()); err != nil {
			s.Discard()
		}
	}
	return s, err
}

// checkSplits keeps an output from replacing a split file of an input, unless it replaces that input.
func (m *merging) checkSplits(output string) error {
	for _, v := range m.withBase(m.all) {
		if len(v.Splits) == 0 || ospath.LeadsTo(output, v.Archive.Info) {
			continue
		}
		targets := append(folder.SplitFiles(output), output)
		for _, split := range v.Splits {
			info, err := os.Stat(split.Path)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(targets, func(path string) bool { return ospath.LeadsTo(path, info) }) {
				return fmt.Errorf("%s: is a part of %s, and is never replaced; give the output another name or folder", split.Path, v.Path)
			}
		}
	}
	return nil
}

// checkUnchanged fails if another run has replaced an input since it was found, whose work would then be lost.
func (m *merging) checkUnchanged() error {
	for _, v := range m.withBase(m.all) {
		if v.File != nil && !v.File.IsUnchanged() {
			return fmt.Errorf("%s: %w", v.Path, safe.ErrChanged)
		}
	}
	return nil
}
