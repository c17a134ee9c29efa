package props

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/content/doc"
)

func isKnownType(valueType string) bool { return slices.Contains(tagTypes, classes.TagType(valueType)) }

func (b *builder) array(g *given, s slot) (value any, same bool, err error) {
	was, isArray := s.Value.(*Array)
	if !isArray {
		was = &Array{Elements: []any{}}
	}
	if declared := s.field.Element(); g.form == formTyped {
		areBytes := was.ElementType == "ByteProperty" && was.Elements == nil || declared != nil && declared.Type == "ByteProperty" && declared.EnumName() == ""
		if a, err := b.arrayFromHex(g, was, areBytes); a != nil || err != nil {
			return a, false, err
		}
	}
	element, old, err := b.elementSlot(g, s, was)
	if err != nil {
		return nil, false, err
	}
	items := g.items
	switch g.form {
	case formList, formZero:
	case formPatch:
		*was = *old // so that many edits split a raw array once
		same, err := b.patchElement(&g.items[0], was, element)
		return was, same && isArray, err
	case formTyped:
		if items, err = b.typedElements(g, was); err != nil {
			return nil, false, err
		}
	default:
		return nil, false, b.expected("a list of elements", g)
	}
	a := &Array{Count: len(items), ElementType: element.Type, Of: element.Of, Elements: make([]any, len(items)), stored: make([][]byte, len(items))}
	same = isArray && len(items) == was.Count
	objects := b.reader.objects
	places := sync.OnceValue(func() map[string]int { return b.placesByText(old.Elements) })
	for i, item := range items {
		item.isBinary = g.isBinary
		place, kept := element, false
		if i < len(old.Elements) {
			place.Value = old.Elements[i]
		}
		if a.Elements[i], kept, err = b.element(&item, place, i); err != nil {
			return nil, false, err
		}
		if kept {
			a.stored[i] = old.storedElement(i)
		} else if from, hasMoved := places()[objects.Show(a.Elements[i])]; hasMoved && objects.sameValue(a.Elements[i], objects, old.Elements[from]) {
			a.Elements[i], a.stored[i] = old.Elements[from], old.storedElement(from)
		}
		same = same && kept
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
	if len(old.Elements) > 0 {
		data, _ := old.Elements[0].(Raw)
		element.size = len(data)
	}
	return element, old, err
}

// splitRaw gives a raw array elements: of the type if they fit it, or else each its bytes.
func (b *builder) splitRaw(was *Array, element Property) (*Array, error) {
	if was.Elements != nil || was.Count == 0 {
		return was, nil
	}
	a := &Array{Count: was.Count, ElementType: element.Type, Of: element.Of}
	d, s := b.reader.decoder(b.export.Member, was.Raw), b.reader.stream(was.Raw)
	err := d.scalars(s, a, element.Type, nil)
	if element.Type == "StructProperty" {
		err = d.structs(s, a, element.Of.String(), owner{})
	}
	if a.Elements == nil && int64(a.Count) <= b.valuesLeft {
		a.Elements = was.chunks()
	}
	if a.Elements == nil {
		return was, err
	}
	return a, err
}

// typedElements reads "[1, 2]", or what props shows of a raw array.
func (b *builder) typedElements(g *given, was *Array) (items []given, err error) {
	parts, ok := splitTyped(g.text, "[]")
	if !ok && isRaw(was) && !strings.ContainsAny(g.text, "[]") {
		parts, ok = strings.Fields(g.text), true
	}
	if !ok || strings.TrimSpace(g.text) == "" {
		return nil, b.expected("an array, as in [1, 2]", g)
	}
	for _, part := range parts {
		items = append(items, given{text: doc.Unquote(part)})
	}
	return items, nil
}

// placesByText lets an element that has moved keep what printing loses, such as the payload of a NaN.
func (b *builder) placesByText(elements []any) map[string]int {
	places := make(map[string]int, len(elements))
	for i, element := range slices.Backward(elements) {
		places[b.reader.objects.Show(element)] = i
	}
	return places
}

// patchElement sets, adds or removes one element. It alters a itself, so that an edit does not cost a copy of all.
func (b *builder) patchElement(g *given, a *Array, element slot) (same bool, err error) {
	i := int(g.index)
	switch {
	case g.name != "":
		return false, b.refuse("it is an array of %s; name one, as in [0].%.80s", plural.Count(a.Count, "element"), g.name)
	case len(a.Elements) != a.Count:
		return false, b.untyped("its elements are not known", element.needs, "value")
	case i >= a.Count && isRemoval(g):
		return false, b.refuse("it has %s, and no [%d]", plural.Count(a.Count, "element"), i)
	case i > a.Count:
		return false, b.refuse("it has %s; [%d] adds one, but [%d] would leave a gap", plural.Count(a.Count, "element"), a.Count, i)
	}
	a.stored = append(a.stored, make([][]byte, a.Count-len(a.stored))...)
	if g.form == formRemoved {
		a.Elements, a.stored, a.Count = slices.Delete(a.Elements, i, i+1), slices.Delete(a.stored, i, i+1), a.Count-1
		return false, nil
	}
	isNew := i == a.Count || g.isInserted
	if !isNew {
		element.Value = a.Elements[i]
	}
	value, same, err := b.element(g, element, i)
	switch {
	case err != nil || same:
	case isNew:
		a.Elements, a.stored, a.Count = slices.Insert(a.Elements, i, value), slices.Insert(a.stored, i, nil), a.Count+1
		a.ElementType, a.Of = element.Type, element.Of
	default:
		a.Elements[i], a.stored[i] = value, nil
	}
	return same, err
}

func (b *builder) element(g *given, s slot, i int) (value any, same bool, err error) {
	b.enter(doc.Index(i))
	defer b.leave()
	switch data, isRaw := g.carried.(Raw); {
	case s.size > 0 && g.form == formTyped && !strings.HasPrefix(g.text, "{"):
		value, err = b.typedElement(g, s)
		return value, err == nil && equal(value, s.Value), err
	case isRaw && len(data) != s.size && (s.size > 0 || s.Type != ""), g.form == formRaw:
		return nil, false, b.expected("a value", &given{form: formRaw})
	case s.Type == "" && !isRaw:
		return nil, false, b.untyped("the type of the array's elements is not known", s.needs, "element_type")
	}
	return b.value(g, s)
}
