// Package draft holds the changes to an archive that are yet to be written.
// Edits of text, textures and properties fill a Draft, and the family's writer
// takes it from there.
package draft

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
)

// Content is the bytes of a member. A *bytes.Reader and an *io.SectionReader are such.
type Content interface {
	io.ReaderAt
	Size() int64
}

// An Addition is a member that the original lacks.
type Addition struct {
	// Label is what messages call it, such as the path of its file.
	Label      string
	StoredName string
	// Type is a PAC's resource type. If it is empty, the extension decides.
	Type    string
	Content Content
}

// A Draft is an archive with changes. What it does not mention keeps its bytes.
// It is for one goroutine at a time.
type Draft struct {
	// Original is nil for an archive that is built from nothing.
	Original *decompress.Archive
	Added    []Addition
	// Parents, unless it is nil, replaces a PAC's list of parents.
	Parents []string
	// Whole, unless it is nil, replaces a file that has no members: a talk table.
	Whole []byte

	replaced map[*decompress.Member]Content
	removed  map[*decompress.Member]bool
	donors   map[*decompress.Member]*decompress.Member
	tables
}

// New returns a draft of original without changes.
func New(original *decompress.Archive) *Draft {
	return &Draft{
		Original: original,
		replaced: map[*decompress.Member]Content{},
		removed:  map[*decompress.Member]bool{},
		donors:   map[*decompress.Member]*decompress.Member{},
	}
}

// Replace gives a member of the original other content, unread. In an export,
// offsets into the file stay as the original had them: the writer moves them.
func (d *Draft) Replace(m *decompress.Member, content Content) { d.replaced[m] = content }

// Transplant is Replace with an export of another package, whose offsets count in that one.
func (d *Draft) Transplant(m, from *decompress.Member) error {
	content, err := originalOf(from)
	if err == nil {
		d.replaced[m], d.donors[m] = content, from
	}
	return err
}

// Donor returns the member by whose place the offsets inside an export count: itself, unless it was transplanted.
func (d *Draft) Donor(m *decompress.Member) *decompress.Member { return cmp.Or(d.donors[m], m) }

// SetBytes is Replace, but the original's own bytes count as no change.
func (d *Draft) SetBytes(m *decompress.Member, data []byte) {
	if int64(len(data)) == m.Size {
		// A member that cannot be read is mended by any bytes.
		if old, err := readAll(originalOf(m)); err == nil && bytes.Equal(old, data) {
			delete(d.replaced, m)
			delete(d.donors, m)
			return
		}
	}
	d.Replace(m, bytes.NewReader(data))
}

// Remove leaves a member of the original out.
func (d *Draft) Remove(m *decompress.Member) {
	delete(d.replaced, m)
	d.removed[m] = true
}

// IsRemoved reports whether a member of the original is left out.
func (d *Draft) IsRemoved(m *decompress.Member) bool { return d.removed[m] }

// Replacement returns what Replace gave a member, or nil.
func (d *Draft) Replacement(m *decompress.Member) Content { return d.replaced[m] }

// Replaced returns the members that have other content, in the archive's order.
func (d *Draft) Replaced() []*decompress.Member { return inOrder(d.replaced) }

// Removed returns the members that are left out, in the archive's order.
func (d *Draft) Removed() []*decompress.Member { return inOrder(d.removed) }

func inOrder[T any](set map[*decompress.Member]T) []*decompress.Member {
	return slices.SortedFunc(maps.Keys(set), func(a, b *decompress.Member) int { return a.Index - b.Index })
}

// Open returns what a member holds with the changes so far.
func (d *Draft) Open(m *decompress.Member) (Content, error) {
	if content := d.replaced[m]; content != nil {
		return content, nil
	}
	return originalOf(m)
}

// Bytes reads what Open gives, if that is within the tables limit.
func (d *Draft) Bytes(ctx context.Context, m *decompress.Member, limits decompress.Limits) ([]byte, error) {
	content, err := d.Open(m)
	if err != nil {
		return nil, err
	}
	if limit := limits.WithDefaults().Tables; content.Size() > limit {
		return nil, fault.OverLimit("tables", limit, "%s takes %d bytes", m.Name, content.Size())
	}
	return readAll(content, ctx.Err())
}

func originalOf(m *decompress.Member) (Content, error) {
	reader, err := m.Open()
	if err != nil {
		return nil, err
	}
	return reader, nil
}

func readAll(content Content, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	data := make([]byte, content.Size())
	_, err = io.ReadFull(io.NewSectionReader(content, 0, content.Size()), data)
	return data, err
}

// Changed counts the members that are replaced, added, removed or given another
// header. A file without members counts as one.
func (d *Draft) Changed() int {
	if d.Whole != nil {
		return 1
	}
	changed := len(d.replaced) + len(d.Added) + len(d.removed)
	for m := range d.headers {
		if d.replaced[m] == nil {
			changed++
		}
	}
	return changed
}

// IsUnchanged reports whether writing the draft would only copy the original.
func (d *Draft) IsUnchanged() bool {
	return d.Original != nil && d.Changed() == 0 && len(d.addedNames)+len(d.addedImports) == 0 &&
		(d.Parents == nil || slices.Equal(d.Parents, d.Original.Parents))
}
