package text

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/talktable"
	"example.com/kdump/internal/write/draft"
)

// sizeProperty repeats the number of the table's slots.
const sizeProperty = "m_nHashTableSize"

// talkExport is the store of a BioTlkFile export.
type talkExport struct {
	talk
	// head and trailer are the bytes before and after the table.
	head, trailer []byte
	// listAt and sizeAt are where in head the properties start, and where the
	// value of sizeProperty does. The second is 0 if there is none.
	listAt, sizeAt int64
	// otherTags describes the other properties, of which no real export has any.
	otherTags []string
}

func (r *reader) parseTalkExport(m *decompress.Member, data []byte) (*Table, error) {
	s := stream.FromBytes(data, stream.Options{MaxItems: r.limits.Count})
	var export talkExport
	if err := r.skipProperties(s, m, &export); err != nil {
		return nil, err
	}
	export.head = data[:position(s)]
	table, err := talktable.ReadExport(s)
	if err != nil {
		return nil, err
	}
	export.talk, export.trailer = talk{table, r.decoder}, data[position(s):]
	r.repeated += int64(table.Len()) * int64(len(m.Object))
	return &Table{Member: m, Language: LanguageOf(r.archive, m), store: export}, r.checkRepeated()
}

func (r *reader) skipProperties(s *kaitai.Stream, m *decompress.Member, export *talkExport) error {
	isNewLayout := r.archive.Package.EngineNumber() == 3
	entry, _ := r.archive.Package.Entry(int32(m.Index))
	prefix := gen.NewPccExportPrefix(isNewLayout, entry.HasStack, false, false, false)
	if err := prefix.Read(s, nil, prefix); err != nil {
		return err
	}
	export.listAt = position(s)
	for count := int64(0); ; count++ {
		p := gen.NewPccProperty(r.names(), isNewLayout)
		err := cmp.Or(stream.CheckCount(s, count), p.Read(s, nil, p))
		if err != nil || p.Tag == nil {
			return fault.At(err, "properties", -1)
		}
		name, _ := p.Name.Text() // its index was checked when it was read
		if strings.EqualFold(name, sizeProperty) && len(p.Tag.Value) == 4 {
			export.sizeAt = position(s) - 4
		} else {
			export.otherTags = append(export.otherTags, fmt.Sprintf("%.100s %d %d %x", name, p.Tag.BoolByte, p.Tag.BoolWord, p.Tag.Value))
		}
	}
}

func position(s *kaitai.Stream) int64 {
	at, _ := stream.Pos(s) // a stream over bytes knows it
	return at
}

func (x talkExport) rewrite(ctx context.Context, d *draft.Draft, entries []Entry, edits []Edit) ([]byte, error) {
	result, blanks, err := x.edited(entries, edits, func(e Entry, _ bool) error {
		if e.Female {
			return errors.New("is a female variant, and in a package each gender has an export of its own")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	table, numSlots, err := talktable.WriteExport(ctx, result, blanks)
	if err != nil {
		return nil, err
	}
	data := slices.Concat(x.head, table, x.trailer)
	if x.sizeAt > 0 {
		binary.LittleEndian.PutUint32(data[x.sizeAt:], uint32(numSlots))
		return data, nil
	}
	// An empty table has no such tag, since 0 is the default.
	tag, err := binary.Append(nil, binary.LittleEndian, struct {
		Name, Type              draft.Name
		Size, ArrayIndex, Value int32
	}{d.Name(sizeProperty), d.Name("IntProperty"), 4, 0, int32(numSlots)})
	return slices.Insert(data, int(x.listAt), tag...), err
}

func (x talkExport) sameBesidesText(other store) bool {
	o, ok := other.(talkExport)
	return ok && bytes.Equal(x.head[:x.listAt], o.head[:o.listAt]) && slices.Equal(x.otherTags, o.otherTags) && bytes.Equal(x.trailer, o.trailer)
}
