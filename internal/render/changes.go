package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/doc"
)

// writeChange writes the line of a change, for both edit and diff.
func writeChange(w io.Writer, c doc.Change, withMember bool) {
	place := c.Where()
	if c.Path != "" && c.Bytes != nil {
		place += ", " + c.Bytes.Place
	}
	if withMember {
		place = strings.Trim(c.Member+":"+place, ":")
	}
	old, new := withoutCommonStart(c.Old, c.New)
	fmt.Fprintf(w, "  %s: %s -> %s\n", safetext.Line(place), changedValue(old, c.IsText), changedValue(new, c.IsText))
}

func changedValue(value *string, isText bool) string {
	const longest = 100
	if value == nil {
		return "(none)"
	}
	shown := fmt.Sprintf("%.*s", longest, *value)
	if len(shown) < len(*value) {
		shown += "..."
	}
	if isText {
		return strconv.Quote(shown)
	}
	return doc.Quote(shown)
}

// withoutCommonStart shortens two long values so that the place where they differ is shown.
func withoutCommonStart(old, new *string) (_, _ *string) {
	const shown, context = 80, 30
	if old == nil || new == nil {
		return old, new
	}
	a, b := []rune(*old), []rune(*new)
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	if common < shown {
		return old, new
	}
	restA, restB := "..."+string(a[common-context:]), "..."+string(b[common-context:])
	return &restA, &restB
}
