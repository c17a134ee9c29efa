package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// AsRead returns a line as a player reads it, and as a user would type it: without
// tags, with straight quotes and composed accents, and with one space for any run
// of them. A line break becomes lineBreak, which is empty in scripts without spaces.
func AsRead(line, lineBreak string) string {
	out := make([]byte, 0, len(line))
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		plain := line[:size]
		switch {
		case r > ' ' && r <= 'z' && r != '<':
		case strings.HasPrefix(line, "{{"):
			size = 2
		case r == '{' || r == '<':
			if end := tagLength(line); end > 0 {
				plain, size = "", end
			}
		case r == '\n' || r == '\r':
			plain = lineBreak
		case unicode.IsSpace(r):
			plain = " "
		case typed[r] != "" || r == '\u00AD' || r == '\u200B':
			plain = typed[r]
		}
		if plain != " " || len(out) == 0 || out[len(out)-1] != ' ' {
			out = append(out, plain...)
		}
		line = line[size:]
	}
	return norm.NFC.String(string(out))
}

// typed has what a keyboard gives for the signs that typesetters use.
var typed = map[rune]string{'‘': "'", '’': "'", '‚': "'", '“': `"`, '”': `"`, '„': `"`, '…': "...", '–': "-", '—': "-"}

// tagLength is that of a sheet's {tag} or a talk table's <tag> at the start of text, or 0.
func tagLength(text string) int {
	const longest = 600
	closing := byte('}')
	if text[0] == '<' {
		closing = '>'
	}
	end := strings.IndexByte(text[:min(len(text), longest)], closing)
	if end < 2 || text[1] != '/' && !unicode.IsLetter(rune(text[1])) {
		return 0
	}
	return end + 1
}
