// Package safetext keeps text from a file from acting on a terminal.
package safetext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Acts tells the characters that move the cursor, start an escape sequence or
// reorder the line.
func Acts(r rune) bool {
	return unicode.IsControl(r) || r > 0x600 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line writes the characters that would act, and bytes that are not UTF-8, as %XX.
func Line(s string) string { return percent(s, Acts) }

// Lines is Line for text that keeps its line breaks and tabs.
func Lines(s string) string {
	return percent(strings.ReplaceAll(s, "\r\n", "\n"), func(r rune) bool { return Acts(r) && r != '\n' && r != '\t' })
}

// Valid writes only the bytes that are not UTF-8 as %XX.
func Valid(s string) string { return percent(s, func(rune) bool { return false }) }

func percent(s string, escaped func(rune) bool) string {
	var out []byte
	copied := 0
	for i := 0; i < len(s); {
		if s[i] >= ' ' && s[i] <= '~' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if r == utf8.RuneError && size == 1 || escaped(r) {
			out = append(out, s[copied:i]...)
			for _, c := range []byte(s[i : i+size]) {
				out = fmt.Appendf(out, "%%%02X", c)
			}
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	return string(append(out, s[copied:]...))
}
