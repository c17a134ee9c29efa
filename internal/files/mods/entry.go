package mods

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/inputs"
)

// An Entry is one copy of a file, or of an archive with its split files.
type Entry struct {
	// Name is the slash-separated path within the folder that was read.
	Name string
	// Path names the copy in messages, and may lead into an SFAR.
	Path string
	// File is nil for what is not on disk.
	File *folder.File

	// GameName is what the game asks for: in Sonic the path below raw, in Mass
	// Effect the file name. A file that no loader looks for goes by its Name.
	GameName string
	// Priority is higher in the copy that wins within one Map.
	Priority int
	// Job and Target are set for a file of a Mass Effect mod: the section of
	// moddesc.ini that installs it, and where, from the game's root.
	Job, Target string

	// Archive is nil for a file of no known format. Identify sets it, and Splits.
	Archive *inputs.Input
	Splits  []*folder.File

	isIdentified bool
	// archived reads a file that lies in an SFAR.
	archived *archivedFile
}

// Content returns a reader of all the file, unless it came through a pipe.
func (e *Entry) Content() *io.SectionReader {
	switch {
	case e.File != nil:
		return e.File.Content()
	case e.archived != nil:
		return io.NewSectionReader(e.archived, 0, e.archived.size)
	}
	return io.NewSectionReader(strings.NewReader(""), 0, 0)
}

// An archivedFile is read whole on first use, so that no SFAR stays open.
type archivedFile struct {
	size int64
	read func() ([]byte, error)
}

func newArchivedFile(sfar string, member *decompress.Member, options decompress.Options) *archivedFile {
	name, size := member.Name, member.Size
	return &archivedFile{size, sync.OnceValues(func() ([]byte, error) {
		if limit := options.Limits.WithDefaults().Tables; size > limit {
			return nil, fault.InFile(fault.OverLimit("tables", limit, "%s takes %d bytes", name, size), sfar)
		}
		archive, err := options.Open(sfar)
		if err != nil {
			return nil, err
		}
		defer archive.Close()
		return fs.ReadFile(archive, name)
	})}
}

func (f *archivedFile) ReadAt(p []byte, offset int64) (int, error) {
	data, err := f.read()
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(data).ReadAt(p, offset)
}

// A Listing is what a folder holds.
type Listing struct {
	// Entries are in the order of a walk.
	Entries []*Entry
	// Litter has the paths of what file managers and version control left.
	Litter     []string
	Unreadable []folder.Unreadable
}

// scan lists a subfolder of root, and opens no file. skip may be nil. Like the
// entries' names, what it is given starts at root.
func scan(ctx context.Context, root, sub string, skip func(name string) bool) (*Listing, error) {
	var options folder.Options
	if skip != nil {
		options.Skip = func(name string) bool { return skip(path.Join(sub, name)) }
	}
	if sub != "" {
		root = join(root, sub)
	}
	found, err := folder.Scan(ctx, root, options)
	if err != nil {
		return nil, err
	}
	if found.Parents != nil {
		found.Files = append(found.Files, found.Parents)
	}
	l := &Listing{Litter: found.Litter, Unreadable: found.Unreadable}
	for _, file := range found.Files {
		l.Entries = append(l.Entries, &Entry{Name: path.Join(sub, file.Name), Path: file.Path, File: file})
	}
	for i := range l.Unreadable {
		l.Unreadable[i].Name = path.Join(sub, l.Unreadable[i].Name)
	}
	return l, nil
}

// List walks dir and identifies its files, whatever a game would make of them.
func List(ctx context.Context, dir string, options decompress.Options) (*Listing, error) {
	l, err := scan(ctx, dir, "", nil)
	if err != nil {
		return nil, err
	}
	l.Entries, _, err = IdentifyAll(ctx, l.Entries, options)
	return l, err
}

// IdentifyAll identifies the entries, and returns them without the split files
// that one of them reads. The warnings tell of files that are only named like archives.
func IdentifyAll(ctx context.Context, entries []*Entry, options decompress.Options) (kept []*Entry, warnings []error, _ error) {
	attached := map[string]bool{}
	for _, e := range entries {
		if err := errors.Join(ctx.Err(), e.Identify(ctx, options)); err != nil {
			return nil, nil, err
		}
		for _, split := range e.Splits {
			attached[filepath.Clean(split.Path)] = true
		}
		if e.Archive == nil && isArchiveName(e.Name) {
			warnings = append(warnings, fault.InFile(errors.New("is named like an archive, and is none"), e.Path))
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return attached[filepath.Clean(e.Path)] }), warnings, nil
}

// Identify tells an archive from other files by its content, and finds its split
// files. A game has too many files to do that for all. It is not for concurrent use.
func (e *Entry) Identify(ctx context.Context, options decompress.Options) error {
	if e.isIdentified {
		return nil
	}
	e.isIdentified = true
	options.Progress = nil
	in := inputs.Named(e.Path)
	file, err := in.OpenFile(ctx, options)
	if err != nil {
		// Whoever opens a damaged or unreadable archive meets the error again.
		if !errors.Is(err, decompress.ErrUnknownFormat) {
			e.Archive = &in
		}
		return nil
	}
	defer file.Close()
	if file.IsSplitFile() {
		return nil
	}
	in.Format, in.Relative = file.Format, e.Name
	e.Archive = &in
	return e.findSplits(file)
}

func (e *Entry) findSplits(root *decompress.File) error {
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

// Named returns the entry of a file that was named rather than found.
func Named(ctx context.Context, in inputs.Input, options decompress.Options) (*Entry, error) {
	e := &Entry{Name: filepath.Base(in.Path), Path: in.Path, Archive: &in, isIdentified: true}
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
	defer file.Close()
	return e, e.findSplits(file)
}

// as returns the entry under a name of the game's.
func (e Entry) as(gameName string, priority int) *Entry {
	e.GameName, e.Priority = gameName, priority
	return &e
}

// isAbsent reports whether an error only says that there is no such file.
func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }
