package props

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/classes"
)

// list builds a list of tags. peers yields the other lists of the same struct.
func (b *builder) list(g *given, old []Property, in owner, peers iter.Seq[any]) (list []Property, same bool, err error) {
	places := placesOf(old)
	if g.form == formPatch {
		list = slices.Clone(old)
	}
	same = g.form == formPatch || len(g.items) == len(old)
	seen := map[place]int{}
	for i := range g.items {
		s, item := b.slotOf(&g.items[i], old, in, peers)
		key := placeOf(item.name, item.index)
		// A list may have a tag twice, and in the game the last counts.
		at, candidates := -1, places[key]
		switch n := seen[key]; {
		case n > 0 && n >= len(candidates):
			return nil, false, b.refuse("%.80s is given twice", item.label())
		case item.repeat > 0 && item.repeat < len(candidates):
			at = candidates[item.repeat-1]
		case item.repeat > 0:
			return nil, false, b.refuse("%.80s is not stored more than %s", item.label(), plural.Count(item.repeat, "time"))
		case g.form != formPatch && n < len(candidates):
			at = candidates[n]
		case len(candidates) > 0:
			at = candidates[len(candidates)-1]
		}
		seen[key]++
		if item.form == formRemoved && item.repeat > 0 {
			return slices.Delete(list, at, at+1), false, nil
		} else if item.form == formRemoved && at >= 0 {
			return slices.DeleteFunc(list, func(p Property) bool { return placeOf(p.Name.String(), p.ArrayIndex) == key }), false, nil
		}
		if at >= 0 {
			s.Property = old[at]
		} else if isRemoval(item) {
			return nil, false, b.refuse("%.80s is not stored%s", item.label(), choices("there are", labels(old), item.name))
		}
		p, kept, err := b.tag(item, s, in, old)
		switch {
		case err != nil:
			return nil, false, err
		case g.form == formPatch && at >= 0:
			list[at] = p
		default:
			list = append(list, p)
		}
		same = same && kept && (g.form == formPatch || at == i)
	}
	return list, same, nil
}

// A place tells the fields of one struct apart.
type place struct {
	lowerName string
	index     uint32
}

func placeOf(name string, index uint32) place { return place{strings.ToLower(name), index} }

func placesOf(fields []Property) map[place][]int {
	places := make(map[place][]int, len(fields))
	for i, p := range fields {
		key := placeOf(p.Name.String(), p.ArrayIndex)
		places[key] = append(places[key], i)
	}
	return places
}

func isRemoval(g *given) bool {
	return g.form == formRemoved || g.form == formPatch && len(g.items) == 1 && isRemoval(&g.items[0])
}

func labels(fields []Property) (names []string) {
	for i := range fields {
		names = append(names, fields[i].Label())
	}
	return names
}

// slotOf returns what is known of a field apart from its value. An index that a
// user gave to a dynamic array means an element, and item then says so.
func (b *builder) slotOf(g *given, old []Property, in owner, peers iter.Seq[any]) (s slot, item *given) {
	s.field, s.needs = in.field(Name{Text: g.name})
	kin := func(yield func(Property) bool) {
		search := func(fields []Property) bool {
			i := slices.IndexFunc(fields, func(p Property) bool { return strings.EqualFold(p.Name.String(), g.name) })
			return i < 0 || yield(fields[i])
		}
		if !search(old) || peers == nil {
			return
		}
		for peer := range peers {
			if fields, _ := peer.(Struct); !search(fields) {
				return
			}
		}
	}
	s.peers = func(yield func(any) bool) { kin(func(p Property) bool { return yield(p.Value) }) }
	if s.field != nil {
		s.Property = declaredAs(s.field)
		s.Type = s.field.TagType()
	} else if g.valueType == "" {
		for p := range kin {
			s.Property = Property{Name: p.Name, Type: p.Type, Of: p.Of}
			break
		}
	}
	if g.hasIndex && cmp.Or(g.valueType, s.Type) == "ArrayProperty" {
		element := *g
		element.name = ""
		g = &given{name: g.name, repeat: g.repeat, valueType: g.valueType, elementType: g.elementType, of: g.of, form: formPatch, items: []given{element}}
	}
	s.ArrayIndex = g.index
	return s, g
}

// tag builds one property of a list, among those in old.
func (b *builder) tag(g *given, s slot, in owner, old []Property) (p Property, same bool, err error) {
	b.enter(stepOf(g.name, g.index))
	defer b.leave()
	if g.isInserted {
		return p, false, b.refuse("it is no array that can grow")
	}
	if s.Value != nil && !agrees(g, s.Property) {
		s.Property, s.peers = Property{Name: s.Name, ArrayIndex: s.ArrayIndex}, nil
	}
	isNew := s.Value == nil
	if isNew {
		if err := b.typeNewTag(g, &s, in, old); err != nil {
			return p, false, err
		}
	} else if s.field != nil && s.field.TagType() != classes.TagType(s.Type) {
		s.field = nil // the class has changed since; the tag has the last word
	}
	if isNew && (g.form == formPatch || g.form == formTyped) {
		if err := b.startFromDefault(g, &s); err != nil {
			return p, false, err
		}
	}
	value, same, err := b.value(g, s)
	if err != nil || same && !isNew {
		return s.Property, same, err
	}
	p = Property{Name: s.Name, Type: s.Type, ArrayIndex: s.ArrayIndex, Of: s.Of, Value: value}
	if _, isEnum := value.(Name); isEnum && isNew && p.Type == "ByteProperty" && p.Of.Text == "" && b.encoder.isNewLayout {
		return p, false, b.untyped("its enum is not known", s.needs, "enum")
	}
	return p, false, nil
}

// agrees reports whether what g says of its type is true of p.
func agrees(g *given, p Property) bool {
	if g.valueType == "" {
		return true
	}
	hasOf := g.of != "" && p.Of.Text != "" && p.Type != "ArrayProperty"
	return classes.TagType(g.valueType) == classes.TagType(p.Type) && (!hasOf || strings.EqualFold(g.of, p.Of.String()))
}

var tagTypes = []string{"IntProperty", "FloatProperty", "BoolProperty", "ByteProperty", "NameProperty", "StrProperty", "StringRefProperty",
	"ObjectProperty", "InterfaceProperty", "DelegateProperty", "StructProperty", "ArrayProperty", "BioMask4Property"}

// typeNewTag gives s the name and type of a property that the list lacks.
func (b *builder) typeNewTag(g *given, s *slot, in owner, old []Property) error {
	undeclared := func() string {
		var names []string
		for field := range in.Fields() {
			names = append(names, field.Name)
		}
		return fmt.Sprintf("%s has no such property%s", in.Name, choices("it has", names, g.name))
	}
	switch {
	case s.field != nil:
		declared := declaredAs(s.field)
		if !agrees(g, declared) {
			return b.refuse("it is declared as %s, and given as %.80q", strings.TrimSpace(declared.Type+" "+declared.Of.Text), strings.TrimSpace(g.valueType+" "+g.of))
		}
		if int64(g.index) >= int64(max(s.field.Count, 1)) {
			return b.refuse("it is declared with the indices 0 to %d", max(s.field.Count, 1)-1)
		}
		s.Name, s.Type, s.Of = b.encoder.respell(g.name, s.field.Name), s.field.TagType(), declared.Of
		return nil
	case g.valueType == "" && in.IsComplete() && s.Type == "":
		return b.refuse("%s", undeclared())
	case g.valueType == "" && (s.Type != "" || !g.takeTypeHint()):
		// Only an index at least as high shows that the array is long enough.
		isLonger := func(p Property) bool { return p.Name == s.Name && p.ArrayIndex > g.index }
		if s.Type == "" || g.index > 0 && !slices.ContainsFunc(old, isLonger) {
			return b.untyped("it is not stored, and its type is not known", s.needs, "type")
		}
		return nil
	case in.IsComplete():
		if err := b.risk("%s", undeclared()); err != nil {
			return err
		}
	}
	s.Name, s.Type = b.encoder.split(g.name), classes.TagType(g.valueType)
	if s.Type == "StructProperty" || s.Type == "ByteProperty" && g.of != "None" {
		s.Of = Name{Text: g.of}
	}
	switch {
	case !slices.Contains(tagTypes, s.Type) && (g.form != formRaw || !strings.HasSuffix(s.Type, "Property")):
		return b.refuse("%.80q is no type%s", s.Type, choices("there are", tagTypes, ""))
	case s.Type == "StructProperty" && g.of == "":
		return b.refuse(`a StructProperty needs the name of its "struct"`)
	case strings.EqualFold(g.name, "None"):
		return b.refuse("None ends a list, and cannot name a property")
	}
	return cmp.Or(b.checkName(g.name), b.checkName(cmp.Or(g.of, "None")))
}
