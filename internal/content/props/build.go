package props

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// A builder makes the new values of one export from what was given and what was
// there. Whatever comes back as it was is kept, bytes and all, and is not checked.
type builder struct {
	draft   *draft.Draft
	reader  *Reader
	encoder *encoder
	export  *Export
	// inherited returns what the value in hand is while the export does not store it,
	// and whether all that could say so is at hand.
	inherited func() (value any, isKnown bool)
	// checkLine refuses a text that is not the line of a string id. It may be nil.
	checkLine func(id int32, text string) error

	// These are of the edit in hand.
	asked doc.Path
	// from is the package that a carried value comes from.
	from *Objects
	// mayBeForeign says that the values may have been printed from another package.
	mayBeForeign bool
	path         []doc.Step // of the value in hand
	valuesLeft   int64
}

func (r *Reader) newBuilder(e *Export) *builder {
	return &builder{draft: r.draft, reader: r, encoder: r.ownEncoder(), export: e}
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
	// size is that of a raw array's elements.
	size int
	// lacksDefault marks a new struct whose fields, as the game has them now, are not known.
	lacksDefault bool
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

// where returns the path of the value in hand.
func (b *builder) where() (path doc.Path) {
	for _, step := range b.path {
		path = path.Join(step)
	}
	return path
}

// refuse names the value in hand, unless the edit's own address does.
func (b *builder) refuse(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if where := string(b.where()); where != "" && !strings.EqualFold(where, string(b.asked)) {
		return fmt.Errorf("%.200s: %w", where, err)
	}
	return err
}

// risk is [draft.Draft.Risk] for the value in hand. What a mod has is no risk.
func (b *builder) risk(format string, args ...any) error {
	if err := b.draft.Risk(format, args...); err != nil && b.from == nil {
		return b.refuse("%w", err)
	}
	return nil
}

func (b *builder) expected(what string, g *given) error {
	return b.refuse("expected %s, found %s", what, g.describe())
}

// untyped refuses what only a declaration or JSON could type. key is what JSON would have to give.
func (b *builder) untyped(problem, needs, key string) error {
	return fault.WithOption(withGame(b.refuse("%s", problem), needs), "props FILE", fmt.Sprintf("takes it with its %q", key))
}

// withGame offers the classes of the game as a way out. needs names the package that has them, if that is known.
func withGame(err error, needs string) error {
	return fault.WithOption(err, "game DIR", "finds "+cmp.Or(needs, "the game's classes")+", which may tell")
}

// enter adds a step to the path, until leave.
func (b *builder) enter(step doc.Step) { b.path = append(b.path, step) }
func (b *builder) leave()              { b.path = b.path[:len(b.path)-1] }

// value returns the value for a slot, and whether that is what the slot has.
func (b *builder) value(g *given, s slot) (value any, same bool, err error) {
	b.valuesLeft--
	switch limits := b.reader.limits; {
	case b.valuesLeft < 0:
		return nil, false, fault.OverLimit("count", limits.Count, "would have more values")
	case int64(len(b.path)) > 2*limits.Depth:
		return nil, false, fault.OverLimit("depth", limits.Depth, "would have properties nested deeper")
	case g.form == formTyped && s.Value != nil && g.text == b.reader.objects.Text(s.Value):
		return s.Value, true, nil
	case g.form == formCarried:
		value, err = b.carry(g.carried)
		return value, false, err
	case g.form == formRaw:
		return b.raw(g, s)
	case s.Type == "StructProperty":
		value, same, err = b.structValue(g, s)
	case s.Type == "ArrayProperty":
		value, same, err = b.array(g, s)
	case g.form == formPatch:
		return nil, false, b.refuse("%s has no parts", s.TypeName())
	default:
		value, err = b.scalar(g, s)
		same = err == nil && equal(value, s.Value)
	}
	if same && g.raw != nil && !b.holds(s, g) {
		err = b.risk(`its "value" is what the package has, and its "raw" or "as_int32" is not; delete those or "value"`)
	}
	if id, isNumber := s.Value.(int64); same && isNumber && g.line != nil && b.checkLine != nil {
		if wrong := b.checkLine(int32(id), *g.line); wrong != nil {
			err = b.refuse("%w", wrong)
		}
	}
	if same {
		return s.Value, true, err
	}
	return value, false, err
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
