// Package classes reads the class definitions of Mass Effect packages, and
// follows them from a package into the class packages of its game. They say
// what an array holds, how a struct is stored and which values a field takes.
//
// Nothing is read until it is asked for. A definition that is damaged or out of
// reach is never an error: it leaves a type unknown.
package classes

import (
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/write/draft"
)

// A Set is the definitions that one package can reach. It is for one goroutine.
type Set struct {
	own      *source
	game     *game.Game
	maxDepth int64
	packages map[string]*source // by lower-case name; nil for one that is not at hand
	types    map[object]*Type
}

// An object is an import or an export of some package.
type object struct {
	in  *source
	ref int32
}

func (o object) name() string {
	name, _ := o.in.ObjectName(o.ref)
	return name
}

// New returns the definitions that a package reaches in itself and in g, which may be nil.
// It does not follow later changes to the draft's exports.
func New(d *draft.Draft, g *game.Game, limits decompress.Limits) *Set {
	return &Set{own: newSource(d), game: g, maxDepth: limits.WithDefaults().Depth, packages: map[string]*source{}, types: map[object]*Type{}}
}

// Class returns the class that a reference of the package stands for, or nil if it is no object.
func (s *Set) Class(ref int32) *Type { return s.typeOf(object{s.own, ref}) }

// ClassNamed returns the class of an import, which its entry gives by name.
func (s *Set) ClassNamed(packageName, class string) *Type {
	t := &Type{Name: class, set: s, isLoaded: true}
	t.define(s.locate([]string{packageName, class}))
	return t
}

// Find returns the package and export that an import with the given path would stand for, or nil.
// A forced export is in no file of its name, so the packages that are always loaded are searched for it.
func (s *Set) Find(path []string) (*draft.Draft, int32) {
	if found := s.locate(path); found.in != nil {
		return found.in.draft, found.ref
	}
	for _, name := range LoadedBefore(s.own.draft.Original.Game, s.own.FileName()) {
		if host := s.open(strings.ToLower(name)); host != nil {
			ref := host.find(lowered(path))
			if inGame, _ := host.GamePath(ref); ref != 0 && strings.EqualFold(inGame, strings.Join(path, ".")) {
				return host.draft, ref
			}
		}
	}
	return nil, 0
}

func lowered(path []string) []string {
	lower := make([]string, len(path))
	for i, name := range path {
		lower[i] = strings.ToLower(name)
	}
	return lower
}

func (s *Set) typeOf(o object) *Type {
	t, known := s.types[o]
	if _, exists := o.in.Entry(o.ref); !known && exists {
		t = &Type{Name: o.name(), set: s, at: o}
		s.types[o] = t
	}
	return t
}

// A location is an export or, if that was not found, where it should be.
type location struct {
	object
	needs string
	// isNative says that Core or Engine is at hand, and lacks it: the game's program defines it.
	isNative bool
}

// resolve finds the export that an object is, or imports.
func (s *Set) resolve(o object) location {
	if o.ref > 0 {
		return location{object: o}
	}
	var path []string
	for ref := o.ref; ref != 0; {
		entry, exists := o.in.Entry(ref)
		if !exists || int64(len(path)) > s.maxDepth {
			return location{}
		}
		path, ref = append(path, object{o.in, ref}.name()), entry.Outer
	}
	slices.Reverse(path)
	return s.locate(path)
}

// hosts are the packages that are always loaded, and so may hold a copy of a
// class whose own package is no file.
var hosts = []string{"sfxgame", "startup_int", "startup"}

// locate finds an export by the path of an import, whose first name is that of its package.
func (s *Set) locate(path []string) location {
	if len(path) < 2 {
		return location{}
	}
	lower := lowered(path)
	file := s.open(lower[0])
	if file != nil {
		if ref := file.find(lower[1:]); ref != 0 {
			return location{object: object{file, ref}}
		}
	}
	if ref := s.own.find(lower); ref != 0 {
		return location{object: object{s.own, ref}}
	}
	isBase := lower[0] == "core" || lower[0] == "engine"
	isCopied := strings.HasPrefix(lower[0], "sfxgamecontent") && s.own.GameNumber() != 1
	for i := 0; isCopied && i < len(hosts); i++ {
		if host := s.open(hosts[i]); host != nil && host.find(lower) != 0 {
			return location{object: object{host, host.find(lower)}}
		}
	}
	switch {
	case file != nil && isBase:
		return location{isNative: true}
	case file != nil || isCopied:
		return location{needs: "a package that defines " + strings.Join(path, ".")}
	case s.own.EngineNumber() == 1:
		return location{needs: path[0] + ".u"}
	}
	return location{needs: path[0] + ".pcc"}
}

func (s *Set) open(name string) *source {
	found, known := s.packages[name]
	if !known {
		type key *decompress.Archive
		if a := s.game.Package(name, s.own.draft.Original); a != nil {
			found = game.Once(s.game, key(a), func() *source { return newSource(draft.New(a)) })
		}
		s.packages[name] = found
	}
	return found
}
