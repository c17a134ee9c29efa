package props

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Package encoding/json would let a key that is given twice pass, and read each level
// of nesting again. This one is its successor, which Go has as an experiment.

// A record is the keys of a property, a reference or a delegate. One that is null counts as absent.
type record struct {
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	Struct      string   `json:"struct"`
	Enum        string   `json:"enum"`
	ElementType string   `json:"element_type"`
	IsBinary    bool     `json:"binary"`
	ArrayIndex  whole    `json:"array_index"`
	Value       *given   `json:"value"`
	Object      *given   `json:"object"`
	Target      *string  `json:"target"`
	Function    string   `json:"function"`
	Raw         *string  `json:"raw"`
	Words       *[]whole `json:"as_int32"`
	Count       *whole   `json:"count"`
	ElementSize whole    `json:"element_size"`
	// Text is the line of a string id, or a list of them for an array.
	Text any `json:"text"`
}

// A whole is a number of 32 bits, which may be written as 7.0.
type whole int32

func (w *whole) UnmarshalJSON(text []byte) error {
	n, ok := wholeNumber(string(text), math.MinInt32, math.MaxInt32)
	if *w = whole(n); !ok && string(text) != "null" {
		return fmt.Errorf("expected a whole number that fits in 32 bits, found %.40s", text)
	}
	return nil
}

// UnmarshalJSONFrom reads a value, an element or a property. The decoder bounds their depth.
func (g *given) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	switch d.PeekKind() {
	case '[':
		g.form = formList
		return json.UnmarshalDecode(d, &g.items)
	case '{':
		var r record
		err := json.UnmarshalDecode(d, &r)
		if err == nil {
			*g, err = r.given()
		}
		if err = plainly(err); err != nil && r.Name != "" {
			return fmt.Errorf("%.80s: %w", r.Name, err)
		}
		return err
	case 'n':
		return errors.New("null is no value")
	case '0':
		g.form = formNumber
	case '"':
		g.form = formString
	default:
		g.form = formBool
	}
	token, err := d.ReadToken()
	g.text = token.String()
	return err
}

// plainly words an error of package json without Go's types.
func plainly(err error) error {
	e, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case e.Err == nil:
		return fmt.Errorf("%q has a value of the wrong sort", e.JSONPointer.LastToken())
	}
	return plainly(e.Err)
}

func (r *record) given() (g given, err error) {
	switch number := cmp.Or(r.Value, r.Object); {
	case r.Name == "" || r.Target != nil:
		if number == nil && r.Target == nil || number != nil && number.form != formNumber {
			return g, errors.New(`a property needs a "name", and an object a number as its "value" or a path as its "target"`)
		}
		g = given{form: formObject, text: cmp.Or(number, &g).text, target: r.Target, function: r.Function}
	case r.Value != nil:
		g = *r.Value
		g.takeLines(r.Text)
		g.raw, err = r.data() // which earlier releases printed beside a value
	default:
		g, err = r.bytes()
	}
	g.name, g.index, g.isBinary = r.Name, uint32(r.ArrayIndex), r.IsBinary
	g.valueType, g.elementType, g.of = r.Type, r.ElementType, cmp.Or(r.Struct, r.Enum)
	return g, err
}

func (g *given) takeLines(text any) {
	switch text := text.(type) {
	case string:
		g.line = &text
	case []any:
		for i := range min(len(text), len(g.items)) {
			g.items[i].takeLines(text[i])
		}
	}
}

// data returns the bytes of "raw" or "as_int32", which must agree. It is nil without either.
func (r *record) data() (data []byte, err error) {
	if r.Words != nil {
		data = []byte{}
		for _, word := range *r.Words {
			data = little.AppendUint32(data, uint32(word))
		}
	}
	if r.Raw == nil {
		return data, nil
	}
	switch raw, isHex := parseHex(*r.Raw); {
	case !isHex:
		return nil, errors.New(`"raw" must be pairs of hex digits`)
	case data != nil && !bytes.Equal(data, raw):
		return nil, errors.New(`"raw" and "as_int32" differ; delete the one that you have not changed`)
	default:
		return raw, nil
	}
}

// bytes returns a raw value, whose count and size must agree with its data.
func (r *record) bytes() (g given, err error) {
	g.form = formRaw
	g.raw, err = r.data()
	size := int(r.ElementSize)
	if r.Words != nil {
		size = WordSize
	}
	if r.Count != nil {
		g.count = int(*r.Count)
	} else if size > 0 {
		g.count = len(g.raw) / size
	}
	switch {
	case err != nil:
		return g, err
	case g.raw == nil:
		return g, errors.New(`it needs a "value"`)
	case g.count < 0 || size != 0 && int64(g.count)*int64(size) != int64(len(g.raw)):
		return g, fmt.Errorf(`%d bytes are not a "count" of %d with an "element_size" of %d`, len(g.raw), g.count, size)
	case size == 0 && r.Count == nil && r.Type == "ArrayProperty":
		return g, errors.New(`a raw array needs its "count"`)
	}
	return g, nil
}
