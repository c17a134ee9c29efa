package cnvrs

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/format/bina"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
)

// The sizes of the records. A reader claims their fields but not their reserved
// ends, so that anything which is stored there counts as unknown.
const (
	headerSize     = bina.HeaderSize
	sheetSize      = 32
	entrySize      = 48
	attributesSize = 32
	pointerSize    = bina.PointerSize

	version    = 6
	stringKind = 3 // of a parameter
)

type reader struct {
	sheet *Sheet
	body  []byte
	// claimed marks the bytes of the body that are part of something known.
	claimed        []bool
	fonts, layouts map[uint64]*Style // by offset
	// wide are the settings of 16 bytes, by their offset.
	wide map[*setting]uint64
	err  error // the first
}

// Read parses a member.
func Read(ctx context.Context, data []byte, bounds stream.Options) (*Sheet, error) {
	frame, err := bina.Read(data, bounds)
	if err != nil {
		return nil, err
	}
	parsed := fragment.NewCnvrsText()
	if err := parsed.Read(stream.FromBytes(data, bounds), nil, parsed); err != nil {
		if parsed.Version != version && parsed.Version != 0 {
			err = fault.At(fault.Unsupported("found %d, but only text of version %d is known", parsed.Version, version), "version", headerSize)
		}
		return nil, err
	}
	stored, err := parsed.Entries()
	if err != nil {
		return nil, err
	}
	s := &Sheet{LanguageIndex: parsed.LanguageIndex, listsNullStyles: listsNull(frame)}
	r := &reader{sheet: s, body: frame.Body, claimed: make([]bool, len(frame.Body)),
		fonts: map[uint64]*Style{}, layouts: map[uint64]*Style{}, wide: map[*setting]uint64{}}
	s.Language = r.text(parsed.Language)
	if r.err != nil {
		return nil, fault.At(r.err, "language", -1)
	}
	r.claim(0, 4)
	r.claim(pointerSize, 2*pointerSize)
	r.claim(parsed.OfsEntries, uint64(len(stored))*entrySize)
	place := make(map[*Entry]uint64, len(stored))
	for i, record := range stored {
		e := r.entry(record)
		if err := cmp.Or(ctx.Err(), fault.At(r.err, fmt.Sprintf("entries.%d", i), -1)); err != nil {
			return nil, err
		}
		s.Entries, place[e] = append(s.Entries, e), record.OfsAttributes
	}
	s.body = slices.SortedStableFunc(slices.Values(s.Entries), func(a, b *Entry) int { return cmp.Compare(place[a], place[b]) })
	r.claimWideSettings()
	for at, b := range r.body {
		if b != 0 && !r.claimed[at] {
			r.cannotWrite("the byte at 0x%X belongs to no record that is known", headerSize+at)
			break
		}
	}
	return s, nil
}

func listsNull(frame *bina.File) bool {
	pointers, _ := frame.Pointers() // a sheet is read without the offset table, and written with a new one
	return slices.ContainsFunc(pointers, func(p bina.Pointer) bool { return p.To == 0 })
}

// follow returns the value of an instance, and leaves its error with the reader.
// After an error it reads nothing more.
func follow[T any](r *reader, instance func() (T, error)) (value T) {
	if r.err == nil {
		value, r.err = instance()
	}
	if r.err != nil {
		var none T
		return none
	}
	return value
}

func (r *reader) text(ref *fragment.CnvrsText_StringRef) string { return follow(r, ref.Value) }

func (r *reader) cannotWrite(format string, args ...any) {
	if r.sheet.Unwritable == nil {
		r.sheet.Unwritable = fault.Unsupported("cannot be rewritten without loss: "+format, args...)
	}
}

func (r *reader) claim(offset, size uint64) {
	if size > 0 && offset+size > uint64(len(r.body)) {
		r.cannotWrite("the record at 0x%X is not within the body", headerSize+offset)
		return
	}
	for i := range size {
		r.claimed[offset+i] = true
	}
}

func (r *reader) entry(record *fragment.CnvrsText_Entry) *Entry {
	e := &Entry{ID: record.Id, Key: r.text(record.Key)}
	text := follow(r, record.Text)
	e.Text = make([]uint16, len(text)/2)
	_, _ = binary.Decode(text, binary.LittleEndian, e.Text) // the sizes agree
	r.claim(record.OfsText, uint64(len(text)))

	if attributes := follow(r, record.Attributes); attributes != nil {
		r.claim(record.OfsAttributes, attributesSize-pointerSize)
		if attributes.Key.OfsValue != record.Key.OfsValue && r.text(attributes.Key) != e.Key {
			r.cannotWrite("the attributes of %q have another key", e.Key)
		}
		e.Font, e.Layout = r.font(attributes), r.layout(attributes)
	}
	if list := follow(r, record.Parameters); list != nil {
		r.claim(record.OfsParameters, 2*pointerSize)
		e.Parameters = r.parameters(list, e.Key)
	}
	return e
}

func (r *reader) parameters(list *fragment.CnvrsText_ParameterList, key string) (parameters []Parameter) {
	items := follow(r, list.Items)
	r.claim(list.OfsItems, uint64(len(items))*pointerSize)
	for _, item := range items {
		p := follow(r, item.Parameter)
		switch {
		case p == nil:
			return nil
		case p.Kind != stringKind:
			r.cannotWrite("%q has a parameter of the unknown type %d", key, p.Kind)
		default:
			r.claim(item.OfsParameter, 3*pointerSize)
			parameters = append(parameters, Parameter{r.text(p.Name), r.text(p.Value)})
		}
	}
	return parameters
}

func (r *reader) font(attributes *fragment.CnvrsText_Attributes) *Style {
	at := attributes.OfsFont
	if r.fonts[at] == nil {
		if font := follow(r, attributes.Font); font != nil {
			r.claim(at, (2+fontSettings)*pointerSize)
			r.fonts[at] = r.style(r.text(font.Name), r.text(font.Typeface), font.Settings)
		}
	}
	return r.fonts[at]
}

func (r *reader) layout(attributes *fragment.CnvrsText_Attributes) *Style {
	at := attributes.OfsLayout
	if r.layouts[at] == nil {
		if layout := follow(r, attributes.Layout); layout != nil {
			r.claim(at, (1+layoutSettings)*pointerSize)
			r.layouts[at] = r.style(r.text(layout.Name), "", layout.Settings)
		}
	}
	return r.layouts[at]
}

func (r *reader) style(name, typeface string, stored []*fragment.CnvrsText_Setting) *Style {
	var slots []int
	for slot, s := range stored {
		if s.OfsValue != 0 {
			slots = append(slots, slot)
		}
	}
	slices.SortStableFunc(slots, func(a, b int) int { return cmp.Compare(stored[a].OfsValue, stored[b].OfsValue) })
	style := &Style{Name: name, Typeface: typeface}
	for i, slot := range slots {
		value := follow(r, stored[slot].Value)
		style.settings[i] = setting{slot, string(value)}
		r.claim(stored[slot].OfsValue, uint64(min(len(value), halfWide)))
		if len(value) > halfWide {
			r.wide[&style.settings[i]] = stored[slot].OfsValue
		}
	}
	return style
}

// halfWide is how much of a layout's one wide setting every tool stores.
const halfWide = 8

// claimWideSettings takes a second half for zero if another record lies there.
func (r *reader) claimWideSettings() {
	var whole []uint64
	for s, offset := range r.wide {
		half := offset + halfWide
		if half+halfWide > uint64(len(r.body)) || slices.Contains(r.claimed[half:half+halfWide], true) {
			s.value = s.value[:halfWide] + string(make([]byte, halfWide))
		} else {
			whole = append(whole, half)
		}
	}
	for _, half := range whole {
		r.claim(half, halfWide)
	}
}
