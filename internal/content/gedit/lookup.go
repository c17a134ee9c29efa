package gedit

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
)

// find returns the object with an id, or with a name that no other has.
func (s *stage) find(text string) (*object, error) {
	var named []*object
	if id, isID := structs.ParseID(text); !isID {
		named = s.named(text)
	} else if s.Has(id) {
		return s.byID[id], nil
	}
	switch len(named) {
	case 0:
		return nil, fault.WithCommand(fmt.Errorf("there is no object %.80q", text), "props", "lists those that there are")
	case 1:
		return named[0], nil
	default:
		ids := make([]string, len(named))
		for i, o := range named {
			ids[i] = o.id.String()
		}
		return nil, fmt.Errorf("%d objects are named %q; give the id of one: %s", len(ids), text, plural.Some(ids))
	}
}

// named ignores case only if no name matches exactly.
func (s *stage) named(name string) []*object {
	if s.byName == nil {
		s.byName = make(map[string][]*object, len(s.objects))
		for o := range s.all() {
			folded := strings.ToLower(o.name)
			s.byName[folded] = append(s.byName[folded], o)
		}
		delete(s.byName, "")
	}
	alike := s.byName[strings.ToLower(name)]
	if exact := slices.DeleteFunc(slices.Clone(alike), func(o *object) bool { return o.name != name }); len(exact) > 0 {
		return exact
	}
	return alike
}

// all yields the objects, less those that an edit has just removed.
func (s *stage) all() iter.Seq[*object] {
	return func(yield func(*object) bool) {
		for _, o := range s.objects {
			if s.byID[o.id] == o && !yield(o) {
				return
			}
		}
	}
}

func (s *stage) childrenOf(parent *object) []*object {
	if s.children == nil {
		s.children = map[structs.ID][]*object{}
		for o := range s.all() {
			s.children[o.parent] = append(s.children[o.parent], o)
		}
	}
	return s.children[parent.id]
}

// maxAncestors is far more than a real object has.
const maxAncestors = 100

func (s *stage) numAncestors(o *object) (n int) {
	for o = s.byID[o.parent]; o != nil && n <= maxAncestors; o = s.byID[o.parent] {
		n++
	}
	return n
}

// tooDeep returns an object whose line of parents has no end in sight, or nil.
func (s *stage) tooDeep() *object {
	for _, o := range s.objects {
		if o.parent != (structs.ID{}) && s.numAncestors(o) > maxAncestors {
			return o
		}
	}
	return nil
}

func (o *object) tag(name string) *tag {
	if i := slices.IndexFunc(o.tags, func(t tag) bool { return strings.EqualFold(t.name, name) }); i >= 0 {
		return &o.tags[i]
	}
	return nil
}

// references yields its parent's id, and all in its parameters that may be an id.
func (o *object) references() iter.Seq[*structs.ID] {
	return func(yield func(*structs.ID) bool) {
		if o.parent == (structs.ID{}) || yield(&o.parent) {
			o.parameters.IDs()(yield)
		}
	}
}

func (o *object) refersTo(id structs.ID) bool {
	for own := range o.references() {
		if *own == id {
			return true
		}
	}
	return false
}

// neighbours yields the other members of the archive that hold objects: a stage is
// split over several, and an object may refer to one in another. A member that
// cannot be read is reported when it is opened itself.
func (s *stage) neighbours(ctx context.Context) iter.Seq[*stage] {
	return func(yield func(*stage) bool) {
		for _, p := range s.part.File.Parts() {
			if p.Member == s.part.Member || !p.HasExtension(extension) {
				continue
			}
			if other, err := read(ctx, p); err == nil && !yield(other) {
				return
			}
		}
	}
}

// A sighting is where an object was found.
type sighting struct{ member, name string }

// elsewhere looks for an object in the other members, as they were when the file was first asked.
func (s *stage) elsewhere(id structs.ID) (_ sighting, ok bool) {
	type key struct{}
	file := s.part.File
	found, ok := doc.Shared(file, key{}, func() map[structs.ID]sighting {
		all := map[structs.ID]sighting{}
		for other := range (&stage{part: file.Part(nil)}).neighbours(context.Background()) {
			for _, o := range other.objects {
				all[o.id] = sighting{other.part.Name(), o.name}
			}
		}
		return all
	})[id]
	return found, ok && found.member != s.part.Name()
}

// Has, About and Resolve make a stage the [structs.Objects] of its parameters.

func (s *stage) Has(id structs.ID) bool { return s.byID[id] != nil }

func (s *stage) About(id structs.ID) (about doc.About) {
	if id == (structs.ID{}) {
		return about
	}
	about.Target = []string{id.String()}
	target, isKnown := sighting{}, true
	if o := s.byID[id]; o != nil {
		target = sighting{s.part.Name(), o.name}
	} else if target, isKnown = s.elsewhere(id); !isKnown {
		return about
	}
	about.Note, about.Link = target.name, &doc.Address{Member: target.member, Path: doc.Path(about.Target[0])}
	if target.name != "" {
		about.Target = append(about.Target, target.name)
	}
	return about
}

// Resolve takes any id, since its object may be in another archive, and nothing for none.
func (s *stage) Resolve(text string) (structs.ID, error) {
	if id, ok := structs.ParseID(text); ok || text == "" {
		return id, nil
	}
	o, err := s.find(text)
	if err != nil {
		return structs.ID{}, err
	}
	return o.id, nil
}
