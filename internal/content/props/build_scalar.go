package props

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// equal reports whether two scalars would be printed the same.
func equal(a, b any) bool {
	switch x := a.(type) {
	case float32:
		y, ok := b.(float32)
		return ok && (math.Float32bits(x) == math.Float32bits(y) || math.IsNaN(float64(x)) && math.IsNaN(float64(y)))
	case Name:
		y, ok := b.(Name)
		return ok && x.String() == y.String()
	case Delegate:
		y, ok := b.(Delegate)
		return ok && x.Object == y.Object && equal(x.Function, y.Function)
	case Raw:
		y, ok := b.(Raw)
		return ok && bytes.Equal(x, y)
	}
	return a == b
}

// token returns the text of a value that was typed, or has one of the forms.
func (g *given) token(forms ...form) (text string, ok bool) {
	if g.form == formTyped {
		return strings.TrimSpace(g.text), true
	}
	return g.text, slices.Contains(forms, g.form)
}

func (b *builder) scalar(g *given, s slot) (any, error) {
	if g.form == formZero {
		return zero(s), nil
	}
	switch s.Type {
	case "IntProperty":
		if s.isUnsigned {
			return b.integer(g, 0, math.MaxUint32)
		}
		return b.integer(g, math.MinInt32, math.MaxInt32)
	case "StringRefProperty":
		id := *g
		if g.form == formTyped {
			id.text, _, _ = strings.Cut(g.text, ` "`) // props shows the line after its id
			if line, err := strconv.Unquote(strings.TrimSpace(g.text[len(id.text):])); err == nil {
				g.line = &line
			}
		}
		return b.integer(&id, math.MinInt32, math.MaxInt32)
	case "FloatProperty":
		return b.float(g)
	case "BoolProperty":
		text, ok := g.token(formBool)
		if !ok || !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			return nil, b.expected("true or false", g)
		}
		return strings.EqualFold(text, "true"), nil
	case "ByteProperty", "BioMask4Property":
		return b.byteValue(g, s)
	case "NameProperty":
		return b.name(g, s.Value)
	case "StrProperty":
		return b.string(g)
	case "ObjectProperty", "InterfaceProperty", "ClassProperty", "ComponentProperty":
		return b.object(g, s)
	case "DelegateProperty":
		return b.delegate(g, s)
	}
	old, _ := s.Value.(Raw)
	return b.typedBytes(g, len(old))
}

func zero(s slot) any {
	switch s.Type {
	case "FloatProperty":
		return float32(0)
	case "BoolProperty":
		return false
	case "NameProperty":
		return none
	case "StrProperty":
		return ""
	case "ObjectProperty", "InterfaceProperty", "ClassProperty", "ComponentProperty":
		return Ref(0)
	case "DelegateProperty":
		return Delegate{Function: none}
	}
	if values := s.field.EnumValues(); len(values) > 0 {
		return Name{Text: values[0]}
	}
	if s.Of.Text != "" { // an enum that is out of reach
		return none
	}
	return int64(0)
}

func (b *builder) integer(g *given, least, most int64) (any, error) {
	text, ok := g.token(formNumber)
	n, isWhole := wholeNumber(text, least, most)
	// Typed as 1.000, it may as well be a thousand.
	if !ok || !isWhole || g.form == formTyped && strings.Contains(text, ".") {
		return nil, b.expected(fmt.Sprintf("a whole number from %d to %d", least, most), g)
	}
	return n, nil
}

// wholeNumber also takes 7.0, since some writers of JSON give every number a fraction.
func wholeNumber(text string, least, most int64) (n int64, ok bool) {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || f != math.Trunc(f) || f < float64(least) || f > float64(most) {
		return 0, false
	}
	return int64(f), true
}

func (b *builder) float(g *given) (any, error) {
	text, ok := g.token(formNumber)
	f, err := strconv.ParseFloat(text, 32)
	if err != nil || !ok && !(g.form == formString && (math.IsNaN(f) || math.IsInf(f, 0))) {
		return nil, b.expected("a number that fits in 32 bits, such as -1.5", g)
	}
	return float32(f), nil
}

// byteValue takes a number, or the name of an enum's value.
func (b *builder) byteValue(g *given, s slot) (any, error) {
	text, _ := g.token()
	_, notNumber := strconv.ParseFloat(text, 64)
	isNumber := g.form == formNumber || g.form == formTyped && notNumber == nil
	var isEnum bool
	switch s.model().(type) {
	case Name:
		isEnum = true
	case int64:
		isEnum = !isNumber && s.field.EnumName() != "" && s.stored != nil && !s.isBare
	default:
		isEnum = s.Of.Text != "" || s.field == nil && !isNumber
	}
	if !isEnum {
		return b.integer(g, 0, math.MaxUint8)
	}
	values := s.field.EnumValues()
	name, err := b.name(g, s.Value)
	i := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, text) })
	switch {
	case err == nil && equal(name, s.Value):
		return name, nil
	case i >= 0:
		return b.encoder.respell(text, values[i]), nil
	case text == "None": // the games store the last value as None
		return name, err
	case len(values) > 0:
		if strings.HasSuffix(values[len(values)-1], "_MAX") {
			values = values[:len(values)-1] // which only counts the others
		}
		return nil, b.refuse("%s is no value of %s%s", g.describe(), s.field.EnumName(), choices("it has", values, text))
	case isNumber:
		return nil, b.expected("the name of a value of "+cmp.Or(s.Of.String(), "its enum"), g)
	case err == nil && !b.encoder.knows(text):
		err = withGame(b.risk("%s may be no value of %s: the package has no such name%s", g.describe(), cmp.Or(s.Of.String(), "its enum"),
			choices("it has", b.encoder.namesLike(s.model()), text)), s.needs)
	}
	return name, err
}

func (b *builder) name(g *given, old any) (any, error) {
	text, ok := g.token(formString)
	if !ok {
		return nil, b.expected("a name", g)
	}
	if equal(Name{Text: text}, old) {
		return old, nil
	}
	return b.encoder.split(text), b.checkName(text)
}

// maxName is the most characters that the games read of a name.
const maxName = 1023

func (b *builder) checkName(text string) error {
	if _, known := b.encoder.exact[text]; known {
		return nil
	}
	switch {
	case text == "":
		return b.refuse("a name cannot be empty; the empty one is None")
	case utf8.RuneCountInString(text) > maxName:
		return b.refuse("a name has at most %d characters", maxName)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return b.refuse("%.80q cannot be a name", text)
	}
	return nil
}

func (b *builder) string(g *given) (any, error) {
	if _, ok := g.token(formString); !ok || !utf8.ValidString(g.text) {
		return nil, b.expected("text", g)
	}
	return g.text, nil
}
