// Package safetext keeps text from a file from acting on a terminal.
package safetext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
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

// WriteJSON writes value as one line of JSON. It also escapes the characters
// that act, but that JSON allows as they are.
func WriteJSON(w io.Writer, value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	var out []byte
	line := encoded.Bytes()
	for {
		i := bytes.IndexFunc(line, func(r rune) bool { return r > '~' && Acts(r) })
		if i < 0 {
			break
		}
		r, size := utf8.DecodeRune(line[i:])
		out, line = fmt.Appendf(append(out, line[:i]...), `\u%04x`, r), line[i+size:]
	}
	if out != nil {
		line = append(out, line...)
	}
	_, err := w.Write(line)
	return err
}
