// Package inputs finds and opens the files that a command's PATH arguments stand
// for, and the members that its globs select. An input may lie on disk, come
// through a pipe, or lie inside an archive of archives such as an SFAR.
package inputs

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/safe"
)

// Stdin is the argument that stands for the standard input.
const Stdin = "-"

// An Input is a file to work on, or a path that could not be read.
type Input struct {
	// Path names it in messages, and is accepted back as an argument.
	Path string
	// Relative is the slash-separated path below the folder that all arguments share.
	Relative string
	// Format is set for a file that was found in a folder, rather than named.
	Format string
	// Size is 0 for a pipe.
	Size int64
	// Info is of the file on disk: for an input inside an archive, of that archive.
	Info fs.FileInfo
	Err  error

	folder *folder // where its split files are
	holder *holder // the archive that it lies in,
	member string  // and its name there
}

// WasFound tells a file that only turned up in a folder or an archive. If it
// is not of the kind that a command works on, that is nobody's mistake.
func (in Input) WasFound() bool { return in.Format != "" }

// IsOnDisk reports whether Path names a file of its own, which a writer could replace.
func (in Input) IsOnDisk() bool {
	return in.Path != Stdin && in.holder == nil && in.Info != nil && ospath.IsFile(in.Info.Mode())
}

// IsInside reports whether Path leads through a file, as into an SFAR.
func (in Input) IsInside() bool { return in.holder != nil }

// IsFolder reports whether an input that [Named] gave is a folder on disk.
func (in Input) IsFolder() bool { return in.Info != nil && in.Info.IsDir() }

// Named returns the input of one argument, which is neither walked nor expanded.
func Named(path string) Input {
	in := Input{Path: path}
	if path == Stdin {
		in.Info, in.Err = os.Stdin.Stat()
		return in
	}
	in.Info, in.Err = os.Stat(path)
	if in.Err == nil {
		in.Size = in.Info.Size()
	} else if outer, member, ok := splitAtFile(path); ok {
		in.Info, in.Err = outer.Info, nil
		in.holder, in.member = &holder{input: outer}, member
	} else if err := safe.Interrupted(path); err != nil {
		in.Err = err
	}
	return in
}

// Open opens one argument as an archive.
func Open(ctx context.Context, path string, options decompress.Options) (*decompress.Archive, error) {
	return Named(path).Open(ctx, options)
}

// Open reads the input's tables.
func (in Input) Open(ctx context.Context, options decompress.Options) (*decompress.Archive, error) {
	file, err := in.OpenFile(ctx, options)
	if err != nil {
		return nil, err
	}
	archive, err := file.ReadTables()
	if err != nil {
		file.Close()
	}
	return archive, err
}

// OpenFile tells the input's format, and reads no further. It may be called again.
func (in Input) OpenFile(ctx context.Context, options decompress.Options) (*decompress.File, error) {
	options.Name = in.Path
	switch {
	case in.Err != nil:
		return nil, in.Err
	case in.Info == nil:
		return Named(in.Path).OpenFile(ctx, options)
	case in.holder != nil:
		return in.holder.openMember(ctx, in.member, options)
	case in.Path == Stdin || in.Info.Mode()&fs.ModeNamedPipe != 0:
		return openPipe(ctx, in.Path, options)
	case in.IsFolder():
		return nil, &fs.PathError{Op: "open", Path: in.Path, Err: errors.New("is a folder; name a file in it")}
	case in.folder != nil:
		options.Folder = in.folder
	}
	return options.OpenFile(in.Path)
}

// TotalSize adds up the inputs' sizes.
func TotalSize(found []Input) (total int64) {
	for _, in := range found {
		total += in.Size
	}
	return total
}
