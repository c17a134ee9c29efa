package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"example.com/kdump/internal/base/wtf8"
)

// readJSON takes objects one after the other, or in one array, as jq may leave them.
func (s Schema[T]) readJSON(data []byte, add func(Record[T]) error) error {
	decoder, lines := json.NewDecoder(bytes.NewReader(data)), lineCounter{data: data}
	nextLine := func() int {
		rest := bytes.TrimLeft(data[decoder.InputOffset():], ", \t\r\n")
		return lines.at(len(data) - len(rest))
	}
	isArray := bytes.TrimSpace(data)[0] == '['
	if isArray {
		_, _ = decoder.Token() // the bracket
	}
	for decoder.More() {
		line := nextLine()
		var object map[string]json.RawMessage
		err := decoder.Decode(&object)
		if _, isOther := errors.AsType[*json.UnmarshalTypeError](err); isOther {
			return Errorf(line, "expected an object with the keys %q and %q", s.Keys[len(s.Keys)-1], s.Value)
		} else if err != nil {
			return Errorf(line, "is not JSON: %v", err)
		}
		record, err := s.recordOfObject(line, object)
		if err == nil {
			err = add(record)
		}
		if err != nil {
			return err
		}
	}
	line := nextLine()
	if isArray {
		if _, err := decoder.Token(); err != nil {
			return Errorf(line, "the array is not closed")
		}
	}
	if _, err := decoder.Token(); err != io.EOF {
		return Errorf(line, "is not JSON: expected an object, or the end of the file")
	}
	return nil
}

func (s Schema[T]) recordOfObject(line int, object map[string]json.RawMessage) (Record[T], error) {
	record, hasValue := Record[T]{Line: line}, false
	main := s.Field(&record.Fields, s.Value)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field, value := s.field(&record.Fields, name), object[name]
		switch {
		case field == nil, string(value) == "null":
			continue
		case value[0] == '"':
			*field = unquote(value)
		case value[0] == '{', value[0] == '[', field == main && s.IsText:
			return record, Errorf(line, "%q is %.20s, and must be a string", name, value)
		default:
			*field = string(value)
		}
		hasValue = hasValue || field == main
	}
	if !hasValue {
		return record, Errorf(line, "has no %q", s.Value)
	}
	return record, nil
}

// escapes matches each escape of a string, and captures the digits of half a surrogate pair.
var escapes = regexp.MustCompile(`(?i)\\(?:ud[89ab]..\\ud[c-f]..|u(d[89a-f]..)|.)`)

// unquote keeps half a surrogate pair as three bytes, where package json would put U+FFFD.
func unquote(quoted []byte) string {
	var out []byte
	appendPart := func(part []byte) {
		var text string
		_ = json.Unmarshal(slices.Concat([]byte(`"`), part, []byte(`"`)), &text) // the decoder has checked it
		out = append(out, text...)
	}
	inside, done := quoted[1:len(quoted)-1], 0
	if !bytes.Contains(inside, []byte(`\`)) {
		return string(inside)
	}
	for _, match := range escapes.FindAllSubmatchIndex(inside, -1) {
		if match[2] >= 0 {
			appendPart(inside[done:match[0]])
			unit, _ := strconv.ParseUint(string(inside[match[2]:match[3]]), 16, 16)
			out, done = wtf8.AppendHalf(out, uint16(unit)), match[1]
		}
	}
	appendPart(inside[done:])
	return string(out)
}

// A lineCounter gives the lines of offsets that ascend.
type lineCounter struct {
	data           []byte
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	offset = min(offset, len(c.data))
	if offset > c.offset {
		c.breaks += bytes.Count(c.data[c.offset:offset], []byte("\n"))
		c.offset = offset
	}
	return c.breaks + 1
}
