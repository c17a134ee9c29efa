package doc

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/write/draft"
)

// Kinds returns those that hold the part, one for each of its regions, in their order.
func (p Part) Kinds() (kinds []*Kind) {
	var isTaken [Data - Header + 1]bool
	for _, k := range p.File.table.Kinds {
		if !isTaken[k.Region-Header] && k.Holds(p) {
			isTaken[k.Region-Header], kinds = true, append(kinds, k)
		}
	}
	slices.SortFunc(kinds, func(a, b *Kind) int { return int(a.Region - b.Region) })
	return kinds
}

// IsLoose reports whether any kind holds a file by itself. It is for [decompress.Options].
func (t *Table) IsLoose(name string, head []byte) bool { return len(t.looseKinds(name, head)) > 0 }

// IsStructured is IsLoose for the kinds that are not plain.
func (t *Table) IsStructured(name string, head []byte) bool {
	return slices.ContainsFunc(t.looseKinds(name, head), func(k *Kind) bool { return !k.IsPlain })
}

func (t *Table) looseKinds(name string, head []byte) []*Kind {
	options := decompress.Options{Name: name, IsLoose: func(string, []byte) bool { return true }}
	start, err := options.NewReader(bytes.NewReader(head), int64(len(head)))
	if err != nil {
		return nil
	}
	return t.NewFile(draft.New(start), Options{}).Part(nil).Kinds()
}

// A Section is one kind's share of a part's document.
type Section struct {
	Kind *Kind
	Doc
}

// A Document is all that the kinds make of a part. As a Node, it has the parts of all their roots.
type Document struct {
	Part     Part
	Sections []Section
}

// Open returns the part's document, which has no sections if no kind holds it.
// With an error, it has what could be read.
func (p Part) Open(ctx context.Context) (*Document, error) { return p.OpenAs(ctx, p.Kinds()) }

// OpenAs is Open with only some of the part's Kinds.
func (p Part) OpenAs(ctx context.Context, kinds []*Kind) (*Document, error) {
	d := &Document{Part: p}
	if len(kinds) > 1 { // they share one reading
		data, err := p.Bytes(ctx)
		if err != nil {
			return d, p.Locate(err)
		}
		p = p.With(data)
	}
	var first error
	for _, k := range kinds {
		opened, err := k.Open(ctx, p)
		if err == nil {
			d.Sections = append(d.Sections, Section{k, opened})
			if damaged, ok := opened.(Damaged); ok {
				err = damaged.Damage()
			}
		}
		if first == nil { // later regions fail for the same damage
			first = p.Locate(err)
		}
	}
	return d, first
}

func (d *Document) Step() Step   { return "" }
func (d *Document) Shape() Shape { return Record }
func (d *Document) Text() string { return "" }

// Type is that of the last section's root, such as the name of a struct.
func (d *Document) Type() string {
	if len(d.Sections) == 0 {
		return ""
	}
	return d.Sections[len(d.Sections)-1].Root().Type()
}

func (d *Document) Parts() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for _, s := range d.Sections {
			for part := range s.Root().Parts() {
				if !yield(part) {
					return
				}
			}
		}
	}
}

// Get returns the node at a path, or nil.
func (d *Document) Get(path Path) Node {
	if path == "" {
		return d
	}
	for _, s := range d.Sections {
		if found := Find(s.Root(), path); found != nil {
			return found
		}
	}
	return nil
}

// Parts returns one for each of the file's members, or the only one of a file that has none.
func (f *File) Parts() []Part {
	if !f.Original.HasMembers() {
		return []Part{f.Part(nil)}
	}
	members := f.Members()
	parts := make([]Part, len(members))
	for i, m := range members {
		parts[i] = f.Part(m)
	}
	return parts
}

// FindPart returns the part that an address names.
func (f *File) FindPart(member string) (Part, error) {
	switch hasMembers := f.Original.HasMembers(); {
	case !hasMembers && (member == "" || strings.EqualFold(member, filepath.Base(f.Path()))):
		return f.Part(nil), nil
	case !hasMembers:
		return Part{}, f.Part(nil).Locate(errors.New("has no members, so an address in it is a path alone"))
	case member == "":
		return Part{}, f.Part(nil).Locate(errors.New("has members, so an address in it is MEMBER:PATH"))
	}
	m, err := f.Draft.Find(member)
	return f.Part(m), err
}

// Each visits parts in order with their bytes at hand, which it decodes in bulk.
// One that cannot be read comes with its error. It ends at an error of visit.
func (f *File) Each(ctx context.Context, parts []Part, visit func(Part, error) error) error {
	isStored := func(p Part) bool { return p.Member != nil && p.data == nil && !p.isPending() }
	for len(parts) > 0 {
		var run []*decompress.Member
		for len(run) < len(parts) && isStored(parts[len(run)]) {
			run = append(run, parts[len(run)].Member)
		}
		var err error
		if len(run) == 0 {
			err = visit(parts[0], nil)
		} else {
			err = exports.Each(ctx, f.Original, f.Limits(), run, func(m *decompress.Member, data []byte, err error) error {
				return visit(f.Part(m).With(data), f.Part(m).Locate(err))
			})
		}
		if err != nil {
			return err
		}
		parts = parts[max(len(run), 1):]
	}
	return nil
}
