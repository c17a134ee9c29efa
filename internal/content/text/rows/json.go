package rows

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
func readJSON(data []byte, add func(Row) error) error {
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
			return errorAt(line, `expected an object, as in {"id":1,"text":"Hello"}`)
		} else if err != nil {
			return errorAt(line, "is not JSON: %v", err)
		}
		row, err := rowOfObject(line, object)
		if err == nil {
			err = add(row)
		}
		if err != nil {
			return err
		}
	}
	line := nextLine()
	if isArray {
		if _, err := decoder.Token(); err != nil {
			return errorAt(line, "the array is not closed")
		}
	}
	if _, err := decoder.Token(); err != io.EOF {
		return errorAt(line, "is not JSON: expected an object, or the end of the file")
	}
	return nil
}

func rowOfObject(line int, object map[string]json.RawMessage) (Row, error) {
	row, hasText := Row{Line: line}, false
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field, value := row.field(name), object[name]
		switch {
		case field == nil, string(value) == "null":
		case value[0] == '"':
			*field, hasText = unquote(value), hasText || field == &row.Text
		case field == &row.Text, value[0] == '{', value[0] == '[':
			return row, errorAt(line, "%q is %.20s, and must be a string", name, value)
		default:
			*field = string(value)
		}
	}
	if !hasText {
		return row, errorAt(line, `has no "text"`)
	}
	return row, nil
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
