package doc

import (
	"context"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/safetext"
)

// An Address names a value in a file. Member is empty in a file without members,
// and Path for a whole member.
type Address struct {
	Member string
	Path   Path
}

// String spells the address as MEMBER:PATH, or as the one of them that it has.
func (a Address) String() string {
	if a.Member == "" || a.Path == "" {
		return a.Member + string(a.Path)
	}
	return a.Member + ":" + string(a.Path)
}

// ParseAssignment reads ADDRESS=VALUE, or an ADDRESS alone, for a file that has
// members or has none. The value is as [Quote] spells it.
func ParseAssignment(text string, hasMembers bool) (a Address, value string, hasValue bool) {
	if hasMembers {
		member, rest, hasPath := strings.Cut(text, ":")
		if !hasPath {
			a.Member, value, hasValue = strings.Cut(text, "=")
			return a, Unquote(value), hasValue
		}
		a.Member, text = member, rest
	}
	for i := 0; i < len(text); i++ {
		if text[i] == '=' {
			a.Path = Path(text[:i])
			return a, Unquote(text[i+1:]), true
		}
		if text[i] == '"' {
			quoted, _ := strconv.QuotedPrefix(text[i:])
			i += max(len(quoted)-1, 0)
		}
	}
	a.Path = Path(text)
	return a, "", false
}

// Quote spells a value for one line of a terminal. It is put in quotes, with
// backslash escapes, only if it would not come back otherwise.
func Quote(value string) string {
	if strings.HasPrefix(value, `"`) || value != strings.TrimSpace(value) || safetext.Line(value) != value {
		return strconv.Quote(value)
	}
	return value
}

// Unquote undoes Quote. What is not one whole quoted string stays as it is.
func Unquote(text string) string {
	if strings.HasPrefix(text, `"`) {
		if value, err := strconv.Unquote(text); err == nil {
			return value
		}
	}
	return text
}

// ParseAssignment is the function of that name for this file. A file without
// members may be named as if it were one.
func (f *File) ParseAssignment(text string) (a Address, value string, hasValue bool) {
	member, _, _ := strings.Cut(text, ":")
	isNamed := len(member) < len(text) && strings.EqualFold(member, f.Part(nil).FileName())
	return ParseAssignment(text, f.Original.HasMembers() || isNamed)
}

// ParseShown is ParseAssignment for a value that may end in the note which [Show] gives the present one.
func (f *File) ParseShown(ctx context.Context, text string) (a Address, value string, hasValue bool) {
	a, value, hasValue = f.ParseAssignment(text)
	if strings.HasSuffix(text, value) && strings.HasSuffix(value, `"`) {
		if note := f.noteAt(ctx, a); note != "" {
			value = strings.TrimSuffix(value, " "+strconv.Quote(note))
		}
	}
	return a, value, hasValue
}

func (f *File) noteAt(ctx context.Context, a Address) string {
	part, err := f.FindPart(a.Member)
	if err != nil {
		return ""
	}
	d, _ := part.Open(ctx) // what cannot be read is refused when it is edited
	return AboutOf(d.Get(a.Path)).Note
}
