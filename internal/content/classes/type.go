package classes

import (
	"iter"
	"strings"

	"example.com/kdump/internal/write/draft"
)

// A Type is a class or a struct. Its definition may be out of reach, and a nil
// Type is one of which not even the name is known.
type Type struct {
	Name string

	set      *Set
	at       object // as it was referred to
	isLoaded bool
	location
	definition *definition // nil if it is out of reach
	lookups    map[string]lookup
	layouts    [2][]*Field // without and with transient fields
}

type lookup struct {
	field *Field
	needs string
}

func (t *Type) load() {
	if !t.isLoaded {
		t.isLoaded = true
		t.define(t.set.resolve(t.at))
	}
}

func (t *Type) define(found location) {
	t.location = found
	if found.in == nil {
		return
	}
	if d := found.in.definition(found.ref); d.class == "Class" || d.class == "ScriptStruct" {
		t.definition = d
	}
}

// ancestry yields t and its parents. Only the last may lack a definition.
func (t *Type) ancestry() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		for at, depth := t, int64(0); at != nil && depth < t.set.maxDepth; depth++ {
			at.load()
			if !yield(at) || at.definition == nil {
				return
			}
			at = t.set.typeOf(object{at.in, at.definition.super})
		}
	}
}

// Needs names the class package that would complete the type, if one would.
func (t *Type) Needs() (needs string) {
	for at := range t.ancestry() {
		needs = at.needs
	}
	return needs
}

// IsComplete reports whether all the type's fields are known.
func (t *Type) IsComplete() (isComplete bool) {
	for at := range t.ancestry() {
		if at.definition == nil || !at.in.membersOf(at.ref).areAll {
			return false
		}
		isComplete = at.definition.super == 0
	}
	return isComplete
}

// Field looks for a field in the type and its ancestors. Without one, needs names
// the class package in which the search would go on, if there is any.
func (t *Type) Field(name string) (field *Field, needs string) {
	if t == nil {
		return nil, ""
	}
	found, known := t.lookups[name]
	if !known {
		if t.lookups == nil {
			t.lookups = map[string]lookup{}
		}
		found = t.search(strings.ToLower(name))
		t.lookups[name] = found
	}
	return found.field, found.needs
}

func (t *Type) search(name string) lookup {
	for at := range t.ancestry() {
		if at.definition == nil {
			return lookup{needs: at.needs}
		}
		if ref := at.in.membersOf(at.ref).byName[name]; ref != 0 {
			return lookup{field: t.set.fieldOf(object{at.in, ref})}
		}
	}
	return lookup{}
}

// Fields yields the fields that are known, the type's own first.
func (t *Type) Fields() iter.Seq[*Field] {
	return func(yield func(*Field) bool) {
		for at := range t.ancestry() {
			if at.definition == nil {
				return
			}
			for _, ref := range at.in.membersOf(at.ref).inOrder {
				if !yield(t.set.fieldOf(object{at.in, ref})) {
					return
				}
			}
		}
	}
}

// IsBinary reports whether a struct is known to be stored as bare fields, without tags.
func (t *Type) IsBinary() bool {
	if t == nil {
		return false
	}
	t.load()
	return t.definition != nil && t.definition.isBinary
}

// Layout returns the fields that a binary struct stores, or nil if they are not all known.
func (t *Type) Layout(inClassDefault bool) []*Field {
	layout := &t.layouts[0]
	if inClassDefault {
		layout = &t.layouts[1]
	}
	if *layout == nil && t.IsComplete() {
		*layout = []*Field{}
		for f := range t.Fields() {
			if !f.definition.isNative && (inClassDefault || !f.definition.isTransient) {
				*layout = append(*layout, f)
			}
		}
	}
	return *layout
}

// An Answer is to a question that definitions which are out of reach can leave open.
type Answer int

// The answers.
const (
	No Answer = iota
	Maybe
	Yes
)

// DerivesFrom says whether the class is the named one, or its heir.
func (t *Type) DerivesFrom(class string) Answer {
	var last *Type
	for last = range t.ancestry() {
		if strings.EqualFold(last.Name, class) {
			return Yes
		}
	}
	switch {
	case strings.EqualFold(class, "Object"):
		return Yes
	case last == nil:
		return Maybe
	case strings.EqualFold(last.Name, "Object"):
		return No
	case last.isNative && !strings.Contains(last.Name, class):
		// No package has its parents, but those that it has beside Object are in its
		// name, as in LightMapTexture2D.
		return No
	}
	return Maybe
}

// Defaults yields the default objects of a class and its ancestors, as far as they are at hand.
func (t *Type) Defaults() iter.Seq2[*draft.Draft, int32] {
	return func(yield func(*draft.Draft, int32) bool) {
		for at := range t.ancestry() {
			if at.definition == nil {
				return
			}
			entry, _ := at.in.Entry(at.ref)
			ref := at.in.findIn(entry.Outer, "default__"+strings.ToLower(at.Name))
			if ref != 0 && !yield(at.in.draft, ref) {
				return
			}
		}
	}
}
