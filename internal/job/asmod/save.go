package asmod

import (
	"bytes"
	"context"
	"io/fs"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

// Copy returns the path of the mod's own copy of a file, or "" if it has none.
func (m *Mod) Copy(f File) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	gameName, k, err := m.identify(f)
	if err != nil || f.IsLayer || k != m.kind || m.existing(gameName) == "" {
		return ""
	}
	path, _ := m.Folder.Path(m.existing(gameName)) // Place reports a link that leads out
	return path
}

// Open opens a game's file with what the mod has changed in it so far, so that
// further changes add to those. info is of the file that was opened.
func (m *Mod) Open(ctx context.Context, in inputs.Input, options decompress.Options) (_ *decompress.Archive, info fs.FileInfo, _ error) {
	archive, err := in.Open(ctx, options)
	if err != nil {
		return archive, in.Info, err
	}
	f := FileOf(in.Path, archive)
	if f.IsLayer && !isConfigOfDLC(f) {
		archive, err = m.layOver(ctx, f, archive, options)
	} else if path := m.Copy(f); path != "" {
		archive.Close()
		in = inputs.Named(path)
		archive, err = in.Open(ctx, options)
	}
	return archive, in.Info, err
}

// layOver returns a game's text or config with the mod's changes. It closes the archive unless it returns it.
func (m *Mod) layOver(ctx context.Context, f File, archive *decompress.Archive, options decompress.Options) (_ *decompress.Archive, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var data []byte
	switch _, k, whyNot := m.identify(f); {
	case archive.IsTalkTable() && m.earlier == nil:
	case whyNot != nil || m.begin(f, k) != nil: // it matters only if the file changes
	case archive.IsTalkTable():
		data, err = m.layTextOver(ctx, archive)
	default:
		data, err = m.layConfigOver(archive)
	}
	if data == nil && err == nil {
		return archive, nil
	}
	options.Name = archive.Options().Name
	archive.Close()
	if err != nil {
		return nil, fault.InFile(err, options.Name)
	}
	return options.NewReader(bytes.NewReader(data), int64(len(data)))
}

// Withdraw removes the mod's copy of one of the game's files, if mayRemove lets it,
// and returns its path. It does nothing for a copy that the game does not load.
func (m *Mod) Withdraw(ctx context.Context, f File, mayRemove func(path string) error) (string, error) {
	own := m.Copy(f)
	m.mu.Lock()
	defer m.mu.Unlock()
	gameName, _, _ := m.identify(f)
	if own == "" || !slices.ContainsFunc(m.Game.Originals.Loaded(gameName), func(e *mods.Entry) bool { return isSamePath(e.Path, f.Path) }) {
		return "", nil
	}
	removed, err := m.Folder.WithdrawIf(ctx, m.existing(gameName), f.Path, mayRemove)
	m.hasWithdrawn = m.hasWithdrawn || removed != ""
	return removed, err
}

// Save puts the changes of a draft into the mod. path is that of the game's file.
// release, which may be nil, is called before a file is replaced, to close what has it open.
func (m *Mod) Save(ctx context.Context, d *draft.Draft, path string, o write.Options, release func(path string)) (write.Result, error) {
	f := FileOf(path, d.Original)
	if f.IsLayer {
		if err := m.check(f); err != nil {
			return write.Result{}, err
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		if d.Original.IsTalkTable() {
			return m.saveText(ctx, d, path, release)
		}
		return m.saveConfig(ctx, d, path)
	}
	name, err := m.Place(f)
	if err != nil {
		return write.Result{}, err
	}
	staged, err := m.Folder.Stage(ctx, d, name, o)
	if err != nil {
		return write.Result{}, err
	}
	defer staged.Discard()
	if output, _ := m.Folder.Path(name); release != nil {
		release(output)
	}
	return staged.Commit(ctx)
}
