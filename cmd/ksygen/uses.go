package main

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/kdump/internal/parse/schema"
)

// What a spec's expressions use each field for, which decides whether it is a value that may be changed.

var (
	expressionToken = regexp.MustCompile(`"(\\.|[^"\\])*"|'[^']*'|\w+(::\w+)+|\.as<[^>]*>|\d\w*|\.?\s*[a-z_]\w*|\S`)
	numberCast      = regexp.MustCompile(`\.as<[usf]\d>|[\s()]`)
	// multiple is a field's id, alone or times a number.
	multiple = regexp.MustCompile(`^([a-z]\w*)(?:\*(\d\w*))?$`)
)

// A mention is a field or a param that an expression gets to.
type mention struct {
	fields   []*specField // several, if it is not clear which type is meant
	holders  []*specField // the step before it in a path such as header.count
	isLength bool         // only its length is used
}

// mentions returns the ends of the paths in an expression of f.
func (f *specField) mentions(expression string) (found []mention) {
	type path struct {
		mention
		types []*specType // that the next step is looked up in
	}
	var now path
	var outer []path
	end := func() {
		if now.fields != nil {
			found = append(found, now.mention)
		}
		now = path{}
	}
	step := func(types []*specType, id string) {
		next := path{mention: mention{holders: now.fields}}
		for _, t := range types {
			if named := t.member(id); named != nil {
				next.fields, next.types = append(next.fields, named), append(next.types, named.valueTypes()...)
			}
		}
		switch {
		case id == "_root":
			now = path{types: f.owner.spec.types[:1]}
		case id == "_parent":
			now = path{types: f.owner.spec.types}
		case id == "_io":
			now = path{}
		case next.fields != nil:
			now = next
		case id == "size" || id == "length":
			now.isLength = true
		}
	}
	for _, token := range expressionToken.FindAllString(expression, -1) {
		switch token = strings.TrimSpace(token); {
		case strings.HasPrefix(token, ".as<"):
			if t := f.owner.lookUp(token[len(".as<") : len(token)-1]); t != nil {
				now.types = []*specType{t}
			}
		case token[0] == '.':
			step(now.types, strings.TrimSpace(token[1:]))
		case token == "[":
			outer, now = append(outer, now), path{}
		case token == "]" && len(outer) > 0:
			end()
			now, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case token == ")":
			end()
			now.types = f.owner.spec.types
		default:
			end()
			step([]*specType{f.owner}, token)
		}
	}
	end()
	return found
}

// member returns the field or the param of an id, or nil.
func (t *specType) member(id string) *specField {
	for _, f := range slices.Concat(t.Params, t.fields) {
		if f.ID == id {
			return f
		}
	}
	return nil
}

// valueTypes is userTypes, or any of the spec's where only the compiler knows.
func (f *specField) valueTypes() []*specType {
	if !f.Value.IsZero() {
		return f.owner.spec.types
	}
	return f.userTypes()
}

// traceUses marks the fields on which the layout of a spec depends. The condition of
// repeat-until is left out, since most values of an item do not end its list.
func (s *spec) traceUses() {
	for _, t := range s.types {
		var order struct {
			On string `yaml:"switch-on"`
		}
		if t.Meta.Endian.Decode(&order) == nil {
			(&specField{owner: t}).useForLayout(order.On, false)
		}
		for _, f := range t.fields {
			if !f.Value.IsZero() {
				continue
			}
			for _, measure := range []yaml.Node{f.Size, f.RepeatExpr, f.Pos} {
				f.useForLayout(measure.Value, true)
			}
			_, key, _ := strings.Cut(f.Process.Value, "(")
			for _, choice := range []string{f.If.Value, f.choice().On, key} {
				f.useForLayout(choice, false)
			}
		}
	}
}

// useForLayout marks what an expression mentions. If it gives a size, a count or an
// offset by one field alone, then that field is a measure and no value.
func (f *specField) useForLayout(expression string, isMeasure bool) {
	mentions := f.mentions(expression)
	isMeasure = isMeasure && len(mentions) == 1 && !strings.ContainsAny(expression, "?&")
	for _, m := range mentions {
		for _, holder := range m.holders {
			// A number of a form of its own, such as vlq_base128_le, has it in "value".
			holder.isMeasure = holder.isMeasure || isMeasure && m.fields[0].ID == "value" && m.fields[0].instance
		}
		for _, used := range m.fields {
			used.uses++
			if !m.isLength {
				used.shapeLayout(isMeasure)
			}
		}
	}
}

func (f *specField) shapeLayout(isMeasure bool) {
	if f.shapes && (f.isMeasure || !isMeasure) {
		return
	}
	f.shapes, f.isMeasure = true, f.isMeasure || isMeasure
	f.useForLayout(f.Value.Value, isMeasure)
	if !f.Value.IsZero() {
		f.useForLayout(f.If.Value, false)
	}
	place := slices.Index(f.owner.Params, f)
	if place < 0 {
		return
	}
	for _, s := range f.owner.spec.all {
		for _, t := range s.types {
			for _, caller := range t.fields {
				for _, typ := range caller.choice().Cases {
					name, arguments := splitType(typ)
					if t.lookUp(name) == f.owner && place < len(arguments) {
						caller.useForLayout(arguments[place], isMeasure)
					}
				}
			}
		}
	}
}

// splitType takes "name(a, b)" apart.
func splitType(typ string) (name string, arguments []string) {
	name, rest, _ := strings.Cut(typ, "(")
	depth, start := 0, 0
	for _, at := range expressionToken.FindAllStringIndex(rest, -1) {
		switch token := rest[at[0]:at[1]]; {
		case depth == 0 && (token == "," || token == ")"):
			arguments, start = append(arguments, rest[start:at[0]]), at[1]
		case token == "(" || token == "[":
			depth++
		case token == ")" || token == "]":
			depth--
		}
	}
	return strings.TrimSpace(name), arguments
}

// measuredBy returns the sibling that gives an expression's value, and serves nothing else.
func (f *specField) measuredBy(expression yaml.Node) schema.Measure {
	parts := multiple.FindStringSubmatch(numberCast.ReplaceAllString(expression.Value, ""))
	if parts == nil {
		return schema.Measure{}
	}
	if sibling := f.owner.member(parts[1]); !slices.Contains(f.owner.Seq, sibling) || sibling.uses != 1 {
		return schema.Measure{}
	}
	return schema.Measure{Field: parts[1], Unit: max(literal(yaml.Node{Value: parts[2]}), 1)}
}

// role returns the name of the field's schema.Role.
func (f *specField) role() string {
	isNamedAs := func(prefix string) bool { return strings.HasPrefix(f.ID, prefix) }
	switch {
	case f.ReadOnly:
		return "ReadOnly"
	case f.Storage || f.isMeasure || f.Ref != nil && f.Ref.File != "":
		return "Storage"
	case f.shapes && (isNamedAs("num_") || isNamedAs("len_") || isNamedAs("ofs_")):
		return "Storage"
	case !f.Value.IsZero() && (f.shapes || isNamedAs("len_") || isNamedAs("ofs_") || f.followsStorage()):
		return "Storage"
	case !f.Contents.IsZero() || isNamedAs(unnamed) || isNamedAs("len_") || isNamedAs("ofs_"):
		return "Rest"
	case f.shapes:
		return "Shaping"
	}
	return "Value"
}

// followsStorage reports whether a computed value may change when bytes only move.
func (f *specField) followsStorage() bool {
	if f.isFollowed {
		return false
	}
	f.isFollowed = true
	defer func() { f.isFollowed = false }()
	for _, m := range f.mentions(f.Value.Value) {
		if slices.ContainsFunc(m.fields, func(used *specField) bool { return used.role() == "Storage" || used.role() == "Rest" }) {
			return true
		}
	}
	return position.MatchString(f.Value.Value)
}
