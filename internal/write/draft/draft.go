// Package draft holds the changes to an archive that are yet to be written.
// Edits fill a Draft, and the family's writer takes it from there.
package draft

import (
	"bytes"
	"context"
	"fmt"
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
	// Member stands for it among the draft's Members. Only [Draft.Add] sets it.
	Member *decompress.Member
}

// A Draft is an archive with changes. What it does not mention keeps its bytes.
// It is for one goroutine at a time.
type Draft struct {
	// Original is nil for an archive that is built from nothing.
	Original *decompress.Archive
	Added    []Addition
	// Parents, unless it is nil, replaces a PAC's list of parents.
	Parents []string
	// Whole, unless it is nil, replaces a file that has no members.
	Whole []byte
	// Anyway lets through the changes that [Draft.Risk] would refuse.
	Anyway bool

	// These go by Index, which a renamed export keeps.
	replaced map[int]Content
	removed  map[int]bool
	renamed  map[int]*decompress.Member
	tables
}

// New returns a draft of original without changes.
func New(original *decompress.Archive) *Draft {
	return &Draft{
		Original: original,
		replaced: map[int]Content{},
		removed:  map[int]bool{},
		renamed:  map[int]*decompress.Member{},
		tables:   tables{headers: map[int32]Header{}},
	}
}

// Atomically undoes all that change has done to the draft if it fails.
func (d *Draft) Atomically(change func() error) error {
	before, rewind := *d, d.MarkTables()
	before.Added, before.headers = slices.Clone(d.Added), maps.Clone(d.headers)
	before.replaced, before.removed = maps.Clone(d.replaced), maps.Clone(d.removed)
	before.renamed = maps.Clone(d.renamed)
	err := change()
	if err != nil {
		rewind()
		before.byPath, before.nameIndex, before.revision = nil, d.nameIndex, d.revision+1
		*d = before
		for i, added := range d.Added {
			if added.Member != nil {
				added.Member.Index, added.Member.Size = d.Original.NumMembers+i+1, added.Content.Size()
			}
		}
	}
	return err
}

// Risk refuses a change that would probably lose or break something, unless the
// user has said to make it anyway. The message says what would be lost.
func (d *Draft) Risk(format string, args ...any) error {
	if d.Anyway {
		return nil
	}
	return fault.With(fmt.Errorf(format, args...), fault.Anyway)
}

// Replace gives a member other content, unread. In an export, offsets into the
// file stay as the original had them: the writer moves them.
func (d *Draft) Replace(m *decompress.Member, content Content) {
	if added := d.addition(m); added != nil {
		added.Content, added.Member.Size = content, content.Size()
		return
	}
	d.replaced[m.Index] = content
}

// SetBytes is Replace, but the original's own bytes count as no change. A nil
// member is all of a file that has none.
func (d *Draft) SetBytes(m *decompress.Member, data []byte) {
	isOriginal := !d.IsAdded(m) && d.originalHas(m, data)
	switch {
	case m == nil && isOriginal:
		d.Whole = nil
	case m == nil:
		d.Whole = append([]byte{}, data...) // not nil, even if it is empty
	case isOriginal:
		delete(d.replaced, m.Index)
	default:
		d.Replace(m, bytes.NewReader(data))
	}
}

// originalHas is false for a member that cannot be read, which any bytes mend.
func (d *Draft) originalHas(m *decompress.Member, data []byte) bool {
	content, err := d.openOriginal(m)
	if err != nil || content.Size() != int64(len(data)) {
		return false
	}
	old, err := readAll(content, nil)
	return err == nil && bytes.Equal(old, data)
}

// Remove leaves a member out.
func (d *Draft) Remove(m *decompress.Member) {
	if d.IsAdded(m) {
		d.Added = slices.DeleteFunc(d.Added, func(a Addition) bool { return a.Member == m })
		for i, a := range d.Added {
			a.Member.Index = d.Original.NumMembers + i + 1
		}
		return
	}
	delete(d.replaced, m.Index)
	d.removed[m.Index] = true
}

// IsRemoved reports whether a member of the original is left out.
func (d *Draft) IsRemoved(m *decompress.Member) bool { return m != nil && d.removed[m.Index] }

// Replacement returns what Replace gave a member, or nil.
func (d *Draft) Replacement(m *decompress.Member) Content {
	if m == nil {
		return nil
	}
	return d.replaced[m.Index]
}

// Replaced returns the members that have other content, in the archive's order.
func (d *Draft) Replaced() []*decompress.Member { return inOrder(d, d.replaced) }

// Removed returns the members that are left out, in the archive's order.
func (d *Draft) Removed() []*decompress.Member { return inOrder(d, d.removed) }

func inOrder[T any](d *Draft, set map[int]T) (members []*decompress.Member) {
	for _, index := range slices.Sorted(maps.Keys(set)) {
		members = append(members, d.Member(index))
	}
	return members
}

// Open returns what a member holds with the changes so far. A nil member is all
// of a file that has none.
func (d *Draft) Open(m *decompress.Member) (Content, error) {
	switch {
	case m == nil && d.Whole != nil:
		return bytes.NewReader(d.Whole), nil
	case d.Replacement(m) != nil:
		return d.Replacement(m), nil
	case d.IsAdded(m):
		return d.addition(m).Content, nil
	}
	return d.openOriginal(m)
}

func (d *Draft) openOriginal(m *decompress.Member) (Content, error) {
	if m != nil {
		return originalOf(m)
	}
	file, err := d.Original.Layer("file")
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(file, 0, file.Size), nil
}

// Bytes reads what Open gives, if that is within the tables limit.
func (d *Draft) Bytes(ctx context.Context, m *decompress.Member, limits decompress.Limits) ([]byte, error) {
	content, err := d.Open(m)
	if err != nil {
		return nil, err
	}
	if limit := limits.WithDefaults().Tables; content.Size() > limit {
		return nil, fault.OverLimit("tables", limit, "takes %d bytes", content.Size())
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
	for ref := range d.headers {
		if int(ref) <= d.Original.NumMembers && d.replaced[int(ref)] == nil {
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
