package find

import (
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// windowSize is how much is searched between two looks at the context.
	windowSize = 64 << 10
	// margin is how many bytes of text are shown on each side of a match.
	margin = 64
	// regexReach is the size of the longest match of a regex that is sure to be found whole.
	regexReach = 4096
)

// A scanner searches the bytes of one member as they are written to it, and copies
// only those around the seams between writes.
type scanner struct {
	ctx     context.Context
	pattern *pattern
	member  string
	size    int64
	found   func(Hit) error

	written int64
	next    int64  // the first offset at which a match may still start
	seam    []byte // the last bytes written
}

// reach is how many bytes must follow an offset before it can be tried.
func (s *scanner) reach() int {
	if p := s.pattern; p.regex == nil {
		return p.inBytes.longest + margin
	}
	return regexReach + margin
}

func (s *scanner) Write(p []byte) (int, error) {
	for done := 0; done < len(p); done += windowSize {
		if err := s.window(p[done:min(done+windowSize, len(p))]); err != nil {
			return done, err
		}
	}
	return len(p), nil
}

func (s *scanner) window(p []byte) error {
	start, keep := s.written, margin+s.reach()
	s.written += int64(len(p))
	isLast := s.written >= s.size
	if len(s.seam) > 0 {
		seamStart := start - int64(len(s.seam))
		s.seam = append(s.seam, p[:min(len(p), keep)]...)
		err := s.scan(s.seam, seamStart, isLast && len(p) <= keep)
		if err != nil || len(p) <= keep {
			s.keepEnd(s.seam, keep)
			return err
		}
	}
	if !isLast {
		s.keepEnd(p, keep)
	}
	return s.scan(p, start, isLast)
}

func (s *scanner) keepEnd(p []byte, size int) {
	s.seam = append(s.seam[:0], p[max(len(p)-size, 0):]...)
}

// cutShort searches what is left of a member whose other bytes will not come.
func (s *scanner) cutShort() error { return s.scan(s.seam, s.written-int64(len(s.seam)), true) }

// scan reports the matches in data, which lies at base in the member. Unless it
// is the last, it leaves its end for the next.
func (s *scanner) scan(data []byte, base int64, isLast bool) error {
	limit := len(data)
	if !isLast {
		limit -= s.reach()
	}
	p := s.pattern
	var lanes *regexLanes
	for s.next < base+int64(limit) {
		from := int(s.next - base)
		var match span
		ok := true
		if p.inBytes != nil && lanes == nil {
			match, ok = index(p.inBytes, data, from)
		}
		if ok && p.regex != nil {
			if lanes == nil {
				lanes = newLanes(p, data, from)
			}
			match, ok = lanes.next(from)
		}
		if !ok || match.start >= limit {
			s.next = base + int64(limit)
			break
		}
		s.next = base + int64(match.end)
		if err := s.found(s.hit(data, base, match)); err != nil {
			return err
		}
	}
	return s.ctx.Err()
}

func (s *scanner) hit(data []byte, base int64, match span) Hit {
	offset := base + int64(match.start)
	hit := Hit{Member: s.member, In: Bytes, Where: fmt.Sprintf("0x%X", offset), Number: offset, Numbered: true}
	matched := data[match.start:min(match.end, match.start+regexReach)]
	if s.pattern.isHex {
		hit.Encoding, hit.Value, hit.End = "hex", hex.EncodeToString(matched), 2*len(matched)
		return hit
	}
	decode, unit := func(b []byte) string { return string(b) }, 1
	hit.Encoding = "utf-8"
	if match.isWide {
		decode, unit, hit.Encoding = decodeWide, 2, "utf-16"
	}
	// Only Latin letters are taken for text, since almost any two bytes are some letter of UTF-16.
	isText := func(at int) bool {
		if at < 0 || at+unit > len(data) || match.isWide && data[at+1] != 0 {
			return false
		}
		return data[at] >= ' ' && data[at] <= '~' || match.isWide && data[at] >= 'À'
	}
	start, end := match.start, match.start+len(matched)
	for match.start-start < margin && isText(start-unit) {
		start -= unit
	}
	for end-match.end < margin && end >= match.end && isText(end) {
		end += unit
	}
	before, text := decode(data[start:match.start]), decode(matched)
	hit.Value = before + text + decode(data[match.start+len(matched):end])
	hit.Start, hit.End = len(before), len(before)+len(text)
	return hit
}

func decodeWide(data []byte) string {
	var text []byte
	for r := (runeReader{data, true}); ; {
		letter, _, err := r.ReadRune()
		if err != nil {
			return string(text)
		}
		text = utf8.AppendRune(text, letter)
	}
}

// A runeReader reads UTF-8 or UTF-16, and gives each letter's size in those bytes.
type runeReader struct {
	data   []byte
	isWide bool
}

func (r *runeReader) ReadRune() (letter rune, size int, err error) {
	data := r.data
	switch {
	case len(data) == 0 || r.isWide && len(data) == 1:
		return 0, 0, io.EOF
	case r.isWide:
		letter, size = rune(pair(data[0], data[1])), 2
		if len(data) >= 4 && utf16.IsSurrogate(letter) {
			if whole := utf16.DecodeRune(letter, rune(pair(data[2], data[3]))); whole != unicode.ReplacementChar {
				letter, size = whole, 4
			}
		}
	default:
		letter, size = utf8.DecodeRune(data)
	}
	r.data = data[size:]
	return letter, size, nil
}
