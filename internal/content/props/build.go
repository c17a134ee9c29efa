package props

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/classes"
)

// A builder makes the new values of one export from what was given and what was
// there. Whatever comes back as it was is kept, bytes and all, and is not checked.
type builder struct {
	*Editor
	export *Export
	// from is the package that the values come from, if it is another. Its objects
	// and enum values are taken on trust: it may have been made for other classes.
	from       *Objects
	path       []string // of the value in hand
	valuesLeft int64
	// inherited returns the value that a property has while the export does not store it.
	inherited func(p Property) any
}

// A slot is all that is known of the place where a value goes.
type slot struct {
	// Property has the type, and in Value what is there now, if anything.
	Property
	field *classes.Field // its declaration, or nil
	needs string         // the class package that would have that
	// peers yields the values in the same place of the array's other elements.
	peers iter.Seq[any]
	// isUnsigned marks the numbers of a guid.
	isUnsigned bool
}

// model returns a value that shows how this one is stored, or nil.
func (s *slot) model() any {
	if s.Value != nil || s.peers == nil {
		return s.Value
	}
	for peer := range s.peers {
		return peer
	}
	return nil
}

func (b *builder) refuse(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if len(b.path) == 0 {
		return err
	}
	return fmt.Errorf("%.200s: %w", strings.TrimPrefix(strings.Join(b.path, ""), "."), err)
}

func (b *builder) expected(what string, g *given) error {
	return b.refuse("expected %s, found %s", what, g.describe())
}

// untyped refuses what only a declaration or JSON could type. key is what JSON would have to give.
func (b *builder) untyped(problem, needs, key string) error {
	if needs != "" {
		return b.refuse("%s; give --game the folder that has %s, or use --props with its %q", problem, needs, key)
	}
	return b.refuse("%s; use --props with its %q", problem, key)
}

// enter adds a part to the path, until leave.
func (b *builder) enter(part string) { b.path = append(b.path, part) }
func (b *builder) leave()            { b.path = b.path[:len(b.path)-1] }

// value returns the value for a slot, and whether that is what the slot has.
func (b *builder) value(g *given, s slot) (value any, same bool, err error) {
	b.valuesLeft--
	switch limits := b.reader.limits; {
	case b.valuesLeft < 0:
		return nil, false, fault.OverLimit("count", limits.Count, "would have more values")
	case int64(len(b.path)) > 2*limits.Depth:
		return nil, false, fault.OverLimit("depth", limits.Depth, "would have properties nested deeper")
	case g.form == formTyped && s.Value != nil && g.text == b.reader.objects.Show(s.Value):
		return s.Value, true, nil
	case g.form == formRaw:
		return b.raw(g, s)
	case s.Type == "StructProperty":
		value, same, err = b.structValue(g, s)
	case s.Type == "ArrayProperty":
		value, same, err = b.array(g, s)
	case g.form == formPatch:
		return nil, false, b.refuse("%s has no parts", typeName(s.Property))
	default:
		value, err = b.scalar(g, s)
		same = err == nil && equal(value, s.Value)
	}
	if same && g.raw != nil && !b.holds(s, g) {
		b.warn(b.refuse(`"raw" is not what the package has, but "value" is, and counts; set "value" to null to store "raw"`))
	}
	if same {
		return s.Value, true, nil
	}
	return value, false, err
}

func typeName(p Property) string {
	return cmp.Or(p.Of.String(), strings.TrimSuffix(p.Type, "Property"))
}

// choices words a list for the end of a message. Of a long one it gives those most like typed.
func choices(lead string, names []string, typed string) string {
	const shown = 40
	if len(names) == 0 {
		return ""
	}
	if len(names) <= shown {
		return fmt.Sprintf("; %s %s", lead, strings.Join(names, ", "))
	}
	typed = strings.ToLower(typed)
	likeness := make(map[string]int, len(names))
	for _, name := range names {
		lower, shared := strings.ToLower(name), 0
		for i := range min(len(typed), 80) - 1 {
			if strings.Contains(lower, typed[i:i+2]) {
				shared++
			}
		}
		likeness[name] = 4*shared - len(name)
	}
	names = slices.Clone(names)
	slices.SortStableFunc(names, func(a, b string) int { return likeness[b] - likeness[a] })
	const nearest = 10
	return fmt.Sprintf("; %s %s and %d more", lead, strings.Join(names[:nearest], ", "), len(names)-nearest)
}
