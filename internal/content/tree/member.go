package tree

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
)

// MemberLayer is the name of the one layer in a member's tree.
const MemberLayer = "member"

// Member returns the tree inside one of the file's members. One of no known kind is a single payload.
func (t *Tree) Member(m *decompress.Member) (*Tree, error) {
	content, err := m.Open()
	if err != nil {
		return nil, err
	}
	l := &Layer{Name: MemberLayer, Size: m.Size, shared: t.shared, source: content, parse: parseUnknown}
	if t.file.IsPackage() {
		err = t.chooseForExport(l, m)
	} else {
		err = l.chooseSpec(m.StoredName)
	}
	if err != nil {
		return nil, fault.InFile(err, t.file.Options().Name)
	}
	return &Tree{t.shared, l, m}, nil
}

// chooseSpec finds the spec of a member, or of a loose file, by its name and its first bytes.
func (l *Layer) chooseSpec(name string) error {
	head := make([]byte, min(l.Size, int64(schema.HeadSize())))
	if _, err := io.ReadFull(l.Section(Range{End: l.Size}), head); err != nil {
		return err
	}
	switch spec := schema.ForMember(name, head); {
	case spec == nil:
	case spec.Member.Frame != "":
		l.Spec, l.parse = spec.Member.Frame, func(l *Layer) any { return parseFramed(l, spec) }
	default:
		l.Spec, l.parse = spec.ID, parseSpec
	}
	return nil
}

func parseUnknown(l *Layer) any {
	top := newRecord("", "No spec describes this member.", "")
	top.addPayload("data", "", Range{End: l.Size})
	return top
}

// parseFramed adds to the fields of a frame what another spec finds in the same bytes.
func parseFramed(l *Layer, spec *schema.Type) any {
	frame := parseSpec(l)
	frameType := schema.Of(frame)
	if frameType.Marks(frame).Errors != nil {
		return frame
	}
	_, _ = l.stream.Seek(0, io.SeekStart) // only a negative offset fails
	content, err := spec.Parse(l.stream)
	if _, isOtherVersion := errors.AsType[kaitai.ValidationNotEqualError](err); isOtherVersion {
		return frame
	}
	top := newRecord(frameType.ID, frameType.Doc, "")
	for _, field := range frameType.Fields {
		top.adopt(frame, field.ID)
	}
	end, _ := l.stream.Pos()
	top.add(schema.Field{ID: cmp.Or(spec.Member.FrameField, spec.ID)}, content, Range{End: end})
	return top
}

// parseContent lists the members of a layer that holds nothing else, such as the stream of a PAK.
func parseContent(l *Layer) any {
	var members memberList
	if archive, err := l.file.ReadTables(); err == nil { // or else the layer "file" shows why
		for _, m := range archive.Members() {
			if m.Layer() != nil && m.Layer().Name == l.Name && m.Offset()+m.Size <= l.Size {
				members = append(members, m)
			}
		}
	}
	slices.SortStableFunc(members, func(a, b *decompress.Member) int { return cmp.Compare(a.Offset(), b.Offset()) })
	top := newRecord("", "The members' bytes, once the blocks are decoded and joined.", "")
	top.add(schema.Field{ID: "members", Doc: "In the order of their bytes."}, &members, Range{End: l.Size})
	return top
}

// A memberList has an item for each member. They may leave gaps, or share bytes.
type memberList []*decompress.Member

func (l *memberList) Len() int    { return len(*l) }
func (l *memberList) FindDamage() {}
func (l *memberList) Err() error  { return nil }

func (l *memberList) Range(from, to int) (r Range) {
	for i, m := range (*l)[from:to] {
		if i == 0 {
			r.Start = m.Offset()
		}
		r.End = max(r.End, m.Offset()+m.Size)
	}
	return r
}

func (l *memberList) Item(i int) (any, bool) {
	item := newRecord("member", "", "{name}")
	item.add(schema.Field{ID: "name", Computed: true}, (*l)[i].Name, Range{})
	item.add(schema.Field{ID: "data", Payload: true}, nil, l.Range(i, i+1))
	return item, true
}

// MemberAt returns the member whose bytes a payload is, or nil. It reads all the file's tables.
func (t *Tree) MemberAt(n *Node) *decompress.Member {
	if !n.IsPayload() || n.Layer.Name == MemberLayer {
		return nil
	}
	archive, err := t.file.ReadTables()
	if err != nil {
		return nil
	}
	for _, m := range archive.Members() {
		if m.Offset() == n.span.Start && m.Size == n.span.Size() && m.Layer() != nil && m.Layer().Name == n.Layer.Name {
			return m
		}
	}
	return nil
}
