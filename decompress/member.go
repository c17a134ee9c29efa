package decompress

import (
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/codec/blocks"
)

// A Member is a file in an archive, or an export of a package.
type Member struct {
	// Name is a valid fs.FS path that is legal on every system, and unique in
	// the archive even if case is ignored. An ordinary name is as it is stored.
	Name string
	// StoredName is the name as a PAC, PAK or SFAR has it, which may be any bytes.
	StoredName string
	// Index is the member's position from 1, and so an export's number.
	Index int
	Size  int64

	// Type is a PAC member's resource type, such as "ResTexture". Extension is
	// the part of StoredName that the PAC keeps apart, without the dot.
	Type, Extension string
	// Object is an export's dotted path, and Class the name of its class.
	Object, Class string

	archive *Archive
	layer   *Layer
	offset  int64
	err     error // why it cannot be read

	crc     uint32
	crcKind crcKind
}

// crcKind says how far a member's crc can be trusted to be its CRC-32.
type crcKind uint8

const (
	noCRC crcKind = iota
	likelyCRC
	certainCRC
)

func (m *Member) span() blocks.Span {
	return blocks.Span{Source: m.layer.source, Offset: m.offset, Size: m.Size}
}

// place sets where the member's bytes are, and reports whether the layer has them.
func (m *Member) place(layer *Layer, offset uint64, size uint32) bool {
	m.layer, m.offset, m.Size = layer, int64(offset), int64(size)
	return size == 0 || offset <= uint64(layer.Size) && m.offset+m.Size <= layer.Size
}

// Layer returns the layer that has the member's bytes, at [Member.Offset]. It
// is nil if they are not at hand, as when a split is missing.
//
// Where the bytes lie in no layer that a spec describes, as in a PAK, an SFAR's
// blocks or a member that a PAC 201 rebuilds, it is one named "content", which
// has no Spec. Only that of a PAK is among the [File.Layers].
func (m *Member) Layer() *Layer { return m.layer }

// Offset returns where the member's bytes start in its [Member.Layer].
func (m *Member) Offset() int64 { return m.offset }

// Open returns a reader of the member's bytes. It needs no closing, and works
// until the archive is closed.
func (m *Member) Open() (*io.SectionReader, error) {
	if m.err != nil {
		return nil, fault.InFile(m.err, m.archive.options.Name)
	}
	return io.NewSectionReader(memberReader{m}, 0, m.Size), nil
}

// memberReader names the file in the errors of a member's source.
type memberReader struct{ *Member }

func (r memberReader) ReadAt(p []byte, offset int64) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	n, err := r.layer.source.ReadAt(p, r.offset+offset)
	return n, fault.InFile(err, r.archive.options.Name)
}

// Find returns the member that a user means by query: its name or, in a package,
// its index, its object path or its own name, which is the end of that path. Case
// matters only where it tells members apart. If there is none, the error matches
// fs.ErrNotExist.
func (a *Archive) Find(query string) (*Member, error) {
	members := a.Members()
	if index, err := strconv.Atoi(query); err == nil && a.Package != nil {
		if index < 1 || index > len(members) {
			return nil, a.notFound("no export %d: the package has %d", index, len(members))
		}
		return members[index-1], nil
	}
	// Sorting takes about as long as this many searches, and a file of rows can name every member.
	const searchesPerSort = 32
	if a.finds.Add(1) > searchesPerSort {
		if found := a.byName().startingWith(query); len(found) > 0 && found[0].Name == query {
			return found[0], nil
		}
	}
	folded := membername.Fold(strings.ReplaceAll(query, `\`, "/"))
	for _, matches := range []func(*Member) bool{
		func(m *Member) bool { return m.Name == query },
		func(m *Member) bool { return query != "" && (m.Object == query || m.StoredName == query) },
		func(m *Member) bool { return membername.Fold(m.Name) == folded },
		func(m *Member) bool { return query != "" && strings.EqualFold(m.Object, query) },
		func(m *Member) bool { return query != "" && endsInNames(m.Object, query) },
	} {
		var found []*Member
		for _, m := range members {
			if matches(m) {
				found = append(found, m)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			err := fmt.Errorf("%q fits %d members; name one, such as %q (index %d) or %q (index %d)",
				query, len(found), found[0].Name, found[0].Index, found[1].Name, found[1].Index)
			return nil, fault.InFile(err, a.options.Name)
		}
	}
	return nil, a.notFound("no member %q", query)
}

// endsInNames reports whether the last whole names of an object path are names, whatever their case.
func endsInNames(path, names string) bool {
	dot := len(path) - len(names) - 1
	return dot >= 0 && path[dot] == '.' && strings.EqualFold(path[dot+1:], names)
}

func (f *File) notFound(format string, args ...any) error {
	return fault.InFile(fault.New(fs.ErrNotExist, format, args...), f.options.Name)
}
