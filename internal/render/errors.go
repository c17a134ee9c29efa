package render

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
)

// ErrorText words an error for a user, in one line that is safe on a terminal.
func ErrorText(err error) string {
	text := err.Error()
	if pathErr, ok := err.(*fs.PathError); ok {
		text = pathErr.Path + ": " + pathErr.Err.Error()
	}
	if e, ok := errors.AsType[*decompress.Error](err); ok && e.Limit != "" {
		text += fmt.Sprintf("; if you trust the file, raise it with --limit %s=N", e.Limit)
	}
	for _, way := range fault.WaysOut(err) {
		if way.Command != "" {
			text += "; kdump " + way.Command + " " + way.Does
		} else {
			text += "; --" + way.Option + " " + way.Does
		}
	}
	return safetext.Line(text)
}

// ProblemText is ErrorText with all the members that a problem affects. Many get a line each.
func ProblemText(p decompress.Problem) string {
	if len(p.Members) == 0 {
		return ErrorText(p.Err)
	}
	separator, first := ", ", " "
	if len(p.Members) > 5 {
		separator, first = "\n  ", "\n  "
	}
	names := MemberNames(p.Members)
	for i, name := range names {
		names[i] = safetext.Line(name)
	}
	return fmt.Sprintf("%s; affects %s:%s%s", ErrorText(p.Err), plural.Count(len(names), "member"), first, strings.Join(names, separator))
}

// MemberNames returns the name of each member.
func MemberNames(members []*decompress.Member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	return names
}
