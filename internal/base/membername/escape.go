package membername

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape makes one segment legal everywhere by writing bytes as %XX. It does
// not shorten it.
func Escape(segment string) string { return escapeEnds(escapeBytes(segment)) }

// plain holds the ASCII characters that need no escape.
var plain = func() (table [256]bool) {
	for c := ' '; c < 0x7F; c++ {
		table[c] = !strings.ContainsRune(`<>:"|?*/\`, c)
	}
	return table
}()

func escapeBytes(s string) string {
	first := 0
	for first < len(s) && plain[s[first]] {
		first++
	}
	if first == len(s) {
		return s
	}
	out := []byte(s[:first])
	for s = s[first:]; s != ""; {
		r, size := utf8.DecodeRuneInString(s)
		if plain[s[0]] || size > 1 && !unicode.IsControl(r) {
			out = append(out, s[:size]...)
		} else {
			for _, c := range []byte(s[:size]) {
				out = fmt.Appendf(out, "%%%02X", c)
			}
		}
		s = s[size:]
	}
	return string(out)
}

// escapeEnds defuses what Windows does to device names and to a final dot or
// space. The last rule covers "." and ".." as well.
func escapeEnds(s string) string {
	if isDevice(s) {
		s = fmt.Sprintf("%%%02X%s", s[0], s[1:])
	}
	if last := len(s) - 1; last >= 0 && (s[last] == '.' || s[last] == ' ') {
		s = fmt.Sprintf("%s%%%02X", s[:last], s[last])
	}
	return s
}

func isDevice(s string) bool {
	stem, _, _ := strings.Cut(s, ".")
	stem = strings.TrimRight(stem, " ")
	if len(stem) < 3 || len(stem) > len("CONOUT$") {
		return false
	}
	stem = strings.ToUpper(stem)
	if port := stem[:3]; port == "COM" || port == "LPT" {
		return utf8.RuneCountInString(stem[3:]) == 1 && strings.Contains("0123456789¹²³", stem[3:])
	}
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem)
}
