package doc

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/safetext"
)

// A Step leads from a node to one of its parts, and is spelled as in a path. Make
// one with [Name], [Index] or [Offset]. A part may have two in a row, as a
// property with an index does: Name("Slot") + Index(1).
type Step string

// Name returns the step to a field or a key. One that could be misread is quoted.
func Name(name string) Step {
	isPlain := name != "" && name[0] != ' ' && name[len(name)-1] != ' '
	for i := 0; isPlain && i < len(name); i++ {
		switch c := name[i]; c {
		case '.', '[', ']', '@', '=', ':', '"':
			isPlain = false
		default:
			isPlain = c >= ' ' && c <= '~' || c >= 0x80 && safetext.Line(name) == name
		}
	}
	if isPlain {
		return Step(name)
	}
	return Step(strconv.Quote(name))
}

// Index returns the step to an item of a list, which counts from 0.
func Index(i int) Step {
	if i < len(firstIndexes) {
		return firstIndexes[i]
	}
	return Step("[" + strconv.Itoa(i) + "]")
}

// Nearly all lists are short, and a walk takes a step for each item.
var firstIndexes = func() (steps [256]Step) {
	for i := range steps {
		steps[i] = Step("[" + strconv.Itoa(i) + "]")
	}
	return steps
}()

// Offset returns the step to bytes that have no name.
func Offset(at int64) Step { return Step("@0x" + strings.ToUpper(strconv.FormatInt(at, 16))) }

// Name returns the name that a step stands for, if it is one.
func (s Step) Name() (name string, ok bool) {
	if s == "" || s.isAttached() {
		return "", false
	}
	if name, err := strconv.Unquote(string(s)); err == nil && s[0] == '"' {
		return name, true
	}
	return string(s), true
}

// Index returns the index that a step stands for, if it is one.
func (s Step) Index() (i int, ok bool) {
	if len(s) < 3 || s[0] != '[' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(s[1:len(s)-1]), 10, 31)
	return int(n), err == nil
}

// Offset returns the offset that a step stands for, if it is one.
func (s Step) Offset() (at int64, ok bool) {
	digits, isOffset := strings.CutPrefix(string(s), "@")
	n, err := strconv.ParseUint(digits, 0, 63)
	return int64(n), isOffset && err == nil
}

// isAttached reports whether the step follows another without a dot.
func (s Step) isAttached() bool { return s != "" && (s[0] == '[' || s[0] == '@') }

// A Path leads from the root of a document to a node, as in "Links[2].Target".
type Path string

// Join returns the path one step further.
func (p Path) Join(s Step) Path {
	if p == "" || s.isAttached() {
		return p + Path(s)
	}
	return p + "." + Path(s)
}

// Steps takes a path apart. Each step is spelled as its constructor would.
func (p Path) Steps() (steps []Step, _ error) {
	for rest := string(p); rest != ""; {
		if len(steps) > 0 && !Step(rest).isAttached() {
			if rest[0] != '.' {
				return nil, fmt.Errorf("the path %s needs a dot before %s", p, rest)
			}
			rest = rest[1:]
		}
		step, size := firstStep(rest)
		if size == 0 {
			return nil, fmt.Errorf("the path %s is not like Name, List[2].Name or @0x1F4", p)
		}
		steps, rest = append(steps, step), rest[size:]
	}
	return steps, nil
}

// firstStep returns the step that text starts with, and a size of 0 if there is none.
func firstStep(text string) (_ Step, size int) {
	if text == "" {
		return "", 0
	}
	size = len(text)
	if end := strings.IndexAny(text[1:], ".[@"); end >= 0 {
		size = end + 1
	}
	switch text[0] {
	case '.':
	case '"':
		if quoted, err := strconv.QuotedPrefix(text); err == nil {
			name, _ := strconv.Unquote(quoted)
			return Name(name), len(quoted)
		}
	case '[':
		size = strings.IndexByte(text, ']') + 1
		if i, ok := Step(text[:size]).Index(); ok {
			return Index(i), size
		}
	case '@':
		if at, ok := Step(text[:size]).Offset(); ok {
			return Offset(at), size
		}
	default:
		return Name(text[:size]), size
	}
	return "", 0
}

// Cut returns the rest of a path that starts with a step, whatever its case.
func (p Path) Cut(s Step) (rest Path, ok bool) {
	if s == "" || len(p) < len(s) || !strings.EqualFold(string(p[:len(s)]), string(s)) {
		return p, false
	}
	switch rest = p[len(s):]; {
	case rest == "" || Step(rest).isAttached():
		return rest, true
	case rest[0] == '.':
		return rest[1:], true
	}
	return p, false
}

// Under returns a [Kind.Owns] for the paths that start with a step.
func Under(s Step) func(Path) bool {
	return func(p Path) bool {
		_, ok := p.Cut(s)
		return ok
	}
}
