package tree

import (
	"bytes"
	"io"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/schema"
)

// MemberLayer is the name of the one layer in a member's tree.
const MemberLayer = "member"

// memberSpecs says which spec describes a member, by its first bytes.
var memberSpecs = []struct {
	magic string
	top   any
}{
	{"DDS ", (*fragment.DdsFile)(nil)},
	{"NTSI", (*fragment.NtsiStandIn)(nil)},
	{"BINA200L", (*fragment.BinaFile)(nil)},
	{"BINA210L", (*fragment.BinaFile)(nil)},
}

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
		err = l.chooseByMagic(m)
	}
	if err != nil {
		return nil, fault.InFile(err, t.file.Options().Name)
	}
	return &Tree{t.shared, l, m}, nil
}

func (l *Layer) chooseByMagic(m *decompress.Member) error {
	head := make([]byte, min(l.Size, 16))
	if _, err := io.ReadFull(l.Section(Range{End: l.Size}), head); err != nil {
		return err
	}
	for _, kind := range memberSpecs {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			l.Spec, l.parse = schema.Of(kind.top).ID, parseSpec
		}
	}
	if l.Spec == "bina_file" && strings.EqualFold(m.Extension, "cnvrs-text") {
		l.parse = parseTextSheet
	}
	return nil
}

func parseUnknown(l *Layer) any {
	top := newRecord("", "No spec describes this member.", "")
	top.addPayload("data", "", Range{End: l.Size})
	return top
}

// parseTextSheet adds to a BINA file the records that its body holds. The specs
// are apart because only a member's extension tells what the body is.
func parseTextSheet(l *Layer) any {
	frame := parseSpec(l)
	frameType := schema.Of(frame)
	if frameType.Marks(frame).Errors != nil {
		return frame
	}
	_, _ = l.stream.Seek(0, io.SeekStart) // only a negative offset fails
	sheet := fragment.NewCnvrsText()
	if sheet.Read(l.stream, nil, sheet) != nil {
		return frame // of another version
	}
	top := newRecord(frameType.ID, frameType.Doc, "")
	for _, field := range frameType.Fields {
		top.adopt(frame, field.ID)
	}
	end, _ := l.stream.Pos()
	top.add(schema.Field{ID: "sheet"}, sheet, Range{End: end})
	return top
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
