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

// IsPortable reports whether no part of a slash-separated name needs escaping.
func IsPortable(name string) bool {
	for segment := range strings.SplitSeq(name, "/") {
		if Escape(segment) != segment {
			return false
		}
	}
	return true
}

// Size returns the bytes that a stored path takes once its characters are escaped.
func Size(stored string) int64 {
	total := int64(len(stored))
	for i := 0; i < len(stored); {
		if plain[stored[i]] || stored[i] == '/' || stored[i] == '\\' {
			i++
			continue
		}
		size, escaped := firstCharacter(stored[i:])
		if escaped {
			total += 2 * int64(size)
		}
		i += size
	}
	return total
}

// firstCharacter returns the size of the character that s starts with, and whether it needs escaping.
func firstCharacter(s string) (size int, escaped bool) {
	r, size := utf8.DecodeRuneInString(s)
	return size, !plain[s[0]] && (size == 1 || unicode.IsControl(r))
}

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
		size, escaped := firstCharacter(s)
		for _, c := range []byte(s[:size]) {
			if escaped {
				const digits = "0123456789ABCDEF"
				out = append(out, '%', digits[c>>4], digits[c&0xF])
			} else {
				out = append(out, c)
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
