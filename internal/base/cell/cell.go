// Package cell keeps a spreadsheet from taking the text of a CSV cell for a
// formula, a number or a date, and undoes that exactly.
package cell

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/base/wtf8"
)

// formulaSigns start a formula. East Asian spreadsheets accept the wide forms too.
const formulaSigns = "=+-@＝＋－＠"

const (
	month = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`
	// glue may stand between the digits of a number or a date, in some locale.
	glue = `[\s\p{Zs}.,:/'’%％()\p{Sc}年月日時分秒-]`
	// word is an exponent, the T of a timestamp, or a month.
	word = `(e[+-]?\p{Nd}|t\p{Nd}|` + month + `)`
)

// convertible errs towards guarding, since which forms are converted depends on the
// spreadsheet and its locale.
var convertible = regexp.MustCompile(`(?i)^(true|false|(` + glue + `|` + month + `)*\p{Nd}(\p{Nd}|` + glue + `|` + word + `)*([ap]m?|z)?)$`)

// Guard puts a ' before text that a spreadsheet would not leave as it is. So
// that Unguard can tell, such text gets one even if it has some of its own.
func Guard(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

// Unguard is the inverse of Guard. A cell that has lost its guard stays as it is.
func Unguard(cell string) string {
	if text, guarded := strings.CutPrefix(cell, "'"); guarded && needsGuard(text) {
		return text
	}
	return cell
}

func needsGuard(text string) bool {
	// A spreadsheet may trim a cell before it looks at it.
	text = strings.TrimSpace(strings.TrimLeft(text, "'"))
	first, _ := utf8.DecodeRuneInString(text)
	if strings.ContainsRune(formulaSigns, first) {
		return true
	}
	// Most dialogue is ruled out here, several times faster than by the pattern.
	return (len(text) <= len("false") || strings.ContainsFunc(text, unicode.IsDigit)) && convertible.MatchString(text)
}

func isHidden(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' }

// Escape writes the control characters that a spreadsheet would drop, and bytes that are not UTF-8, as %XX.
func Escape(text string) string {
	text = safetext.Valid(text)
	for _, r := range hiddenIn(text) {
		text = strings.ReplaceAll(text, r, safetext.Line(r))
	}
	return text
}

// Unescape undoes Escape in what a cell has become, for the control characters
// that its original had. Any other %XX is text, as in "50%10".
func Unescape(text, original string) string {
	for _, r := range hiddenIn(original) {
		text = strings.ReplaceAll(text, safetext.Line(r), r)
	}
	return text
}

func hiddenIn(text string) (distinct []string) {
	for _, r := range text {
		if isHidden(r) && !slices.Contains(distinct, string(r)) {
			distinct = append(distinct, string(r))
		}
	}
	return distinct
}

// Restore returns the text that a cell stands for, given the one that was printed
// there. A cell that is what a spreadsheet makes of that stands for it exactly.
func Restore(cell, original string) string {
	if cell = WithLineFeeds(cell); cell == WithLineFeeds(Escape(wtf8.Valid(original))) {
		return original
	}
	return Unescape(cell, original)
}

// WithLineFeeds turns CR LF into LF, and also the CR CR LF of a file that was converted twice.
func WithLineFeeds(text string) string {
	if !strings.Contains(text, "\r\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines[:len(lines)-1] {
		lines[i] = strings.TrimRight(line, "\r")
	}
	return strings.Join(lines, "\n")
}
