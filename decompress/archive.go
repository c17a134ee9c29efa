package decompress

import (
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/codec/blocks"
)

// An Archive is a file whose tables have been read. It is an fs.FS of its
// members, and is safe for concurrent use.
type Archive struct {
	*File
	Info
	// Package is set for a Mass Effect package.
	Package *Package

	members []*Member
	sources []*blocks.Source // all that holds content
	tails   []Tail
	opening findings // what reading the tables found

	// A package's members and their names cost more than the rest of its tables,
	// and checking it needs neither. So a reader leaves storedNames to be run on
	// first use. If it knows all members to be sound, it may do the same with
	// makeMembers, and fill in their count and size itself. That saves a fifth of
	// the time that opening takes: see BenchmarkPackages.
	makeMembers func() []*Member
	storedNames func() []membername.Stored
	making      sync.Once
	naming      sync.Once

	byName func() sortedMembers
	finds  atomic.Int64 // counts the calls of Find
}

// Info describes an archive.
type Info struct {
	// Version is as the format numbers it: "403", "684/171", "0006".
	Version string
	// Game is a package's game, such as [GameLE1]. For other formats it lists,
	// for display, the games that use the version.
	Game string
	// Codec is "lz4", "deflate", "oodle", "zlib", "lzo", "brotli", "lzma",
	// "huffman", "none" or "unknown".
	Codec string
	// Parents are the archives that the game loads with a PAC.
	Parents []string
	// StoredSize is the size on disk, split files included.
	StoredSize int64
	// NumMembers and MemberSize are the members' count and total size.
	NumMembers int
	MemberSize int64
}

// Open reads the tables of the archive at path.
func Open(path string) (*Archive, error) { return Options{}.Open(path) }

// NewReader is Open for the first size bytes of r.
func NewReader(r io.ReaderAt, size int64) (*Archive, error) { return Options{}.NewReader(r, size) }

// Open reads the tables of the archive at path.
func (o Options) Open(path string) (*Archive, error) { return archiveOf(o.OpenFile(path)) }

// NewReader is Open for the first size bytes of r.
func (o Options) NewReader(r io.ReaderAt, size int64) (*Archive, error) {
	return archiveOf(o.NewFile(r, size))
}

func archiveOf(f *File, err error) (*Archive, error) {
	if err != nil {
		return nil, err
	}
	a, err := f.ReadTables()
	if err != nil {
		f.Close()
	}
	return a, err
}

// ReadTables opens f as an archive. Closing either closes both.
func (f *File) ReadTables() (*Archive, error) { return f.archive() }

func (f *File) readArchive() (*Archive, error) {
	a := &Archive{File: f, Info: Info{StoredSize: f.size}, opening: findings{file: f.options.Name}}
	a.byName = sync.OnceValue(a.sortMembers)
	failedRead := f.reads.fromNow()
	if err := a.readTables(); err != nil {
		return nil, fault.InFile(blameRead(failedRead(), err), f.options.Name)
	}
	for _, source := range a.sources {
		for _, lost := range source.Unreadable() {
			a.noteDamage(lost.Err)
		}
	}
	if a.makeMembers == nil || len(a.opening.report) > 0 {
		a.NumMembers, a.MemberSize = len(a.allMembers()), 0
		for _, m := range a.members {
			a.MemberSize += m.Size
			a.noteDamage(m.err, m)
		}
	}
	a.opening.leadWith(failedRead())
	if err := a.opening.report.Err(); err != nil && !f.options.Salvage {
		return nil, err
	}
	return a, nil
}

func (a *Archive) readTables() error {
	if _, err := a.laterLayers(); err != nil {
		return err
	}
	if err := a.reader.readTables(a); err != nil {
		return err
	}
	var nameBytes int64
	for _, m := range a.members {
		nameBytes += membername.Size(m.StoredName)
	}
	return a.checkMembers(int64(len(a.members)), nameBytes)
}

// allMembers returns the members, which may have no names yet.
func (a *Archive) allMembers() []*Member {
	a.making.Do(func() {
		if a.makeMembers != nil {
			a.members = a.makeMembers()
		}
		for i, m := range a.members {
			m.Index, m.archive = i+1, a
			if m.err == nil {
				m.err = blocks.FirstFailure(m.layer.source.Unreadable(), m.span())
			}
		}
	})
	return a.members
}

// noteDamage records err unless it is about a part that is sound but out of reach.
func (a *Archive) noteDamage(err error, members ...*Member) {
	if err != nil && !errors.Is(err, ErrUnsupported) {
		a.opening.fail(err, members...)
	}
}

// Problems returns what reading the tables found: warnings and, under
// [Options.Salvage], damage.
func (a *Archive) Problems() Report { return a.named(a.opening.report) }

// named makes sure that the members in a report have their names.
func (a *Archive) named(report Report) Report {
	if len(report) > 0 {
		a.Members()
	}
	return report
}

// Members returns the members in the archive's order. The caller must not
// change the slice or the members.
func (a *Archive) Members() []*Member {
	a.naming.Do(func() {
		if len(a.allMembers()) > 0 {
			for i, name := range membername.Assign(a.storedNames()) {
				a.members[i].Name = name
			}
		}
	})
	return a.members
}

// storedPaths is storedNames for members whose stored names have folders.
func (a *Archive) storedPaths() []membername.Stored {
	stored := make([]membername.Stored, len(a.members))
	for i, m := range a.members {
		stored[i] = membername.Split(m.StoredName)
	}
	return stored
}
