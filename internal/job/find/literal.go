package find

import (
	"encoding/binary"
	"unicode"
	"unicode/utf16"
)

// maxStep bounds the places that one sample leaves to be tried.
const maxStep = 24

// A spelling is a word in one encoding. Each letter has the bytes of each of its cases.
type spelling struct {
	letters [][]string
	isWide  bool // UTF-16
}

func spell(word string, blindToCase, isWide bool) spelling {
	s := spelling{isWide: isWide}
	for _, letter := range word {
		cases := []string{encode(letter, isWide)}
		for other := unicode.SimpleFold(letter); blindToCase && other != letter; other = unicode.SimpleFold(other) {
			cases = append(cases, encode(other, isWide))
		}
		s.letters = append(s.letters, cases)
	}
	return s
}

func encode(letter rune, isWide bool) string {
	if !isWide {
		return string(letter)
	}
	var encoded []byte
	for _, unit := range utf16.AppendRune(nil, letter) {
		encoded = binary.LittleEndian.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

// sizes returns the fewest and the most bytes that the letters may take.
func sizes(letters ...[]string) (least, most int) {
	for _, cases := range letters {
		shortest, longest := len(cases[0]), len(cases[0])
		for _, c := range cases {
			shortest, longest = min(shortest, len(c)), max(longest, len(c))
		}
		least, most = least+shortest, most+longest
	}
	return least, most
}

// A literal finds any of some spellings, in any case, in one pass that is several
// times as fast as decompressing. It only samples two bytes in each step: steps are
// shorter than the spellings, so a match cannot lie between two samples.
type literal struct {
	spellings []spelling
	step      int
	longest   int
	// pairs has the samples that may lie in a match, and starts a match's first bytes.
	pairs  [1 << 16]bool
	starts [1 << 8]bool
}

func newLiteral(spellings ...spelling) *literal {
	l := &literal{spellings: spellings, step: maxStep}
	for _, s := range spellings {
		least, most := sizes(s.letters...)
		l.step, l.longest = min(l.step, max(least-1, 1)), max(l.longest, most)
	}
	for _, s := range spellings {
		l.notePairs(s.letters)
		for _, c := range s.letters[0] {
			l.starts[c[0]] = true
			if len(s.letters) == 1 && len(c) == 1 {
				for next := range 256 {
					l.pairs[pair(c[0], byte(next))] = true
				}
			}
		}
	}
	return l
}

// notePairs notes the pairs of bytes that may start within a match's first step.
func (l *literal) notePairs(letters [][]string) {
	var previous []string
	offset := 0
	for _, cases := range letters {
		if offset > l.step {
			return
		}
		for _, c := range cases {
			for _, p := range previous {
				l.pairs[pair(p[len(p)-1], c[0])] = true
			}
			for i := 0; i+1 < len(c) && offset+i < l.step; i++ {
				l.pairs[pair(c[i], c[i+1])] = true
			}
		}
		least, _ := sizes(cases)
		previous, offset = cases, offset+least
	}
}

func pair(first, second byte) uint16 { return uint16(first) | uint16(second)<<8 }

// A span is the range of a match.
type span struct {
	start, end int
	isWide     bool
}

// index returns the first match that starts at from or later.
func index[Data string | []byte](l *literal, data Data, from int) (span, bool) {
	for from < len(data) {
		sample := nextSample(&l.pairs, data, from+l.step-1, l.step)
		for start := sample - l.step + 1; start <= sample && start < len(data); start++ {
			if !l.starts[data[start]] {
				continue
			}
			for _, s := range l.spellings {
				if size, ok := prefixSize(data[start:], s.letters); ok {
					return span{start, start + size, s.isWide}, true
				}
			}
		}
		from = sample + 1
	}
	return span{}, false
}

// nextSample returns the first sample that is one of the pairs, or is past the last pair of data.
func nextSample[Data string | []byte](pairs *[1 << 16]bool, data Data, at, step int) int {
	for uint(at) < uint(len(data)) && uint(at+1) < uint(len(data)) && !pairs[pair(data[at], data[at+1])] {
		at += step
	}
	return at
}

// prefixSize reports whether data starts with the letters, and how many bytes they take.
func prefixSize[Data string | []byte](data Data, letters [][]string) (size int, ok bool) {
nextLetter:
	for _, cases := range letters {
		for _, c := range cases {
			if end := size + len(c); end <= len(data) && data[size] == c[0] && (len(c) == 1 || string(data[size:end]) == c) {
				size = end
				continue nextLetter
			}
		}
		return 0, false
	}
	return size, true
}
