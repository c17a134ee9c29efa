package props

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/classes"
)

func isKnownType(valueType string) bool { return slices.Contains(tagTypes, classes.TagType(valueType)) }

func (b *builder) array(g *given, s slot) (value any, same bool, err error) {
	was, isArray := s.Value.(*Array)
	if !isArray {
		was = &Array{Elements: []any{}}
	}
	element, old, err := b.elementSlot(g, s, was)
	if err != nil {
		return nil, false, err
	}
	items := g.items
	switch g.form {
	case formList, formZero:
	case formPatch:
		a, same, err := b.patchElement(&g.items[0], old, element)
		return a, same && isArray, err
	case formTyped:
		if items, err = b.typedElements(g, was, element); err != nil {
			return nil, false, err
		}
	default:
		return nil, false, b.expected("a list of elements", g)
	}
	a := &Array{Count: len(items), ElementType: element.Type, Of: element.Of, Elements: make([]any, len(items)), stored: make([][]byte, len(items))}
	same = isArray && len(items) == was.Count
	places := sync.OnceValue(func() map[string]int { return b.placesByKey(old.Elements) })
	for i, item := range items {
		item.isBinary = g.isBinary
		from, kept, place := i, false, element
		if i < len(old.Elements) {
			place.Value = old.Elements[i]
		}
		a.Elements[i], kept, err = b.element(&item, place, i)
		if !kept {
			// It may be an old element that has moved.
			if at, found := places()[string(item.appendKey(nil))]; found && at != i {
				from, place.Value = at, old.Elements[at]
				a.Elements[i], kept, err = b.element(&item, place, i)
			}
		}
		if err != nil {
			return nil, false, err
		}
		if kept {
			a.stored[i] = old.storedElement(from)
		}
		same = same && kept && from == i
	}
	return a, same, nil
}

// elementSlot returns what is known of an array's elements, and the old ones one by one.
func (b *builder) elementSlot(g *given, s slot, was *Array) (element slot, old *Array, err error) {
	element = slot{Property: Property{Type: was.ElementType, Of: was.Of}, field: s.field.Element(), needs: s.needs}
	element.peers = func(yield func(any) bool) {
		search := func(value any) bool {
			a, _ := value.(*Array)
			return a == nil || !slices.ContainsFunc(a.Elements, func(peer any) bool { return !yield(peer) })
		}
		if search(was) && s.peers != nil {
			s.peers(search)
		}
	}
	if element.field != nil && (was.Count == 0 || was.ElementType != "") {
		element.Property = declaredAs(element.field)
	} else {
		element.field = nil // or it does not fit the bytes
	}
	if element.Type == "" && g.elementType == "" && was.Count == 0 && s.peers != nil {
		for peer := range s.peers {
			if a, _ := peer.(*Array); a != nil && a.Elements != nil && a.ElementType != "" {
				element.Type, element.Of = a.ElementType, a.Of
				break
			}
		}
	}
	stated := given{valueType: g.elementType, of: g.of}
	switch {
	case g.elementType == "":
	case !isKnownType(g.elementType) || g.elementType == "ArrayProperty":
		return element, nil, b.refuse("%.80q is no type of element%s", g.elementType, choices("there are", tagTypes, ""))
	case element.Type == "" || agrees(&stated, element.Property):
		element.Type, element.Of = cmp.Or(element.Type, g.elementType), cmp.Or(element.Of, Name{Text: g.of})
	default:
		return element, nil, b.refuse("its elements are of type %s, and given as %.80q",
			strings.TrimSpace(element.Type+" "+element.Of.Text), strings.TrimSpace(g.elementType+" "+g.of))
	}
	old, err = b.splitRaw(was, element.Property)
	if g.form != formList && was.Elements == nil && element.Type == "" && was.ElementSize() == WordSize {
		element.Type = "IntProperty" // as they are shown
		old, err = b.splitRaw(was, element.Property)
	}
	return element, old, err
}

// splitRaw gives a raw array elements: of the type if they fit it, or else each its bytes.
func (b *builder) splitRaw(was *Array, element Property) (*Array, error) {
	if was.Elements != nil || was.Count == 0 {
		return was, nil
	}
	a := &Array{Count: was.Count}
	d, s := b.reader.decoder(b.export.Member, was.Raw), b.reader.stream(was.Raw)
	err := d.scalars(s, a, element.Type, func(any) bool { return true })
	if element.Type == "StructProperty" {
		_, err = d.structs(s, a, element.Of.String(), owner{})
	}
	if size := was.ElementSize(); a.Elements == nil && size > 0 && int64(a.Count) <= b.valuesLeft {
		for data := range slices.Chunk(was.Raw, size) {
			a.Elements = append(a.Elements, data)
		}
	}
	return a, err
}

// typedElements reads "[1, 2]", or what props shows of a raw array.
func (b *builder) typedElements(g *given, was *Array, element slot) (items []given, err error) {
	parts, ok := splitTyped(g.text, "[]")
	if data, isHex := parseHex(g.text); !ok && isHex && element.Type == "ByteProperty" && element.Of.Text == "" {
		parts, ok = strings.Fields(strings.Trim(fmt.Sprint(data), "[]")), true
	} else if !ok && was.Elements == nil && !strings.ContainsAny(g.text, "[]") {
		parts, ok = strings.Fields(g.text), true
	}
	if !ok || strings.TrimSpace(g.text) == "" {
		return nil, b.expected("an array, as in [1, 2]", g)
	}
	for _, part := range parts {
		items = append(items, given{text: part})
	}
	return items, nil
}

func (b *builder) placesByKey(elements []any) map[string]int {
	places := make(map[string]int, len(elements))
	for i, element := range slices.Backward(elements) {
		g := b.reader.objects.givenValue(element)
		places[string(g.appendKey(nil))] = i
	}
	return places
}

// patchElement sets, appends or removes one element.
func (b *builder) patchElement(g *given, old *Array, element slot) (a *Array, same bool, err error) {
	i, count := int(g.index), plural.Count(old.Count, "element")
	switch {
	case g.name != "":
		return nil, false, b.refuse("it is an array of %s; name one, as in [0].%.80s", count, g.name)
	case len(old.Elements) != old.Count:
		return nil, false, b.untyped("its elements are not known", element.needs, "value")
	case i >= old.Count && isRemoval(g):
		return nil, false, b.refuse("it has %s, and no [%d]", count, i)
	case i > old.Count:
		return nil, false, b.refuse("it has %s; [%d] adds one, but [%d] would leave a gap", count, old.Count, i)
	}
	a = &Array{ElementType: element.Type, Of: element.Of, Elements: append([]any{}, old.Elements...), stored: make([][]byte, old.Count)}
	copy(a.stored, old.stored)
	if i == old.Count {
		a.Elements, a.stored = append(a.Elements, nil), append(a.stored, nil)
	}
	if g.form == formRemoved {
		a.Elements, a.stored = slices.Delete(a.Elements, i, i+1), slices.Delete(a.stored, i, i+1)
	} else {
		element.Value, a.stored[i] = a.Elements[i], nil
		if element.Value == nil && i > 0 {
			if last, isRaw := a.Elements[i-1].(Raw); isRaw {
				element.Value = make(Raw, len(last)) // which gives the size of the new one
			}
		}
		a.Elements[i], same, err = b.element(g, element, i)
	}
	a.Count = len(a.Elements)
	return a, same && a.Count == old.Count, err
}

func (b *builder) element(g *given, s slot, i int) (value any, same bool, err error) {
	b.enter("[" + strconv.Itoa(i) + "]")
	defer b.leave()
	old, isRaw := s.Value.(Raw)
	switch {
	case isRaw && g.form == formTyped && !strings.HasPrefix(g.text, "{"):
		return b.typedBytes(g, old)
	case g.form == formRaw:
		return nil, false, b.expected("a value", g)
	case s.Type == "":
		return nil, false, b.untyped("the type of the array's elements is not known", s.needs, "element_type")
	}
	return b.value(g, s)
}

// typedBytes replaces bytes of unknown type with as many others.
func (b *builder) typedBytes(g *given, old Raw) (value any, same bool, err error) {
	data, ok := parseHex(g.text)
	if !ok || len(data) != len(old) {
		return nil, false, b.expected(fmt.Sprintf("%s in hex, as its type is not known", plural.Count(len(old), "byte")), g)
	}
	return Raw(data), bytes.Equal(data, old), nil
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

// raw takes bytes. If their declaration is at hand, they are decoded and checked like any value.
func (b *builder) raw(g *given, s slot) (value any, same bool, err error) {
	if b.holds(s, g) {
		return s.Value, true, nil
	}
	value = Raw(g.raw)
	element := s.field.Element()
	switch {
	case s.Type == "ArrayProperty" && g.count > len(g.raw):
		return nil, false, b.refuse("%s cannot hold %s", plural.Count(len(g.raw), "byte"), plural.Count(g.count, "element"))
	case s.Type == "ArrayProperty":
		value = &Array{Count: g.count, Raw: g.raw}
	case s.Type != "StructProperty" && isKnownType(s.Type):
		return nil, false, b.refuse(`a %s needs a "value"`, s.Type)
	}
	data := b.encoder.value(nil, s.Type, value)
	d, p := b.reader.decoder(b.export.Member, data), Property{Type: s.Type, Of: s.Of}
	switch {
	case element != nil:
		err = d.array(d.stream(data), &p, element, "")
	case s.Type == "StructProperty" && (s.field.Struct() != nil || d.layoutOf(s.Of.String()) != nil):
		err = d.declaredStruct(d.stream(data), &p, owner{Type: s.field.Struct()})
	default:
		return value, false, nil
	}
	typed := b.reader.objects.givenValue(p.Value)
	switch {
	case err != nil:
		return nil, false, b.refuse("%w", err)
	case typed.form != formRaw:
		return b.value(&typed, s)
	case isRaw(p.Value) && p.Needs == "":
		return nil, false, b.refuse("the raw bytes are not what is declared for it")
	}
	return value, false, nil
}
