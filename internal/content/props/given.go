package props

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/doc"
)

// A given is a value as it reaches the editor, before it has been typed and
// checked. A setting, a line of JSON and another package's value all become one.
type given struct {
	// A field has a name. An element, or a field in an array of fixed size, may have an index.
	name     string
	index    uint32
	hasIndex bool
	// repeat tells which of the tags with one name is meant, from 1. It is 0 for the last.
	repeat int
	// isInserted says that an element is new, and goes before the one at its index.
	isInserted bool

	// What it says of its own type, if anything. of is a struct or an enum.
	valueType, of, elementType string
	isBinary                   bool
	// typeHint is the type in a row, which counts only where nothing else gives one.
	typeHint string

	form  form
	text  string  // of a scalar, or of anything that was typed
	items []given // fields or elements
	// An object has its number in text, its path in target, or both.
	target   *string
	function string // of a delegate
	// line is the text that was printed beside a string id.
	line *string
	// raw is the bytes of a value of formRaw, and of some others. count is the elements in them.
	raw   []byte
	count int
	// carried is the value of formCarried, as another package has it.
	carried any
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
	formCarried             // a value of another package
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

// takeTypeHint types a new scalar by its row, if that names a type. Any unknown one is an enum.
func (g *given) takeTypeHint() bool {
	switch {
	case g.typeHint == "" || g.typeHint == "raw" || g.hasIndex || strings.HasPrefix(g.text, "{"):
		return false
	case isKnownType(g.typeHint + "Property"):
		g.valueType = g.typeHint + "Property"
	default:
		g.valueType, g.of = "ByteProperty", g.typeHint
	}
	return true
}

// parsePath returns a field for each name in a path such as "Links[2].Target".
func parsePath(path doc.Path) (fields []given, err error) {
	steps, err := path.Steps()
	ok := len(steps) > 0
	for _, step := range steps {
		name, isName := step.Name()
		i, isIndex := step.Index()
		switch last := len(fields) - 1; {
		case isName:
			fields = append(fields, fieldNamed(strings.TrimSpace(name)))
		case isIndex && last >= 0 && !fields[last].hasIndex:
			fields[last].index, fields[last].hasIndex = uint32(i), true
		default:
			ok = false
		}
	}
	if err != nil || !ok {
		return nil, errors.New("expected a property such as Location.X or Links[2].Target")
	}
	return fields, nil
}

// fieldNamed takes a name, or "Name#1" for a tag that a later one overrides.
func fieldNamed(name string) given {
	text, digits, _ := strings.Cut(name, "#")
	if repeat, err := strconv.Atoi(digits); err == nil && repeat > 0 {
		return given{name: text, repeat: repeat}
	}
	return given{name: name}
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
		named, _ := parsePath(doc.Path(strings.TrimSpace(label)))
		if !hasValue || len(named) != 1 {
			return nil, false
		}
		named[0].text = doc.Unquote(strings.TrimSpace(value))
		fields = append(fields, named[0])
	}
	return fields, ok
}

func parseHex(text string) ([]byte, bool) {
	data, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	return data, err == nil
}
