package draft

import (
	"bytes"
	"io"
	"slices"
	"strconv"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/parse/stream"
)

// A Header is an export's entry in the table, less its size and offset.
type Header struct {
	Class, Super, Outer int32
	Name                Name
	Archetype           int32
	ObjectFlags         uint64
	// Components is stored only by ME1 and ME2.
	Components      []Component
	ExportFlags     uint32
	NetObjectCounts []int32
	PackageGUID     [16]byte
	PackageFlags    uint32
}

// Equal reports whether two headers have the same numbers.
func (h Header) Equal(o Header) bool {
	return h.Class == o.Class && h.Super == o.Super && h.Outer == o.Outer && h.Name == o.Name && h.Archetype == o.Archetype &&
		h.ObjectFlags == o.ObjectFlags && h.ExportFlags == o.ExportFlags && h.PackageGUID == o.PackageGUID && h.PackageFlags == o.PackageFlags &&
		slices.Equal(h.Components, o.Components) && slices.Equal(h.NetObjectCounts, o.NetObjectCounts)
}

// A Component is a subobject that an export's entry lists by name.
type Component struct {
	Name Name
	// Export is a reference, and so one more than what is stored.
	Export int32
}

// The object flags that decide how an export's data is read, and the one export flag.
const (
	IsClassDefault = 0x200
	HasStack       = 1 << 57
	IsForced       = 1
)

// Header returns an export's header with the changes so far. The caller must not change its lists.
func (d *Draft) Header(export int32) (Header, error) {
	if h, isChanged := d.headers[export]; isChanged {
		return h, nil
	}
	if err := d.readHeaders(); err != nil {
		return Header{}, err
	}
	return d.storedHeaders[export-1], nil
}

// readHeaders parses the export table on a stream of its own, since other goroutines may be reading the package.
func (d *Draft) readHeaders() error {
	if d.storedHeaders != nil || d.Original.NumMembers == 0 {
		return nil
	}
	t, plain, limits := d.Original.Package.Tables, d.Original.Members()[0].Layer(), d.Original.Options().Limits
	s := stream.New(plain, plain.Size, stream.Bounded(plain.Size, limits.Tables, limits.Count))
	if _, err := s.Seek(int64(t.OfsExports), io.SeekStart); err != nil {
		return err
	}
	headers := make([]Header, d.Original.NumMembers)
	for i := range headers {
		var e gen.PccPackage_ExportEntry
		if err := e.Read(s, t, t); err != nil {
			return err
		}
		headers[i] = headerOf(&e)
	}
	d.storedHeaders = headers
	return nil
}

func headerOf(e *gen.PccPackage_ExportEntry) Header {
	h := Header{
		Class: e.ClassRef, Super: e.SuperRef, Outer: e.Outer, Name: Name{e.ObjectName.Index, e.ObjectName.Number}, Archetype: e.Archetype,
		ObjectFlags: uint64(e.ObjectFlags.High)<<32 | uint64(e.ObjectFlags.Low), ExportFlags: e.ExportFlags.Bits,
		NetObjectCounts: append([]int32(nil), e.NetObjectCounts...), PackageGUID: [16]byte(e.PackageGuid), PackageFlags: e.PackageFlags.Bits,
	}
	for _, c := range e.Components {
		h.Components = append(h.Components, Component{Name{c.Name.Index, c.Name.Number}, c.ExportIndex + 1})
	}
	return h
}

// NewHeader returns the header of an export that was added or given another. ok is false for any other.
func (d *Draft) NewHeader(export int32) (h Header, ok bool) {
	h, ok = d.headers[export]
	return h, ok
}

// Revision changes whenever a header does, and so tells when to forget what was worked out from them.
func (d *Draft) Revision() int { return d.revision }

// SetHeaders gives exports other headers, and adds those whose numbers follow the
// last one's, without data. All references in them must be in range afterwards.
// An export whose path or class changes becomes another Member with the same Index.
func (d *Draft) SetHeaders(headers map[int32]Header) error {
	if err := d.readHeaders(); err != nil {
		return err
	}
	objects, hasMoved := d.Objects(), false
	last := int32(objects.NumExports())
	d.revision++
	for ref, h := range headers {
		if old, exists := objects.Entry(ref); exists {
			hasMoved = hasMoved || old.Outer != h.Outer || old.Class != h.Class || (Name{old.NameIndex, old.NameNumber}) != h.Name
		} else {
			d.addedExports++
		}
		d.headers[ref] = h
		if int(ref) <= len(d.storedHeaders) && h.Equal(d.storedHeaders[ref-1]) {
			delete(d.headers, ref)
		}
	}
	for ref := last + 1; int(ref) <= objects.NumExports(); ref++ {
		objects.index(ref)
	}
	if hasMoved {
		d.hasMoved, d.byPath = true, nil
		for _, m := range d.Members() {
			if named := objects.describe(*m); named.Object != m.Object || named.Class != m.Class {
				d.rename(named)
			}
		}
	}
	for ref := last + 1; int(ref) <= objects.NumExports(); ref++ {
		m := objects.describe(decompress.Member{Index: int(ref)})
		d.Add(m, m.Object, bytes.NewReader(nil))
	}
	return nil
}

// describe returns a member with the path, class and name that its header now gives it.
func (o *Objects) describe(m decompress.Member) *decompress.Member {
	ref := int32(m.Index)
	path, hasPath := o.Path(ref)
	class, _ := o.ClassName(ref)
	if !hasPath || path == m.Object && class == m.Class {
		return &m
	}
	stored := membername.Stored{Folder: o.folderOf(ref), Extension: "." + class}
	stored.Stem, _ = o.ObjectName(ref)
	if len(o.Find(path)) > 1 {
		stored.Stem += "~" + strconv.Itoa(m.Index)
	}
	m.Name, m.Object, m.Class = membername.Assign([]membername.Stored{stored})[0], path, class
	return &m
}

// folderOf takes an object that has a path.
func (o *Objects) folderOf(ref int32) membername.Folder {
	entry, _ := o.Entry(ref)
	if entry.Outer == 0 {
		return membername.Folder{}
	}
	name, _ := o.ObjectName(entry.Outer)
	return o.folderOf(entry.Outer).Sub(name)
}
