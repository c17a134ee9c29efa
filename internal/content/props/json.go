package props

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A jsonReader turns JSON into givens, a token at a time. One real export has 50 MB
// of it. The tokens of encoding/json take several times as long, and let a key
// that is given twice pass; jsontext is its successor, which Go has as an experiment.
type jsonReader struct {
	*jsontext.Decoder
	words map[string]string // so that names and types are held once
	items []given           // a stack of the lists in hand
}

func newJSONReader(text []byte) *jsonReader {
	return &jsonReader{Decoder: jsontext.NewDecoder(bytes.NewBuffer(text)), words: map[string]string{}}
}

// A record is the keys of a property, a reference or a delegate.
type record struct {
	name, valueType, of, elementType string
	value                            given
	arrayIndex, count, elementSize   int64
	target, function, objectNumber   string
	raw                              string
	words                            []given
	isBinary                         bool

	hasValue, hasTarget, hasRaw, hasWords, hasCount bool
}

// value reads a value, an element or a property. The decoder bounds their depth.
func (j *jsonReader) value() (given, error) {
	token, err := j.ReadToken()
	if err != nil {
		return given{}, err
	}
	switch token.Kind() {
	case '0':
		return given{form: formNumber, text: token.String()}, nil
	case '"':
		return given{form: formString, text: token.String()}, nil
	case 't', 'f':
		return given{form: formBool, text: token.String()}, nil
	case '[':
		return j.list()
	case '{':
		var r record
		if err := j.keys(func(key string) error { return j.key(&r, key) }); err != nil {
			return given{}, r.locate(err)
		}
		g, err := r.given()
		return g, r.locate(err)
	}
	return given{}, errors.New("null is no value")
}

func (j *jsonReader) list() (given, error) {
	start := len(j.items)
	for j.PeekKind() != ']' {
		item, err := j.value()
		if err != nil {
			return given{}, err
		}
		j.items = append(j.items, item)
	}
	g := given{form: formList, items: slices.Clone(j.items[start:])}
	j.items = j.items[:start]
	_, err := j.ReadToken()
	return g, err
}

// keys has read take the value of each key of an object, from after its brace.
// A key that is null counts as absent.
func (j *jsonReader) keys(read func(key string) error) error {
	for j.PeekKind() != '}' {
		key, err := j.word()
		switch {
		case err != nil:
		case j.PeekKind() == 'n':
			err = j.SkipValue()
		default:
			err = read(key)
		}
		if err != nil {
			return err
		}
	}
	_, err := j.ReadToken()
	return err
}

func (j *jsonReader) key(r *record, key string) (err error) {
	var g given
	switch key {
	case "name":
		r.name, err = j.text(key)
	case "type":
		r.valueType, err = j.text(key)
	case "struct", "enum":
		r.of, err = j.text(key)
	case "element_type":
		r.elementType, err = j.text(key)
	case "function":
		r.function, err = j.text(key)
	case "target":
		r.hasTarget = true
		r.target, err = j.text(key)
	case "array_index":
		r.arrayIndex, err = j.number(key, math.MaxUint32)
	case "element_size":
		r.elementSize, err = j.number(key, math.MaxInt32)
	case "count":
		r.hasCount = true
		r.count, err = j.number(key, math.MaxInt32)
	case "value":
		r.hasValue = true
		r.value, err = j.value()
	case "as_int32":
		g, err = j.valueOf(key, formList, "a list")
		r.words, r.hasWords = g.items, true
	case "raw":
		g, err = j.valueOf(key, formString, "a string")
		r.raw, r.hasRaw = g.text, true
	case "binary":
		g, err = j.valueOf(key, formBool, "true or false")
		r.isBinary = g.text == "true"
	case "object":
		g, err = j.valueOf(key, formNumber, "a number")
		r.objectNumber = g.text
	default:
		err = j.SkipValue()
	}
	return err
}

func (j *jsonReader) valueOf(key string, f form, expected string) (given, error) {
	g, err := j.value()
	if err == nil && g.form != f {
		err = fmt.Errorf("%q must be %s", key, expected)
	}
	return g, err
}

func (j *jsonReader) text(key string) (string, error) {
	if j.PeekKind() != '"' {
		_, err := j.valueOf(key, formString, "a string")
		return "", err
	}
	return j.word()
}

// word reads a string that is likely to come again.
func (j *jsonReader) word() (string, error) {
	quoted, err := j.ReadValue()
	word, known := j.words[string(quoted)]
	if err == nil && !known {
		var text []byte
		text, err = jsontext.AppendUnquote(nil, quoted)
		word = string(text)
		j.words[string(quoted)] = word
	}
	return word, err
}

func (j *jsonReader) number(key string, most int64) (int64, error) {
	g, err := j.valueOf(key, formNumber, "a number")
	n, ok := wholeNumber(g.text, 0, most)
	if err == nil && !ok {
		err = fmt.Errorf("%q must be a whole number from 0 to %d", key, most)
	}
	return n, err
}

func (r *record) locate(err error) error {
	if err == nil || r.name == "" {
		return err
	}
	return fmt.Errorf("%.80s: %w", r.name, err)
}

func (r *record) given() (g given, err error) {
	switch {
	case r.name == "" || r.hasTarget:
		g = given{form: formObject, text: r.value.text + r.objectNumber, target: r.target, hasTarget: r.hasTarget, function: r.function}
		if r.hasValue && r.value.form != formNumber || g.text == "" && !g.hasTarget {
			err = errors.New(`a property needs a "name", and an object a number as its "value" or a path as its "target"`)
		}
	case r.hasValue:
		g = r.value
		if r.hasRaw || r.hasWords { // as earlier releases printed beside a value
			g.raw, err = r.data()
		}
	default:
		g, err = r.bytes()
	}
	g.name, g.index, g.valueType, g.elementType, g.of, g.isBinary = r.name, uint32(r.arrayIndex), r.valueType, r.elementType, r.of, r.isBinary
	return g, err
}

// data returns the bytes of "raw" or "as_int32", which must agree.
func (r *record) data() ([]byte, error) {
	data, isHex := parseHex(r.raw)
	words := []byte{}
	for _, word := range r.words {
		n, ok := wholeNumber(word.text, math.MinInt32, math.MaxInt32)
		if !ok {
			return nil, errors.New(`"as_int32" must have whole numbers that fit in 32 bits`)
		}
		words = little.AppendUint32(words, uint32(n))
	}
	switch {
	case !isHex:
		return nil, errors.New(`"raw" must be pairs of hex digits`)
	case !r.hasWords:
		return data, nil
	case r.hasRaw && !bytes.Equal(data, words):
		return nil, errors.New(`"raw" and "as_int32" differ; delete the one that you have not changed`)
	}
	return words, nil
}

// bytes returns a raw value, whose count and size must agree with its data.
func (r *record) bytes() (g given, err error) {
	g, size := given{form: formRaw, count: int(r.count)}, int(r.elementSize)
	g.raw, err = r.data()
	if r.hasWords {
		size = WordSize
	}
	if size > 0 && !r.hasCount {
		g.count = len(g.raw) / size
	}
	switch {
	case err != nil:
		return g, err
	case !r.hasRaw && !r.hasWords:
		return g, errors.New(`it needs a "value"`)
	case size > 0 && int64(g.count)*int64(size) != int64(len(g.raw)):
		return g, fmt.Errorf(`%d bytes are not a "count" of %d with an "element_size" of %d`, len(g.raw), g.count, size)
	case size == 0 && !r.hasCount && r.valueType == "ArrayProperty":
		return g, errors.New(`a raw array needs its "count"`)
	}
	return g, nil
}
