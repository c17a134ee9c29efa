package doc

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/write/draft"
)

// Options are what gives a file its meaning besides its own bytes. All may be left out.
type Options struct {
	// Game finds the other files that it needs. game.Once keeps what a whole run shares.
	Game *game.Game
	// Types are the files and folders of the user's templates, and Struct the one
	// that the user chose where several fit.
	Types  []string
	Struct string
	// Language is that in which a string id shows its text. It is English if empty.
	Language string
	// Warnings is told of what does not stop the work, and Notes of what an edit
	// did beyond its words, such as what a copy took along.
	Warnings func(error)
	Notes    func(string)
}

// A File is an archive with its pending changes and its game. It is for one goroutine.
type File struct {
	*draft.Draft
	Options

	table  *Table
	shared map[any]any
}

// NewFile returns the file of a draft.
func (t *Table) NewFile(d *draft.Draft, o Options) *File {
	return &File{Draft: d, Options: o, table: t, shared: map[any]any{}}
}

// Fresh returns the same file without its pending changes.
func (f *File) Fresh() *File { return f.Alike(f.Original) }

// Alike returns an archive as a file with this one's kinds, game and templates.
func (f *File) Alike(a *decompress.Archive) *File {
	d := draft.New(a)
	d.Anyway = f.Anyway
	return f.table.NewFile(d, f.Options)
}

// Path is the one that the file was opened by.
func (f *File) Path() string { return f.Original.Options().Name }

// Limits are those that the file was opened with.
func (f *File) Limits() decompress.Limits { return f.Original.Options().Limits }

// Warn tells of something about the file that does not stop the work.
func (f *File) Warn(err error) {
	type key string
	if f.Warnings != nil { // once, however often its part is opened
		Shared(f, key(err.Error()), func() bool {
			f.Warnings(fault.InFile(err, f.Path()))
			return true
		})
	}
}

// Note tells of what an edit did beyond its words.
func (f *File) Note(text string) {
	if f.Notes != nil {
		f.Notes(text)
	}
}

// Shared returns what build returned when the file was first asked for key, such as
// its one reader of properties. As with a context, each caller has a key type of its own.
func Shared[T any](f *File, key any, build func() T) T {
	if _, ok := f.shared[key]; !ok {
		f.shared[key] = build()
	}
	return f.shared[key].(T)
}

// A Part is a member, or all of a file that has none. It reads through the draft.
type Part struct {
	File *File
	// Member is nil in a file without members.
	Member *decompress.Member

	// data, unless it is nil, stands in for what the draft has.
	data []byte
}

// Part returns that of a member, or of the whole file for nil.
func (f *File) Part(m *decompress.Member) Part { return Part{File: f, Member: m} }

// With returns the part as if it held other bytes, such as those of an extracted file.
func (p Part) With(data []byte) Part {
	p.data = data
	if data == nil {
		p.data = []byte{}
	}
	return p
}

// Name is the member's, as an [Address] has it.
func (p Part) Name() string {
	if p.Member == nil {
		return ""
	}
	return p.Member.Name
}

// FileName is the name that the part has as a file. It is empty for an export.
func (p Part) FileName() string {
	if p.Member == nil {
		return filepath.Base(p.File.Path())
	}
	return p.Member.StoredName
}

// HasExtension reports whether FileName ends in one such as ".dds", whatever its case.
func (p Part) HasExtension(extension string) bool {
	name := p.FileName()
	return strings.EqualFold(name[max(0, len(name)-len(extension)):], extension)
}

// IsExport reports whether the part is an object of a package.
func (p Part) IsExport() bool { return p.Member != nil && p.File.Original.IsPackage() }

// IsLoose reports whether the part is a file of its own that is no archive.
func (p Part) IsLoose() bool { return p.Member == nil && p.File.Original.IsLoose() }

// Content returns what the part holds, unread.
func (p Part) Content() (draft.Content, error) {
	if p.data != nil {
		return bytes.NewReader(p.data), nil
	}
	return p.File.Open(p.Member)
}

// Bytes reads the part, if it is within the tables limit. The caller must not change them.
func (p Part) Bytes(ctx context.Context) ([]byte, error) {
	if p.data != nil {
		return p.data, nil
	}
	return p.File.Bytes(ctx, p.Member, p.File.Limits())
}

// Head returns the first n bytes, or as many as can be read. For a member this
// decodes a block, so a kind should ask only if the name leaves a doubt.
func (p Part) Head(n int) []byte {
	content, err := p.Content()
	if err != nil {
		return nil
	}
	head := make([]byte, min(int64(n), content.Size()))
	n, _ = io.ReadFull(io.NewSectionReader(content, 0, content.Size()), head)
	return head[:n]
}

// Store gives the part other bytes in the draft. The original's own are no change.
func (p Part) Store(data []byte) { p.File.SetBytes(p.Member, data) }

// Locate names the file and the member that an error is about.
func (p Part) Locate(err error) error {
	if err == nil {
		return nil
	}
	switch known := fault.From(err); {
	case known.File != "" && known.File != p.File.Path(): // such as a template
	case p.IsExport():
		if !strings.HasPrefix(known.Layer, "export ") {
			err = exports.Locate(err, p.Member)
		}
	case p.Member != nil && !strings.HasPrefix(known.Layer, p.Member.Name):
		err = fault.InMember(err, p.Member.Name)
	}
	return fault.InFile(err, p.File.Path())
}
