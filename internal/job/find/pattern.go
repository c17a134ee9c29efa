package find

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/kdump/internal/base/fault"
)

// At worst, a search takes the size of its pattern times that of the data.
const (
	maxPatternSize  = 4096
	maxInstructions = 5000
)

// A pattern is what a query's pattern compiles to.
type pattern struct {
	// inText and inBytes find a literal pattern. With a regex they find words of
	// which each match has one, and are nil if there are no such words.
	inText, inBytes *literal
	// afterOne is regex after any one character. It lets a search go on in the
	// middle of some bytes, without ^ or \b taking that for their start.
	regex, afterOne *regexp.Regexp
	// nameParts are runs of letters that a name table must hold for a path to match.
	nameParts []*literal
	isHex     bool
}

func newPattern(q Query) (*pattern, error) {
	switch {
	case q.Regex && q.Hex:
		return nil, errors.New("a pattern is a regular expression or hex, and not both")
	case q.Pattern == "":
		return nil, errors.New("the pattern is empty")
	case len(q.Pattern) > maxPatternSize:
		return nil, fmt.Errorf("the pattern has %d bytes, and may have %d", len(q.Pattern), maxPatternSize)
	case !utf8.ValidString(q.Pattern):
		return nil, fault.WithOption(errors.New("the pattern is not UTF-8"), "hex", "takes any bytes")
	case q.Hex:
		return hexPattern(q.Pattern)
	case q.Regex:
		return regexPattern(q)
	}
	// An accent may be stored as a letter of its own, or with the one that it is on.
	forms := slices.Compact(slices.Sorted(slices.Values([]string{q.Pattern, norm.NFC.String(q.Pattern), norm.NFD.String(q.Pattern)})))
	p := wordsPattern(forms, !q.CaseSensitive)
	if len(forms) == 1 {
		p.nameParts = nameParts(q.Pattern)
	}
	return p, nil
}

func wordsPattern(words []string, blindToCase bool) *pattern {
	if len(words) == 0 {
		return &pattern{}
	}
	var narrow, wide []spelling
	for _, word := range words {
		narrow, wide = append(narrow, spell(word, blindToCase, false)), append(wide, spell(word, blindToCase, true))
	}
	return &pattern{inText: newLiteral(narrow...), inBytes: newLiteral(slices.Concat(narrow, wide)...)}
}

func hexPattern(text string) (*pattern, error) {
	digits := strings.NewReplacer("0x", "", `\x`, "", ",", "", " ", "", "\t", "").Replace(strings.ToLower(text))
	data, err := hex.DecodeString(digits)
	if err != nil || len(data) == 0 {
		return nil, fmt.Errorf(`a pattern in hex needs two digits for each byte, as in "44 44 53 20", and got %q`, text)
	}
	return bytesPattern(data), nil
}

func bytesPattern(data []byte) *pattern {
	return &pattern{inBytes: newLiteral(spelling{letters: [][]string{{string(data)}}}), isHex: true}
}

func regexPattern(q Query) (*pattern, error) {
	flags := syntax.Perl &^ syntax.OneLine // ^ and $ go by lines, as in grep
	if !q.CaseSensitive {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(q.Pattern, flags)
	if err != nil {
		return nil, err
	}
	if program, err := syntax.Compile(tree.Simplify()); err != nil || len(program.Inst) > maxInstructions {
		return nil, errors.New("the regular expression is too large; use smaller counts of repeats")
	}
	p := wordsPattern(requiredWords(tree), true)
	if p.regex, err = regexp.Compile(tree.String()); err != nil {
		return nil, err
	}
	if slices.Contains(q.In, Bytes) && p.regex.MatchString("") {
		return nil, errors.New("the regular expression matches even no bytes, and so at every offset")
	}
	p.afterOne, err = regexp.Compile("(?s:.)(" + tree.String() + ")")
	return p, err
}

// requiredWords returns words of which every match has one, or nil. Looking for
// them is a hundred times as fast as running the regex.
func requiredWords(re *syntax.Regexp) (words []string) {
	const mostWords = 16
	switch re.Op {
	case syntax.OpLiteral:
		// U+FFFD also matches a byte that is not UTF-8.
		if word := string(re.Rune); !strings.ContainsRune(word, utf8.RuneError) {
			return []string{word}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return requiredWords(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return requiredWords(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range re.Sub {
			if other := requiredWords(part); shortest(other) > shortest(words) {
				words = other
			}
		}
	case syntax.OpAlternate:
		for _, choice := range re.Sub {
			more := requiredWords(choice)
			words = append(words, more...)
			if more == nil || len(words) > mostWords {
				return nil
			}
		}
	}
	return words
}

func shortest(words []string) int {
	if len(words) == 0 {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}

// match returns the first match in a name, a text or a value.
func (p *pattern) match(text string) (span, bool) {
	if p.inText != nil {
		if found, ok := index(p.inText, text, 0); !ok || p.regex == nil {
			return found, ok
		}
	}
	if found := p.regex.FindStringIndex(text); found != nil {
		return span{start: found[0], end: found[1]}, true
	}
	return span{}, false
}

func (p *pattern) matches(text string) bool {
	_, ok := p.match(text)
	return ok
}

// matchesBytes is matches without the copy that a string would take.
func (p *pattern) matchesBytes(text []byte) bool {
	if p.inText != nil {
		if _, ok := index(p.inText, text, 0); !ok || p.regex == nil {
			return ok
		}
	}
	return p.regex.Match(text)
}

// mark reports whether the hit's value matches, and notes where.
func (p *pattern) mark(hit *Hit) bool {
	found, ok := p.match(hit.Value)
	hit.Start, hit.End = found.start, found.end
	return ok
}

// markWhere is mark for the hit's key or path.
func (p *pattern) markWhere(hit *Hit) bool {
	found, ok := p.match(hit.Where)
	hit.Start, hit.End, hit.InWhere = found.start, found.end, ok
	return ok
}
