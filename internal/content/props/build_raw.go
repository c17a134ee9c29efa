package props

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/classes"
)

// Bytes of unknown type have no one spelling: 20 may be an integer, a float or an
// object. So the text of a raw element says its type, as in "int32:20" or "20.0".

// rawElementText spells an element as typedElement takes it.
func (o *Objects) rawElementText(data Raw, isName bool) string {
	switch {
	case len(data) == WordSize:
		return "int32:" + strconv.FormatInt(data.Word(0), 10)
	case isName:
		return "name:" + o.rawName(data).String()
	}
	return hex.EncodeToString(data)
}

func (o *Objects) rawName(data Raw) Name {
	return Name{o.nameAt(int32(data.Word(0))), int32(data.Word(1))}
}

// mayBeNames reports whether each element of a raw array would be a sound name. Zeros tell nothing.
func (o *Objects) mayBeNames(a *Array) bool {
	if a.Elements != nil || a.ElementSize() != nameSize {
		return false
	}
	const largestNumber = 1 << 16
	for data := range slices.Chunk(a.Raw, nameSize) {
		if !o.hasName(int32(data.Word(0))) || data.Word(1) < 0 || data.Word(1) > largestNumber {
			return false
		}
	}
	return slices.Max(a.Raw) > 0
}

// typedElement returns the bytes of a raw element.
func (b *builder) typedElement(g *given, s slot) (Raw, error) {
	old, _ := s.Value.(Raw)
	size := s.size
	text := strings.TrimSpace(g.text)
	kind, rest, _ := strings.Cut(text, ":")
	_, notNumber := strconv.ParseFloat(text, 64)
	_, notWhole := strconv.ParseInt(text, 10, 64)
	var value any
	var err error
	switch isWord := size == WordSize; {
	case text == "0": // which is the same in any type
		return make(Raw, size), nil
	case kind == "hex":
		return b.typedBytes(&given{text: rest}, size)
	case size == nameSize && kind == "name":
		if old != nil && b.reader.objects.rawName(old).String() == rest {
			return old, nil
		}
		value, err = b.name(&given{text: rest}, nil)
	case size > WordSize:
		return b.typedBytes(g, size)
	case size == 1 && (text == "true" || text == "false"):
		value = text == "true"
	case !isWord:
		return nil, withGame(b.refuse("the type of the array's elements is not known; give %s as in hex:%s", plural.Count(size, "byte"), strings.Repeat("1f", size)), s.needs)
	case old != nil && text == strconv.FormatInt(old.Word(0), 10): // as props shows it
		return old, nil
	case kind == "int32":
		value, err = b.scalar(&given{text: rest}, slot{Property: Property{Type: "IntProperty"}})
	case isKnownType(g.typeHint+"Property") && g.typeHint != "Str":
		value, err = b.scalar(g, slot{Property: Property{Type: g.typeHint + "Property"}})
	case notWhole == nil:
		return nil, withGame(b.refuse("the type of the array's elements is not known; write %[1]s.0 for a float, int32:%[1]s for a whole number, or the path of an object", text), s.needs)
	case notNumber == nil:
		value, err = b.float(g)
	default:
		value, err = b.object(g, slot{})
	}
	data := Raw(b.encoder.value(nil, "", value))
	if err == nil && len(data) != size {
		err = b.expected(plural.Count(size, "byte"), g)
	}
	return data, err
}

// typedBytes replaces bytes of unknown type with as many others.
func (b *builder) typedBytes(g *given, size int) (Raw, error) {
	data, ok := parseHex(g.text)
	if !ok || len(data) != size {
		return nil, b.expected(fmt.Sprintf("%s in hex, as its type is not known", plural.Count(size, "byte")), g)
	}
	return data, nil
}

// arrayFromHex takes all the bytes of an array that is shown in hex. It returns nil for any other text or array.
func (b *builder) arrayFromHex(g *given, was *Array, areBytes bool) (*Array, error) {
	data, isHex := parseHex(g.text)
	a, size := &Array{Count: was.Count, ElementType: was.ElementType, Raw: data}, was.ElementSize()
	switch {
	case !isHex || len(data) == 0 || !areBytes && (was.Elements != nil || size == WordSize):
		return nil, nil
	case areBytes:
		a.Count, a.ElementType = len(data), "ByteProperty"
	case size > 0 && len(data)%size == 0:
		a.Count = len(data) / size
	case len(data) != len(was.Raw):
		return nil, b.expected(fmt.Sprintf("%s in hex, as its type is not known", plural.Count(len(was.Raw), "byte")), g)
	}
	return a, nil
}

// holds reports whether a slot has the very bytes that g gives.
func (b *builder) holds(s slot, g *given) bool {
	if s.Value == nil {
		return false
	}
	stored := b.encoder.value(nil, s.Type, s.Value)
	if a, ok := s.Value.(*Array); ok {
		return (g.form != formRaw || a.Count == g.count) && bytes.Equal(stored[WordSize:], g.raw)
	}
	return bytes.Equal(stored, g.raw)
}

// mayHoldNumbers tells bytes that could name a name or an object from floats and zeros.
func mayHoldNumbers(data Raw) bool {
	const largestTable = 1 << 20
	for i := range len(data) / WordSize {
		if n := data.Word(i); n != 0 && max(n, -n) < largestTable {
			return true
		}
	}
	return false
}

// raw takes the bytes of a line of JSON. If their declaration is at hand, they must fit it.
func (b *builder) raw(g *given, s slot) (value any, same bool, err error) {
	value = Raw(g.raw)
	switch {
	case b.holds(s, g):
		return s.Value, true, nil
	case s.Type == "ArrayProperty" && g.count > len(g.raw):
		return nil, false, b.refuse("%s cannot hold %s", plural.Count(len(g.raw), "byte"), plural.Count(g.count, "element"))
	case s.Type == "ArrayProperty":
		value = &Array{Count: g.count, Raw: g.raw}
	case s.Type != "StructProperty" && isKnownType(s.Type):
		return nil, false, b.refuse(`a %s needs a "value"`, s.Type)
	}
	if b.mayBeForeign && g.elementType != "ByteProperty" && mayHoldNumbers(g.raw) {
		if err := b.risk(`its raw bytes may be the numbers of names or objects, and without an "index" the line may be from another package`); err != nil {
			return nil, false, err
		}
	}
	data := b.encoder.value(nil, s.Type, value)
	d, p := b.reader.decoder(b.export.Member, data), Property{Type: s.Type, Of: s.Of}
	switch element := s.field.Element(); {
	case element != nil:
		err = d.array(d.stream(data), &p, element, "")
	case s.Type == "StructProperty" && (s.field.Struct() != nil || d.layoutOf(s.Of.String()) != nil):
		err = d.declaredStruct(d.stream(data), &p, owner{Type: s.field.Struct()})
	default:
		return value, false, nil
	}
	if err = cmp.Or(err, d.damage); err != nil {
		return nil, false, b.refuse("%w", err)
	} else if isRaw(p.Value) && p.Needs == "" {
		return nil, false, b.refuse("the raw bytes are not what is declared for it")
	}
	return p.Value, false, b.checkObjects(p.Value, s.field.Element())
}

// checkObjects refuses an element of an array that is not of the declared class.
func (b *builder) checkObjects(array any, element *classes.Field) error {
	elements, _ := elementsOf(array)
	for _, value := range elements {
		if ref, _ := value.(Ref); ref != 0 && b.fits(ref, element) == classes.No {
			return b.refuseObject(ref, element)
		}
	}
	return nil
}
