package props

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
)

// A List is the properties that a line of JSON from props gives an export.
// Editors only read it, so it can serve many at once.
type List struct {
	// File is the package as props printed it, or empty if the line names none.
	File string
	Line int

	source     string
	index      int // 0 if only the object is given
	object     string
	properties given
}

func (l *List) locate(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: line %d: %w", l.source, l.Line, err)
}

func (l *List) export(a *decompress.Archive) (*decompress.Member, error) {
	if l.index == 0 {
		return a.Find(l.object)
	}
	m, err := a.Find(strconv.Itoa(l.index))
	if err == nil && l.object != "" && !strings.EqualFold(l.object, m.Object) {
		return nil, fmt.Errorf(`export %d is %s, not %.200s; if this is the right package, delete "index" or "object"`, l.index, m.Object, l.object)
	}
	return m, err
}

// ReadLists reads what props --json prints, also indented or as one array. Errors begin with name.
func ReadLists(name string, r io.Reader, limits decompress.Limits) (lists []*List, err error) {
	limits = limits.WithDefaults()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), min(limits.Tables, math.MaxInt64-1)+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if int64(len(text)) > limits.Tables {
		return nil, fault.InFile(fault.OverLimit("tables", limits.Tables, "has more bytes"), name)
	}
	line, counted := 1, 0
	at := func(offset int) *List {
		offset = max(counted, min(offset, len(text)))
		line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
		return &List{source: name, Line: line}
	}
	for offset := 0; offset < len(text); {
		c, size := utf8.DecodeRune(text[offset:])
		if c == utf8.RuneError && size == 1 || c == 0 {
			return nil, at(offset).locate(errors.New("the text is not Unicode; save the file as UTF-8"))
		}
		offset += size
	}
	for offset := 0; ; {
		// Between the exports may lie the brackets and commas of an array, or the marks of joined files.
		offset = len(text) - len(bytes.TrimLeft(text[offset:], " \t\r\n[],\uFEFF"))
		if offset == len(text) {
			return lists, nil
		}
		decoder, list := json.NewDecoder(bytes.NewReader(text[offset:])), at(offset)
		decoder.UseNumber()
		var record any
		if err := decoder.Decode(&record); err != nil {
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				// A line that lacks its end shows only in the next.
				list = at(len(bytes.TrimRight(text[:offset+int(syntax.Offset)-1], " \t\r\n")))
			}
			return nil, list.locate(fmt.Errorf("expected JSON as from props --json: %w", err))
		}
		if err := list.take(record); err != nil {
			return nil, list.locate(err)
		}
		lists, offset = append(lists, list), offset+int(decoder.InputOffset())
	}
}

// A record is an object of JSON. It keeps the first complaint about its keys.
type record struct {
	keys map[string]any
	err  error
}

func (r *record) complain(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// key returns the zero value for a key that is absent or null.
func key[T any](r *record, name, expected string) T {
	value, ok := r.keys[name].(T)
	if !ok && r.keys[name] != nil {
		r.complain("%q must be %s", name, expected)
	}
	return value
}

func (r *record) text(name string) string { return key[string](r, name, "a string") }

func (r *record) number(name string, most int64) int64 {
	number := key[json.Number](r, name, "a number")
	f, err := number.Float64()
	if number != "" && (err != nil || f != math.Trunc(f) || f < 0 || f > float64(most)) {
		r.complain("%q must be a whole number from 0 to %d", name, most)
		return 0
	}
	return int64(f)
}

func (l *List) take(value any) error {
	keys, _ := value.(map[string]any)
	r := &record{keys: keys}
	l.File, l.object, l.index = r.text("file"), r.text("object"), int(r.number("index", math.MaxInt32))
	properties := key[[]any](r, "properties", "a list")
	switch {
	case r.err != nil:
		return r.err
	case properties == nil || l.index == 0 && l.object == "":
		return errors.New(`expected an export as from props --json, with its "index" or "object", and its "properties"`)
	case keys["error"] != nil && keys["trailing_bytes"] == nil:
		return errors.New("props could not read all of this export, so its list is not whole; delete the line")
	}
	var err error
	l.properties, err = jsonValue(properties)
	for _, p := range l.properties.items {
		if p.name == "" && err == nil {
			err = errors.New(`each of the "properties" needs a "name"`)
		}
	}
	return err
}

// jsonValue converts a value, an element or a property. The decoder has bounded their depth.
func jsonValue(value any) (given, error) {
	switch v := value.(type) {
	case json.Number:
		return given{form: formNumber, text: string(v)}, nil
	case string:
		return given{form: formString, text: v}, nil
	case bool:
		return given{form: formBool, text: strconv.FormatBool(v)}, nil
	case []any:
		g := given{form: formList, items: make([]given, len(v))}
		for i, item := range v {
			var err error
			if g.items[i], err = jsonValue(item); err != nil {
				return g, err
			}
		}
		return g, nil
	case map[string]any:
		r := &record{keys: v}
		if v["name"] == nil {
			g := r.object()
			return g, r.err
		}
		g := r.property()
		if r.err != nil {
			return g, fmt.Errorf("%.80s: %w", g.name, r.err)
		}
		return g, nil
	}
	return given{}, errors.New("null is no value")
}

// object reads a reference or a delegate.
func (r *record) object() given {
	g := given{form: formObject, target: r.text("target"), hasTarget: r.keys["target"] != nil, function: r.text("function")}
	g.text = string(key[json.Number](r, "value", "a number") + key[json.Number](r, "object", "a number"))
	if g.text == "" && !g.hasTarget {
		r.complain(`a property needs a "name", and an object a "value" or a "target"`)
	}
	return g
}

func (r *record) property() (g given) {
	switch value := r.keys["value"]; {
	case r.keys["target"] != nil:
		g = r.object()
	case value != nil:
		g, r.err = jsonValue(value)
		if raw := r.text("raw"); raw != "" {
			g.raw, _ = parseHex(raw)
		}
	default:
		g = r.raw()
	}
	g.name, g.index = r.text("name"), uint32(r.number("array_index", math.MaxUint32))
	g.valueType, g.elementType, g.of = r.text("type"), r.text("element_type"), r.text("struct")+r.text("enum")
	g.isBinary = key[bool](r, "binary", "true or false")
	return g
}

// raw reads bytes, which an array may give in three ways that must agree.
func (r *record) raw() given {
	data, isHex := parseHex(r.text("raw"))
	g := given{form: formRaw, raw: data, count: int(r.number("count", math.MaxInt32))}
	size, hasRaw := int(r.number("element_size", math.MaxInt32)), r.keys["raw"] != nil
	if words := key[[]any](r, "as_int32", "a list"); words != nil {
		g.raw, size = []byte{}, WordSize
		for _, word := range words {
			number, _ := word.(json.Number)
			n, err := strconv.ParseInt(string(number), 10, 32)
			if err != nil {
				r.complain(`"as_int32" must have whole numbers that fit in 32 bits`)
			}
			g.raw = little.AppendUint32(g.raw, uint32(n))
		}
	} else if !hasRaw {
		r.complain(`it needs a "value"`)
	}
	if size > 0 && r.keys["count"] == nil {
		g.count = len(g.raw) / size
	}
	switch {
	case !isHex:
		r.complain(`"raw" must be pairs of hex digits`)
	case hasRaw && !bytes.Equal(data, g.raw):
		r.complain(`"raw" and "as_int32" differ; delete the one that you have not changed`)
	case size > 0 && int64(g.count)*int64(size) != int64(len(g.raw)):
		r.complain(`%d bytes are not a "count" of %d with an "element_size" of %d`, len(g.raw), g.count, size)
	case g.count == 0 && len(g.raw) > 0 && r.keys["count"] == nil && r.text("type") == "ArrayProperty":
		r.complain(`a raw array needs its "count"`)
	}
	return g
}
