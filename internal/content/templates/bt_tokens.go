package templates

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A scanner cuts the text of a .bt file into words, quoted texts and single marks.
type scanner struct {
	text string
	// token is the current one, which ends at pos. It is empty at the end.
	token string
	pos   int
}

func newScanner(text string) *scanner {
	s := &scanner{text: text}
	s.next()
	return s
}

// next returns the current token, and moves on.
func (s *scanner) next() string {
	current := s.token
	s.skipBlanks()
	rest, size := s.text[s.pos:], 0
	for size < len(rest) && isWordByte(rest[size]) {
		size++
	}
	switch {
	case size > 0 || rest == "":
	case rest[0] == '"':
		size = quotedSize(rest)
	default:
		size = 1
	}
	s.token, s.pos = rest[:size], s.pos+size
	return current
}

func (s *scanner) skipBlanks() {
	for s.pos < len(s.text) {
		switch rest := s.text[s.pos:]; {
		case rest[0] <= ' ':
			s.pos++
		case rest[0] != '/':
			return
		case strings.HasPrefix(rest, "//"):
			s.pos += lineSize(rest)
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[2:], "*/")
			s.pos = len(s.text) - len(after)
		default:
			return
		}
	}
}

func isWordByte(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9' || b == '_' || b >= 0x80
}

func isWord(token string) bool { return token != "" && isWordByte(token[0]) }

func lineSize(text string) int {
	if size := strings.IndexAny(text, "\r\n"); size >= 0 {
		return size
	}
	return len(text)
}

// afterQuoted matches what follows the quote that ends a text.
var afterQuoted = regexp.MustCompile(`^(\s{0,9}[>)]{0,9}\s{0,9};|,\s{0,9}\w{1,20}\s{0,9}=)`)

// quotedSize measures the quoted text that rest starts with. The generator of
// these files does not escape the quotes inside a description.
func quotedSize(rest string) int {
	for i := 1; i < len(rest); i++ {
		switch b := rest[i]; {
		case b == '\n' || b == '\r':
			return strings.LastIndexByte(rest[:i], '"') + 1
		case b == '"' && (strings.HasPrefix(rest[i+1:], ">;") || afterQuoted.MatchString(rest[i+1:])):
			return i + 1
		}
	}
	return len(rest)
}

// take moves past the given tokens if they come next, and past nothing otherwise.
func (s *scanner) take(tokens ...string) bool {
	before := *s
	for _, token := range tokens {
		if s.token != token {
			*s = before
			return false
		}
		s.next()
	}
	return true
}

func (s *scanner) expect(tokens ...string) error {
	for _, token := range tokens {
		if !s.take(token) {
			return s.unexpected(strconv.Quote(token))
		}
	}
	return nil
}

// skipPast moves past the next token that is mark.
func (s *scanner) skipPast(mark string) {
	for s.token != "" && s.next() != mark {
	}
}

func (s *scanner) word(what string) (string, error) {
	if !isWord(s.token) {
		return "", s.unexpected(what)
	}
	return s.next(), nil
}

// size reads a number in decimal or hex, or a product of them.
func (s *scanner) size() (int64, error) {
	for product := int64(1); ; {
		factor, err := strconv.ParseUint(s.token, 0, 31)
		if product *= int64(factor); err != nil || product > maxStructSize {
			return 0, s.unexpected("a number up to 2^30")
		}
		if s.next(); !s.take("*") {
			return product, nil
		}
	}
}

func (s *scanner) unexpected(what string) error {
	if s.token == "" {
		return fmt.Errorf("the file ends where %s was expected", what)
	}
	return fmt.Errorf("found %.40q, but expected %s", s.token, what)
}

func (s *scanner) line() int { return 1 + strings.Count(s.text[:s.pos], "\n") }
