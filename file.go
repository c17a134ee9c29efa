package kdump

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/write"
)

// Options give a file its meaning. All may be left out.
type Options struct {
	// Games are folders in which to look for classes, talk tables and texture caches.
	// The file's own folder and the installed game around it are searched anyway.
	Games []string
	// Types are files and folders of templates for Sonic's parameters. Struct
	// names the one for an .rfl that several fit.
	Types  []string
	Struct string
	Limits decompress.Limits
	// Anyway makes the changes that are otherwise refused because they would
	// probably lose or break something.
	Anyway bool
	// Warn is told of what does not stop the work.
	Warn func(error)
}

// A File is an archive, a talk table or an extracted member, with the changes made
// to it so far. Those are in memory until [File.Save]. It is for one goroutine at a time.
type File struct {
	options Options
	finder  *game.Finder
	doc     *doc.File
	stat    fs.FileInfo
}

// Open reads the tables of the file at path. options may be nil.
func Open(path string, options *Options) (*File, error) {
	f := &File{}
	if options != nil {
		f.options = *options
	}
	for _, needed := range slices.Concat(f.options.Games, f.options.Types) {
		if _, err := os.Stat(needed); err != nil {
			return nil, err
		}
	}
	if err := f.open(path); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) open(path string) error {
	stat, err := os.Stat(path)
	if err != nil {
		return err
	}
	reading := decompress.Options{Limits: f.options.Limits.WithDefaults(), IsLoose: kinds.Table.IsLoose}
	archive, err := reading.Open(path)
	if err != nil {
		return err
	}
	f.finder = game.NewFinder(context.Background(), f.options.Games, reading)
	f.finder.Warn = f.options.Warn
	f.doc = kinds.Opener{Finder: f.finder, Types: f.options.Types, Struct: f.options.Struct}.Open(archive, f.options.Warn)
	f.doc.Anyway, f.stat = f.options.Anyway, stat
	return nil
}

// Close closes the file and those of its game. Changes that were not saved are lost.
func (f *File) Close() error {
	f.finder.Close()
	return f.doc.Original.Close()
}

// Save writes the file with its changes to path, whole or not at all, and replaces
// any file there. What did not change keeps its bytes. path may be the file's own,
// unless another program has changed that since it was opened.
func (f *File) Save(ctx context.Context, path string) error {
	staged, err := write.Stage(ctx, f.doc.Draft, path, write.Options{Force: true, Read: f.stat, Warn: f.options.Warn})
	if err != nil {
		return err
	}
	defer staged.Discard()
	if target, err := os.Stat(path); err != nil || !os.SameFile(target, f.stat) {
		_, err := staged.Commit(ctx)
		return err
	}
	// Windows replaces no open file, so the file is closed, and then opened as it now is.
	f.Close()
	_, err = staged.Commit(ctx)
	return errors.Join(err, f.open(f.doc.Path()))
}
