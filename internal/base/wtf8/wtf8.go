// Package wtf8 keeps any UTF-16 in a string. It is UTF-8, but half a surrogate
// pair, which that forbids, takes the three bytes that its number would.
package wtf8

import (
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// FromUnits is the inverse of Units.
func FromUnits(units []uint16) string {
	out := make([]byte, 0, len(units))
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		switch {
		case !utf16.IsSurrogate(r):
			out = utf8.AppendRune(out, r)
		case i+1 < len(units) && utf16.DecodeRune(r, rune(units[i+1])) != unicode.ReplacementChar:
			out = utf8.AppendRune(out, utf16.DecodeRune(r, rune(units[i+1])))
			i++
		default:
			out = AppendHalf(out, units[i])
		}
	}
	return string(out)
}

// AppendHalf appends half a surrogate pair.
func AppendHalf(out []byte, unit uint16) []byte {
	return append(out, 0xED, 0x80|byte(unit>>6&0x3F), 0x80|byte(unit&0x3F))
}

// Units returns the UTF-16 of a text.
func Units(text string) []uint16 {
	units := make([]uint16, 0, len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 && len(text) >= 3 && text[0] == 0xED {
			units, size = append(units, 0xD000|uint16(text[1]&0x3F)<<6|uint16(text[2]&0x3F)), 3
		} else {
			units = utf16.AppendRune(units, r)
		}
		text = text[size:]
	}
	return units
}

// Valid returns UTF-8, with U+FFFD for each half of a pair.
func Valid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string(utf16.Decode(Units(text)))
}
