package pending

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
)

// Arguments returns those of kdump edit that make the same changes as the steps.
// A file that came through the browser goes by its name alone.
func Arguments(steps []*Step) (words []string) {
	anyway := false
	for _, s := range steps {
		// A few rows are spelled out, which also says what table they went to.
		isLong := len(s.Edits) > 20 || slices.ContainsFunc(s.Edits, func(e Edit) bool { return e.IsNode || e.Op == doc.OpInsert })
		if anyway = anyway || s.Anyway; s.Import != "" && isLong {
			words = append(words, "--props", s.Import)
			continue
		}
		for _, e := range s.Edits {
			words = append(words, e.arguments()...)
		}
	}
	if anyway {
		words = append(words, "--anyway")
	}
	return words
}

func (e Edit) arguments() []string {
	flag, address := "--"+string(e.Op), e.Address.String()
	switch e.Op {
	case doc.OpUnset, doc.OpRemove:
		return []string{flag, address}
	case doc.OpReplace:
		return []string{flag, address + "=" + e.Origin.File}
	case doc.OpPaint:
		if e.Value != "" {
			address += "@layer" + e.Value // which also stands for a face or a slice
		}
		return []string{"--texture", address + "=" + e.Origin.File}
	case doc.OpCopy:
		if e.Value != "" {
			address += "=" + doc.Quote(e.Value)
		}
		if e.Content != "" {
			return []string{"--from", filepath.Base(e.Origin.File), flag, address}
		}
		return []string{flag, address}
	}
	return []string{flag, address + "=" + doc.Quote(e.Value)}
}

var plainWord = regexp.MustCompile(`^[\w./:=-]+$`)

// Line joins words for PowerShell or for a POSIX shell. Neither expands anything in single quotes.
func Line(words []string, isPowerShell bool) string {
	escaper := strings.NewReplacer("'", `'\''`)
	if isPowerShell { // which also takes curly quotes for quotes
		escaper = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + escaper.Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
