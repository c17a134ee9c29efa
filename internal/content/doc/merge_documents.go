package doc

import (
	"errors"
	"slices"
)

// HostOf returns the version that the merged values are put into: the one that has
// changed what no edit can, or else the base. base may be nil. Its error says why
// the versions cannot be merged value by value.
func HostOf(base *Document, mods []*Document) (*Document, error) {
	first := base
	if base == nil {
		first = mods[0]
	}
	var plain, special []*Document
	for _, mod := range mods {
		if err := first.Mismatch(mod); err != nil {
			return nil, err
		}
		if first.SameRest(mod) {
			plain = append(plain, mod)
		} else {
			special = append(special, mod)
		}
	}
	// Two mods that keep all the base's fonts may still add one line with different ones.
	if !haveSameRest(plain) || !haveSameRest(special) || base == nil && len(special) > 0 {
		return nil, errors.New("more than one changes something besides the values, such as fonts or layouts")
	}
	return append(special, first)[0], nil
}

func haveSameRest(docs []*Document) bool {
	for i, d := range docs {
		if slices.ContainsFunc(docs[:i], func(earlier *Document) bool { return !d.SameRest(earlier) }) {
			return false
		}
	}
	return true
}

// Mismatch says why a path may mean different things in two documents, or is nil.
func (d *Document) Mismatch(other *Document) error {
	if !d.IsLike(other) {
		return errors.New("they are not of one kind")
	}
	for i, s := range d.Sections {
		if versioned, ok := s.Doc.(Versioned); ok {
			if err := versioned.Mismatch(other.Sections[i].Doc); err != nil {
				return err
			}
		}
		if a, b := s.Root().Type(), other.Sections[i].Root().Type(); a != b {
			return errors.New("one is of the type " + a + ", and another of " + b)
		}
	}
	return nil
}

// SameRest is [Doc.SameRest] for a document that IsLike this one.
func (d *Document) SameRest(other *Document) bool {
	return slices.EqualFunc(d.Sections, other.Sections, func(a, b Section) bool { return a.SameRest(b.Doc) })
}

// MergeOnto returns the edits that give the host, which is the base or a mod, all
// that the mods have changed of the base. That may be nil. settle is as for [Merge].
func MergeOnto(host, base *Document, mods []*Document, settle func(Conflict) int) (edits []Edit) {
	for i, section := range host.Sections {
		var old Node
		if base != nil {
			old = base.Sections[i].Root()
		}
		roots := make([]Node, len(mods))
		for k, mod := range mods {
			roots[k] = mod.Sections[i].Root()
		}
		edits = append(edits, Patch(section.Root(), Merge(old, roots, settle))...)
	}
	for i := range edits {
		edits[i].Member = host.Part.Name()
	}
	return edits
}
