package props

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A given is a value as it reaches the editor, before it has been typed and
// checked. A setting, a line of JSON and another package's value all become one.
type given struct {
	// A field has a name. An element, or a field in an array of fixed size, may have an index.
	name     string
	index    uint32
	hasIndex bool

	// What it says of its own type, if anything. of is a struct or an enum.
	valueType, of, elementType string
	isBinary                   bool

	form  form
	text  string  // of a scalar, or of anything that was typed
	items []given // fields or elements
	// An object has its number in text, its path in target, or both.
	target    string
	hasTarget bool
	function  string // of a delegate
	// raw is the bytes of a value of formRaw, and of some others. count is the elements in them.
	raw   []byte
	count int
}

type form uint8

const (
	formTyped   form = iota // text from a command line, whose meaning depends on the type
	formNumber              // a JSON number
	formString              // a JSON string
	formBool                // true or false
	formObject              // a reference or a delegate
	formList                // all the fields or elements
	formPatch               // those to change; the others stay
	formRaw                 // bytes
	formZero                // whatever is zero for the type
	formRemoved             // the field or element is to go
)

func (g *given) label() string {
	if g.hasIndex {
		return fmt.Sprintf("%s[%d]", g.name, g.index)
	}
	return g.name
}

// describe says what was found where something else was expected.
func (g *given) describe() string {
	switch g.form {
	case formTyped, formString:
		return fmt.Sprintf("%.80q", g.text)
	case formNumber, formBool:
		return fmt.Sprintf("%.80s", g.text)
	case formObject:
		return "an object"
	case formRaw:
		return "raw bytes"
	}
	return "a list"
}

// A Setting is an argument of --set or --unset. Export is as [decompress.Archive.Find] takes it.
type Setting struct{ Export, Property, Value string }

// SplitSet splits "EXPORT:PROPERTY=VALUE".
func SplitSet(argument string) (Setting, error) {
	place, value, hasValue := strings.Cut(argument, "=")
	s, err := splitPlace(place)
	if !hasValue || s.Property == "" {
		err = errors.New("expected EXPORT:PROPERTY=VALUE, as in 12:Location.X=1.5")
	}
	s.Value = value
	return s, err
}

// SplitUnset splits "EXPORT:PROPERTY".
func SplitUnset(argument string) (Setting, error) {
	s, err := splitPlace(argument)
	if s.Property == "" || strings.Contains(s.Property, "=") {
		err = errors.New("expected EXPORT:PROPERTY, as in 12:Links[2]")
	}
	return s, err
}

// splitPlace cuts at the last colon, since the name of an export may have one.
func splitPlace(place string) (Setting, error) {
	colon := strings.LastIndexByte(place, ':')
	if colon < 1 {
		return Setting{}, nil
	}
	s := Setting{Export: strings.TrimSpace(place[:colon]), Property: strings.TrimSpace(place[colon+1:])}
	_, err := parsePath(s.Property)
	return s, err
}

// parsePath returns a field for each part of a path such as "Links[2].Target".
func parsePath(path string) (steps []given, err error) {
	for part := range strings.SplitSeq(path, ".") {
		step, ok := parseLabel(part)
		if !ok {
			return nil, fmt.Errorf("%.80q is no property; expected one such as Location.X or Links[2].Target", path)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func parseLabel(label string) (field given, ok bool) {
	name, rest, hasIndex := strings.Cut(strings.TrimSpace(label), "[")
	digits, isClosed := strings.CutSuffix(rest, "]")
	index, err := strconv.ParseUint(digits, 10, 31)
	return given{name: name, index: uint32(index), hasIndex: hasIndex}, name != "" && (!hasIndex || isClosed && err == nil)
}

// patchOf nests the steps of a path into a change to a list of properties.
func patchOf(steps []given) *given {
	for i := range len(steps) - 1 {
		steps[i].form, steps[i].items = formPatch, steps[i+1:i+2]
	}
	return &given{form: formPatch, items: steps[:1]}
}

// splitTyped cuts "{X=1, Y=2}" or "[1, 2]" at its own commas.
func splitTyped(text, brackets string) (parts []string, ok bool) {
	text = strings.TrimSpace(text)
	if len(text) < 2 || text[0] != brackets[0] || text[len(text)-1] != brackets[1] {
		return nil, false
	}
	text = strings.TrimSpace(text[1 : len(text)-1])
	depth, start := 0, 0
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch text[i] {
		case '"':
			quoted, err := strconv.QuotedPrefix(text[i:])
			if err != nil {
				return nil, false
			}
			i += len(quoted) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',':
			if depth == 0 {
				parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
			}
		}
	}
	if text != "" {
		parts = append(parts, strings.TrimSpace(text[start:]))
	}
	return parts, depth == 0
}

// typedFields reads "{X=1, Y=2}".
func typedFields(text string) (fields []given, ok bool) {
	parts, ok := splitTyped(text, "{}")
	for _, part := range parts {
		label, value, hasValue := strings.Cut(part, "=")
		field, isLabel := parseLabel(label)
		field.text = strings.TrimSpace(value)
		fields, ok = append(fields, field), ok && hasValue && isLabel
	}
	return fields, ok
}

func parseHex(text string) ([]byte, bool) {
	data, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	return data, err == nil
}

// givenField returns a property as a line of JSON would give it.
func (o *Objects) givenField(p *Property) given {
	g := o.givenValue(p.Value)
	g.name, g.index, g.valueType = p.Name.String(), p.ArrayIndex, p.Type
	if p.Of.Text != "" {
		g.of = p.Of.String()
	}
	return g
}

func (o *Objects) givenValue(value any) given {
	switch v := value.(type) {
	case bool:
		return given{form: formBool, text: o.Show(v)}
	case string:
		return given{form: formString, text: v}
	case Name:
		return given{form: formString, text: v.String()}
	case Ref:
		path, ok := o.Path(v)
		return given{form: formObject, text: strconv.Itoa(int(v)), target: path, hasTarget: ok}
	case Delegate:
		g := o.givenValue(v.Object)
		g.function = v.Function.String()
		return g
	case Struct:
		g := given{form: formList, isBinary: v.IsBinary(), items: make([]given, len(v))}
		for i := range v {
			g.items[i] = o.givenField(&v[i])
		}
		return g
	case *Array:
		g := given{form: formList, elementType: v.ElementType, of: v.Of.String(), items: make([]given, len(v.Elements))}
		if v.Elements == nil {
			g.form, g.raw, g.count = formRaw, v.Raw, v.Count
		}
		for i, element := range v.Elements {
			g.items[i] = o.givenValue(element)
			g.isBinary = g.items[i].isBinary
		}
		return g
	case Raw:
		return given{form: formRaw, raw: v}
	}
	return given{form: formNumber, text: o.Show(value)}
}

// appendKey appends what tells a value from others of its type.
func (g *given) appendKey(key []byte) []byte {
	switch {
	case g.hasTarget:
		key = append(key, g.target...)
	case g.form == formRaw:
		key = append(key, g.raw...)
	default:
		key = append(key, g.text...)
	}
	key = append(append(append(key, 0), g.function...), g.name...)
	for i := range g.items {
		key = g.items[i].appendKey(key)
	}
	return append(key, 1, byte(g.index))
}
