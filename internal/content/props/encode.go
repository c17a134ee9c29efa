package props

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"example.com/kdump/internal/write/draft"
)

// An encoder turns values into bytes, and appends the names that they need to a draft.
type encoder struct {
	draft *draft.Draft
	// exact finds the package's own names by their spelling, as two may differ only in case.
	exact       map[string]uint32
	isNewLayout bool
	isWide      bool // all strings are UTF-16
}

var little = binary.LittleEndian

func newEncoder(d *draft.Draft) *encoder {
	p := d.Original.Package
	e := &encoder{draft: d, exact: make(map[string]uint32, p.NumNames()), isNewLayout: p.EngineNumber() == 3, isWide: p.GameNumber() == 3}
	for i, text := range slices.Backward(d.Names()[:p.NumNames()]) {
		e.exact[text] = uint32(i)
	}
	return e
}

func (r *Reader) ownEncoder() *encoder {
	if r.encoder == nil {
		r.encoder = newEncoder(r.draft)
	}
	return r.encoder
}

// Encode returns a list of properties as this package stores it, with the None that ends
// it. Names that it lacks are appended. The references must be its own.
func (r *Reader) Encode(list []Property) []byte { return r.ownEncoder().list(nil, list) }

// list appends tags, and the None that ends them.
func (e *encoder) list(out []byte, properties []Property) []byte {
	for i := range properties {
		out = e.tag(out, &properties[i])
	}
	return e.name(out, none)
}

func (e *encoder) tag(out []byte, p *Property) []byte {
	if p.stored != nil {
		return append(out, p.stored...)
	}
	out = e.name(e.name(out, p.Name), Name{Text: p.Type})
	sizeAt := len(out)
	out = little.AppendUint32(little.AppendUint32(out, 0), p.ArrayIndex)
	switch {
	case p.Type == "BoolProperty": // its value is part of the tag
		out = e.value(out, p.Type, p.Value == true)
		if !e.isNewLayout {
			out = append(out, 0, 0, 0)
		}
		return out
	case p.Type == "ByteProperty" && e.isNewLayout && p.Of.Text == "":
		out = e.name(out, none)
	case p.Type == "ByteProperty" && e.isNewLayout, p.Type == "StructProperty":
		out = e.name(out, p.Of)
	}
	start := len(out)
	out = e.value(out, p.Type, p.Value)
	little.PutUint32(out[sizeAt:], uint32(len(out)-start))
	return out
}

func (e *encoder) value(out []byte, valueType string, value any) []byte {
	switch v := value.(type) {
	case bool:
		if v {
			return append(out, 1)
		}
		return append(out, 0)
	case int64:
		if isByte(valueType) {
			return append(out, byte(v))
		}
		return little.AppendUint32(out, uint32(v))
	case float32:
		return little.AppendUint32(out, math.Float32bits(v))
	case string:
		return e.string(out, v)
	case Name:
		return e.name(out, v)
	case Ref:
		return little.AppendUint32(out, uint32(v))
	case Delegate:
		return e.name(little.AppendUint32(out, uint32(v.Object)), v.Function)
	case Struct:
		if !v.IsBinary() {
			return e.list(out, v)
		}
		for _, field := range v {
			out = e.bare(out, field.Type, field.Value, field.stored)
		}
	case *Array:
		out = little.AppendUint32(out, uint32(v.Count))
		if v.Elements == nil {
			return append(out, v.Raw...)
		}
		for i, element := range v.Elements {
			out = e.bare(out, v.ElementType, element, v.storedElement(i))
		}
	case Raw:
		return append(out, v...)
	}
	return out
}

func (e *encoder) bare(out []byte, valueType string, value any, stored []byte) []byte {
	if stored != nil {
		return append(out, stored...)
	}
	return e.value(out, valueType, value)
}

func (a *Array) storedElement(i int) []byte {
	if i < len(a.stored) {
		return a.stored[i]
	}
	return nil
}

func isByte(valueType string) bool {
	return valueType == "ByteProperty" || valueType == "BioMask4Property"
}

// split returns a name as the games would store it, even if some tool has also
// put it into the table with its number in its text.
func (e *encoder) split(name string) Name {
	text, number := draft.SplitName(name)
	if _, known := e.exact[text]; known {
		return Name{text, number}
	}
	return Name{Text: name}
}

// knows reports whether the package has a name, whatever its case.
func (e *encoder) knows(name string) bool {
	text, _ := draft.SplitName(name)
	_, isExact := e.exact[name]
	return isExact || slices.ContainsFunc(e.draft.Names(), func(own string) bool { return strings.EqualFold(own, name) || strings.EqualFold(own, text) })
}

// namesLike returns the package's names that start as an enum's value does, up to its underscore.
func (e *encoder) namesLike(value any) []string {
	name, _ := value.(Name)
	prefix, _, hasPrefix := strings.Cut(name.Text, "_")
	return slices.DeleteFunc(e.draft.Names(), func(own string) bool { return !hasPrefix || !strings.HasPrefix(own, prefix+"_") })
}

// respell returns a name as it was given if the package spells it so, and otherwise as it is declared.
func (e *encoder) respell(given, declared string) Name {
	if _, known := e.exact[given]; known {
		return e.split(given)
	}
	return e.split(declared)
}

func (e *encoder) name(out []byte, n Name) []byte {
	index, known := e.exact[n.Text]
	stored := draft.Name{Index: index, Number: n.Number}
	if !known {
		stored = e.draft.Name(n.String())
	}
	return little.AppendUint32(little.AppendUint32(out, stored.Index), uint32(stored.Number))
}

func (e *encoder) string(out []byte, text string) []byte {
	if text == "" {
		return little.AppendUint32(out, 0)
	}
	units := append(utf16.Encode([]rune(text)), 0)
	if e.isWide || slices.Max(units) > math.MaxUint8 {
		out = little.AppendUint32(out, uint32(-len(units)))
		for _, unit := range units {
			out = little.AppendUint16(out, unit)
		}
		return out
	}
	out = little.AppendUint32(out, uint32(len(units)))
	for _, unit := range units {
		out = append(out, byte(unit))
	}
	return out
}
