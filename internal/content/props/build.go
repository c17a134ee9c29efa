package props

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/classes"
)

// A builder makes the new values of one export from what was given and what was
// there. Whatever comes back as it was is kept, bytes and all, and is not checked.
type builder struct {
	*Editor
	export *Export
	// from is the package that the values come from, if it is another. Its objects
	// and enum values are taken on trust: it may have been made for other classes.
	from       *Objects
	path       []string // of the value in hand
	valuesLeft int64
	// inherited returns the value that a property has while the export does not store it.
	inherited func(p Property) any
}

// A slot is all that is known of the place where a value goes.
type slot struct {
	// Property has the type, and in Value what is there now, if anything.
	Property
	field *classes.Field // its declaration, or nil
	needs string         // the class package that would have that
	// peers yields the values in the same place of the array's other elements.
	peers iter.Seq[any]
	// isUnsigned marks the numbers of a guid.
	isUnsigned bool
}

// model returns a value that shows how this one is stored, or nil.
func (s *slot) model() any {
	if s.Value != nil || s.peers == nil {
		return s.Value
	}
	for peer := range s.peers {
		return peer
	}
	return nil
}

func (b *builder) refuse(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if len(b.path) == 0 {
		return err
	}
	return fmt.Errorf("%.200s: %w", strings.TrimPrefix(strings.Join(b.path, ""), "."), err)
}

func (b *builder) expected(what string, g *given) error {
	return b.refuse("expected %s, found %s", what, g.describe())
}

// untyped refuses what only a declaration or JSON could type. key is what JSON would have to give.
func (b *builder) untyped(problem, needs, key string) error {
	if needs != "" {
		return b.refuse("%s; give --game the folder that has %s, or use --props with its %q", problem, needs, key)
	}
	return b.refuse("%s; use --props with its %q", problem, key)
}

// enter adds a part to the path, until leave.
func (b *builder) enter(part string) { b.path = append(b.path, part) }
func (b *builder) leave()            { b.path = b.path[:len(b.path)-1] }

// value returns the value for a slot, and whether that is what the slot has.
func (b *builder) value(g *given, s slot) (value any, same bool, err error) {
	b.valuesLeft--
	switch limits := b.reader.limits; {
	case b.valuesLeft < 0:
		return nil, false, fault.OverLimit("count", limits.Count, "would have more values")
	case int64(len(b.path)) > 2*limits.Depth:
		return nil, false, fault.OverLimit("depth", limits.Depth, "would have properties nested deeper")
	case g.form == formTyped && s.Value != nil && g.text == b.reader.objects.Show(s.Value):
		return s.Value, true, nil
	case g.form == formRaw:
		return b.raw(g, s)
	case s.Type == "StructProperty":
		value, same, err = b.structValue(g, s)
	case s.Type == "ArrayProperty":
		value, same, err = b.array(g, s)
	case g.form == formPatch:
		return nil, false, b.refuse("%s has no parts", typeName(s.Property))
	default:
		value, err = b.scalar(g, s)
		same = err == nil && equal(value, s.Value)
	}
	if same && g.raw != nil && !b.holds(s, g) {
		b.warn(b.refuse(`"raw" is not what the package has, but "value" is, and counts; set "value" to null to store "raw"`))
	}
	if same {
		return s.Value, true, nil
	}
	return value, false, err
}

func typeName(p Property) string {
	return cmp.Or(p.Of.String(), strings.TrimSuffix(p.Type, "Property"))
}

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
		case g.form != formPatch && n < len(candidates):
			at = candidates[n]
		case len(candidates) > 0:
			at = candidates[len(candidates)-1]
		}
		seen[key]++
		if item.form == formRemoved && at >= 0 {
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
		g = &given{name: g.name, valueType: g.valueType, elementType: g.elementType, of: g.of, form: formPatch, items: []given{element}}
	}
	s.ArrayIndex = g.index
	return s, g
}

// tag builds one property of a list, among those in old.
func (b *builder) tag(g *given, s slot, in owner, old []Property) (p Property, same bool, err error) {
	b.enter("." + g.label())
	defer b.leave()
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
	if isNew && len(b.path) == 1 && s.Type == "StructProperty" && (g.form == formPatch || g.form == formTyped) {
		s.Value = b.inherited(s.Property)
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
			return b.refuse("it is declared as %s, and given as %.80s", strings.TrimSpace(declared.Type+" "+declared.Of.Text), strings.TrimSpace(g.valueType+" "+g.of))
		}
		if int64(g.index) >= int64(max(s.field.Count, 1)) {
			return b.refuse("it is declared with the indices 0 to %d", max(s.field.Count, 1)-1)
		}
		s.Name, s.Type, s.Of = b.encoder.respell(g.name, s.field.Name), s.field.TagType(), declared.Of
		return nil
	case g.valueType == "" && in.IsComplete() && s.Type == "":
		return b.refuse("%s", undeclared())
	case g.valueType == "":
		// Only an index at least as high shows that the array is long enough.
		isLonger := func(p Property) bool { return p.Name == s.Name && p.ArrayIndex > g.index }
		if s.Type == "" || g.index > 0 && !slices.ContainsFunc(old, isLonger) {
			return b.untyped("it is not stored, and its type is not known", s.needs, "type")
		}
		return nil
	case in.IsComplete():
		b.warn(b.refuse("%s", undeclared()))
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

// choices words a list for the end of a message. Of a long one it gives those most like typed.
func choices(lead string, names []string, typed string) string {
	const shown = 40
	if len(names) == 0 {
		return ""
	}
	if len(names) <= shown {
		return fmt.Sprintf("; %s %s", lead, strings.Join(names, ", "))
	}
	typed = strings.ToLower(typed)
	likeness := make(map[string]int, len(names))
	for _, name := range names {
		lower, shared := strings.ToLower(name), 0
		for i := range min(len(typed), 80) - 1 {
			if strings.Contains(lower, typed[i:i+2]) {
				shared++
			}
		}
		likeness[name] = 4*shared - len(name)
	}
	names = slices.Clone(names)
	slices.SortStableFunc(names, func(a, b string) int { return likeness[b] - likeness[a] })
	const nearest = 10
	return fmt.Sprintf("; %s %s and %d more", lead, strings.Join(names[:nearest], ", "), len(names)-nearest)
}

// inClassDefault reports whether the export's binary structs have their transient fields.
func (b *builder) inClassDefault() bool { return b.entry().IsClassDefault }

func (b *builder) entry() decompress.Entry { return b.reader.entry(Ref(b.export.Index)) }
