package props

import (
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/classes"
)

func (b *builder) structValue(g *given, s slot) (value any, same bool, err error) {
	declared := owner{s.field.Struct(), s.needs}
	if declared.Type != nil && s.Of.Text != "" && !strings.EqualFold(declared.Name, s.Of.String()) {
		declared.Type = nil
	}
	mayOmit := g.form != formList
	switch g.form {
	case formTyped:
		if old, isRaw := s.Value.(Raw); isRaw && !strings.HasPrefix(g.text, "{") {
			data, err := b.typedBytes(g, len(old))
			return data, equal(data, old), err
		}
		fields, ok := typedFields(g.text)
		if !ok {
			return nil, false, b.expected("a struct, as in {X=1, Y=2}", g)
		}
		g = &given{form: formList, items: fields}
	case formList, formPatch, formZero:
	default:
		return nil, false, b.expected("a list of properties", g)
	}
	for i := range g.items {
		if g.items[i].name == "" {
			return nil, false, b.refuse(`expected a list of properties, each with its "name"`)
		}
	}
	fields, err := b.binaryFields(g, s, declared)
	if err != nil {
		return nil, false, err
	}
	old, wasStruct := s.Value.(Struct)
	if fields == nil {
		fields, same, err = b.list(g, old, declared, s.peers)
	} else {
		same, err = b.fillBinary(g, fields, s, declared, mayOmit)
	}
	return fields, same && wasStruct, err
}

// binaryFields returns the fields of a binary struct with the values that they
// have so far, or nil for a struct of tags.
func (b *builder) binaryFields(g *given, s slot, declared owner) (fields Struct, err error) {
	if model, ok := s.model().(Struct); ok {
		for _, p := range model {
			if s.Value == nil {
				p.Value, p.stored = nil, nil
			}
			if p.isBare {
				fields = append(fields, p)
			}
		}
		return fields, nil
	}
	_, isRaw := s.Value.(Raw)
	if isRaw && g.form == formPatch {
		return nil, b.untyped("its fields are not known", declared.missing(), "value")
	}
	inClassDefault := b.reader.entry(Ref(b.export.Index)).IsClassDefault
	switch layout := b.reader.layoutOf(s.Of.String()); {
	case layout != nil:
		fields, err = b.reader.decoder(b.export.Member, nil).commonFields(layout.zeros)
		for i := range fields {
			fields[i].Value = nil
		}
		return fields, err
	case declared.IsBinary() && len(declared.Layout(inClassDefault)) > 0:
		return b.declaredFields(declared.Layout(inClassDefault))
	case g.isBinary:
		for _, item := range g.items {
			if !isKnownType(item.valueType) {
				return nil, b.refuse("%.80s needs a \"type\"%s", item.name, choices("there are", tagTypes, ""))
			}
			fields = append(fields, Property{Name: Name{Text: item.name}, Type: item.valueType, ArrayIndex: item.index, Of: Name{Text: item.of}, isBare: true})
		}
		return fields, nil
	case declared.IsComplete() && !declared.IsBinary():
		return nil, nil
	case isRaw || declared.IsBinary() || g.form != formList && declared.Type != nil:
		return nil, b.untyped("its fields are not known", declared.missing(), "value")
	}
	return nil, nil
}

func (b *builder) declaredFields(layout []*classes.Field) (fields Struct, err error) {
	for _, field := range layout {
		for i := range max(field.Count, 1) {
			if int64(len(fields)) > b.valuesLeft {
				return nil, fault.OverLimit("count", b.reader.limits.Count, "would have more values")
			}
			p := declaredAs(field)
			p.ArrayIndex, p.isBare = uint32(i), true
			fields = append(fields, p)
		}
	}
	return fields, nil
}

// fillBinary gives the fields their values. One that is not given keeps its own, or is zero.
func (b *builder) fillBinary(g *given, fields Struct, s slot, declared owner, mayOmit bool) (same bool, err error) {
	places, items := placesOf(fields), make([]*given, len(fields))
	for i := range g.items {
		_, item := b.slotOf(&g.items[i], fields, owner{}, nil)
		at := places[placeOf(item.name, item.index)]
		switch {
		case at == nil:
			return false, b.refuse("%s has no field %.80s%s", s.TypeName(), item.label(), choices("it has", labels(fields), item.name))
		case items[at[0]] != nil:
			return false, b.refuse("%.80s is given twice", item.label())
		case item.form == formRemoved:
			return false, b.refuse("%s always has all its fields; set %.80s, or remove the whole", s.TypeName(), item.label())
		case !agrees(item, fields[at[0]]):
			return false, b.refuse("%.80s is of type %s, and given as %.80q", item.label(), fields[at[0]].Type, item.valueType)
		}
		items[at[0]] = item
	}
	same = true
	for i, item := range items {
		p := &fields[i]
		switch {
		case item != nil:
		case !mayOmit:
			return false, b.refuse("%s always has all its fields, and %s is missing", s.TypeName(), p.Label())
		case p.Value != nil:
			continue
		default:
			if s.lacksDefault {
				if err := b.risk("%s would become zero, as its default is not at hand; give all the fields", p.Label()); err != nil {
					return false, withGame(err, "")
				}
			}
			item = &given{form: formZero}
		}
		inner, _ := b.slotOf(&given{name: p.Name.String(), valueType: p.Type}, nil, declared, s.peers)
		inner.Property, inner.isUnsigned = *p, s.Of.Text == "Guid"
		inner.lacksDefault = s.lacksDefault
		b.enter(stepOf(p.Name.String(), p.ArrayIndex))
		value, kept, err := b.value(item, inner)
		b.leave()
		if err != nil {
			return false, err
		}
		if !kept {
			p.Value, p.stored, same = value, nil, false
		}
	}
	return same, nil
}
