// Package roster lists a game's or a mod's folder for comparing it with another:
// every file, with the archives told from the rest and their split files attached.
package roster

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/inputs"
)

// An Entry is a file, or an archive with its split files.
type Entry struct {
	// Name is the slash-separated path within the folder.
	Name string
	// File is nil for what is not on disk.
	File   *folder.File
	Splits []*folder.File
	// Archive is nil for a file of no known format.
	Archive *inputs.Input
}

// A Roster is what a folder holds.
type Roster struct {
	// Entries are in the order of a walk.
	Entries []*Entry
	// Litter has the paths of what file managers and version control left.
	Litter     []string
	Unreadable []folder.Unreadable
	// Warnings tell of files that are named like archives, and are none.
	Warnings []error

	byFileName map[string][]*Entry // the archives, made on first use
}

// List walks dir. skip, if set, leaves out the files and subfolders whose names it accepts.
func List(ctx context.Context, dir string, options decompress.Options, skip func(name string) bool) (*Roster, error) {
	listing, err := folder.Scan(ctx, dir, folder.Options{Skip: skip})
	if err != nil {
		return nil, err
	}
	if listing.Parents != nil {
		listing.Files = append(listing.Files, listing.Parents)
	}
	r := &Roster{Litter: listing.Litter, Unreadable: listing.Unreadable}
	byName := make(map[string]*Entry, len(listing.Files))
	for _, file := range listing.Files {
		e := &Entry{Name: file.Name, File: file}
		r.Entries, byName[e.Name] = append(r.Entries, e), e
	}
	options.Progress = nil
	found := inputs.Search{Options: options}.Find(ctx, []string{dir})
	for i, in := range found.Inputs {
		if e := byName[in.Relative]; e != nil {
			e.Archive = &found.Inputs[i]
		}
	}
	for _, warning := range found.Warnings {
		if errors.Is(warning, decompress.ErrUnknownFormat) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
	return r, errors.Join(r.attachSplits(ctx, found.Splits, options), ctx.Err())
}

// attachSplits asks the archives beside split files which of those they read.
func (r *Roster) attachSplits(ctx context.Context, splits []inputs.Input, options decompress.Options) error {
	folders := map[string]bool{}
	for _, split := range splits {
		folders[filepath.Dir(split.Path)] = true
	}
	attached := map[string]bool{}
	for _, e := range r.Entries {
		if e.Archive == nil || !folders[filepath.Dir(e.Archive.Path)] || ctx.Err() != nil {
			continue
		}
		if err := e.findSplits(ctx, options); err != nil {
			return err
		}
		for _, split := range e.Splits {
			attached[path.Join(path.Dir(e.Name), split.Name)] = true
		}
	}
	r.Entries = slices.DeleteFunc(r.Entries, func(e *Entry) bool { return attached[e.Name] })
	return nil
}

func (e *Entry) findSplits(ctx context.Context, options decompress.Options) error {
	root, err := e.Archive.OpenFile(ctx, options)
	if err != nil {
		return unlessOfContent(err)
	}
	defer root.Close()
	for _, path := range folder.SplitFilesOf(root) {
		if path == "" {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		e.Splits = append(e.Splits, folder.FileAt(path, info))
	}
	return nil
}

// unlessOfContent drops a fault in a file's content, which whoever opens it meets again.
func unlessOfContent(err error) error {
	if _, isRead := errors.AsType[*fs.PathError](err); isRead || fault.IsFailedRead(err) {
		return err
	}
	return nil
}

// Named returns the entry of a file that was named rather than found.
func Named(ctx context.Context, in inputs.Input, options decompress.Options) (*Entry, error) {
	e := &Entry{Name: filepath.Base(in.Path), Archive: &in}
	if in.IsOnDisk() {
		e.File = folder.FileAt(in.Path, in.Info)
	}
	file, err := in.OpenFile(ctx, options)
	if errors.Is(err, decompress.ErrUnknownFormat) && e.File != nil {
		e.Archive = nil
		return e, nil
	}
	if err != nil {
		return nil, err
	}
	file.Close()
	return e, e.findSplits(ctx, options)
}

// Replaced returns the archive of a game that one of a mod stands in for, although
// the game has nothing at its path, or nil. Mass Effect loads a package by its
// file name from any folder, and a Sonic mod starts further down than its game.
// If several fit, there is none.
func (r *Roster) Replaced(mod *Entry) (replaced *Entry) {
	if mod.Archive == nil {
		return nil
	}
	if r.byFileName == nil {
		r.byFileName = map[string][]*Entry{}
		for _, e := range r.Entries {
			if key := membername.Fold(path.Base(e.Name)); e.Archive != nil {
				r.byFileName[key] = append(r.byFileName[key], e)
			}
		}
	}
	modPath := "/" + membername.Fold(mod.Name)
	for _, e := range r.byFileName[path.Base(modPath)] {
		gamePath := "/" + membername.Fold(e.Name)
		if !mod.LoadsByName() && !strings.HasSuffix(gamePath, modPath) && !strings.HasSuffix(modPath, gamePath) {
			continue
		}
		if replaced != nil {
			return nil
		}
		replaced = e
	}
	return replaced
}

// LoadsByName reports whether the game takes the entry for any other of its file name.
func (e *Entry) LoadsByName() bool {
	return e.Archive != nil && e.Archive.Format == decompress.FormatPCC
}
