package cnvrs

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A code unit 0xELLK starts a control sequence of kind K with LL bytes of
// payload. If LL is 1, it ends a span of that kind.
const (
	firstMarker, lastMarker = 0xE000, 0xEFFF
	endOfSpan               = 0xE010
	maxPayload              = 127 // code units

	colorKind = 0
	colorSize = 2 // the code units before a colour's name
)

// EndOfColor ends the span that a colour starts.
const EndOfColor = endOfSpan + colorKind

// kindNames has the kinds whose payload ends in a name and a NUL.
var kindNames = []string{colorKind: "color", 1: "var", 5: "image", 15: ""}

func isMarker(r rune) bool { return r >= firstMarker && r <= lastMarker }

// Spell writes code units as text, with braces for all that is no plain character.
// Unspell gives the same units back.
func Spell(units []uint16) string {
	var out []byte
	for len(units) > 0 {
		r, taken := rune(units[0]), 1
		if len(units) > 1 && utf16.DecodeRune(r, rune(units[1])) != unicode.ReplacementChar {
			r, taken = utf16.DecodeRune(r, rune(units[1])), 2
		}
		kind, size := int(r&0xF), int(r>>4&0xFF)
		switch {
		case r == EndOfColor:
			out = append(out, "{/color}"...)
		case isMarker(r) && size == 1:
			out = fmt.Appendf(out, "{/tag%X}", kind)
		case isMarker(r) && size > 0 && size%2 == 0 && size/2 < len(units):
			taken += size / 2
			out = appendSequence(out, kind, units[1:taken])
		case isMarker(r), utf16.IsSurrogate(r), r < ' ' && r != '\t' && r != '\n':
			out = fmt.Appendf(out, "{u:%04X}", r)
		case r == '{':
			out = append(out, "{{"...)
		default:
			out = utf8.AppendRune(out, r)
		}
		units = units[taken:]
	}
	return string(out)
}

func appendSequence(out []byte, kind int, payload []uint16) []byte {
	start, end := 0, len(payload)-1
	if kind == colorKind {
		start = colorSize
	}
	isAwkward := func(unit uint16) bool { return unit < ' ' || unit > '~' || unit == '{' || unit == '}' }
	if kindNames[kind] == "" || start > end || payload[end] != 0 || slices.ContainsFunc(payload[start:end], isAwkward) {
		return append(appendHex(fmt.Appendf(out, "{tag%X:", kind), payload), '}')
	}
	out = fmt.Appendf(out, "{%s:", kindNames[kind])
	if kind == colorKind {
		out = append(appendHex(out, payload[:start]), ':')
	}
	return fmt.Appendf(out, "%s}", string(utf16.Decode(payload[start:end])))
}

func appendHex(out []byte, units []uint16) []byte {
	for _, unit := range units {
		out = fmt.Appendf(out, "%04X", unit)
	}
	return out
}

// Unspell returns the code units that a text stands for.
func Unspell(text string) (units []uint16, err error) {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			return nil, errors.New("has half a surrogate pair; write it as in {u:D800}")
		case isMarker(r):
			return nil, fmt.Errorf("has the character U+%04X, which the game takes for a control sequence; write {u:%04X} if that is meant", r, r)
		case r != '{':
			units = utf16.AppendRune(units, r)
		case strings.HasPrefix(text, "{{"):
			units, size = append(units, '{'), 2
		default:
			inside, _, closed := strings.Cut(text[1:], "}")
			if !closed || strings.Contains(inside, "{") {
				return nil, fmt.Errorf("the { of %.24q is not closed; write {{ for a plain {", text)
			}
			sequence, err := parseSequence(inside)
			if err != nil {
				return nil, fmt.Errorf("{%.40s} %w", inside, err)
			}
			units, size = append(units, sequence...), len(inside)+2
		}
		text = text[size:]
	}
	return units, nil
}

// parseSequence takes what stands between the braces.
func parseSequence(inside string) ([]uint16, error) {
	name, value, hasValue := strings.Cut(inside, ":")
	name, isEnd := strings.CutPrefix(name, "/")
	digit, isTag := strings.CutPrefix(name, "tag")
	kind, err := strconv.ParseUint(digit, 16, 4)
	isTag = isTag && err == nil && len(digit) == 1
	switch {
	case isEnd == hasValue: // an end has no value, and all else has one
	case isEnd && name == "color":
		return []uint16{EndOfColor}, nil
	case isEnd && isTag:
		return []uint16{endOfSpan + uint16(kind)}, nil
	case isEnd:
	case name == "u":
		if units := parseHex(value); len(units) == 1 {
			return units, nil
		}
		return nil, errors.New("needs four hex digits, as in {u:000D}")
	case isTag:
		if payload := parseHex(value); len(payload) > 0 {
			return sequence(int(kind), payload)
		}
		return nil, errors.New("needs four hex digits for each code unit, as in {tag4:002D}")
	case name == "color":
		color, label, _ := strings.Cut(value, ":")
		return Named(name, color, label)
	case name != "" && slices.Contains(kindNames, name):
		return Named(name, "", value)
	}
	return nil, errors.New("is none of {color:…}, {/color}, {var:…}, {image:…}, {tagK:…}, {/tagK} and {u:…}; write {{ for a plain {")
}

// Named returns the sequence of the kind "color", "var" or "image". Only the first has a colour.
func Named(kindName, color, name string) ([]uint16, error) {
	kind := slices.Index(kindNames, kindName)
	var payload []uint16
	if kind == colorKind {
		payload = parseHex(color)
		if len(payload) != colorSize {
			return nil, errors.New("needs a colour of eight hex digits, as in {color:FFFF8000:Orange}")
		}
	}
	return sequence(kind, slices.Concat(payload, utf16.Encode([]rune(name)), []uint16{0}))
}

func sequence(kind int, payload []uint16) ([]uint16, error) {
	if len(payload) > maxPayload {
		return nil, fmt.Errorf("takes %d code units, and a sequence holds at most %d", len(payload), maxPayload)
	}
	return slices.Insert(payload, 0, uint16(firstMarker|2*len(payload)<<4|kind)), nil
}

// parseHex returns nil unless digits is groups of four.
func parseHex(digits string) (units []uint16) {
	for group := range slices.Chunk([]byte(digits), 4) {
		unit, err := strconv.ParseUint(string(group), 16, 16)
		if err != nil || len(group) < 4 {
			return nil
		}
		units = append(units, uint16(unit))
	}
	return units
}
