// Package tree is the model of a file: every field of every layer and of every
// member, each with its bytes. It walks the generated parsers by the descriptors
// of package schema, and so needs no code for a new format.
//
// The tree is lazy. Nodes are made as they are visited and are not kept, and an
// item of a list is parsed only when it is asked for.
package tree

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/parse/schema"
)

// keptLayers is how many parsed layers a tree keeps. A PAC may have a thousand.
const keptLayers = 4

// Range is the bytes [Start, End) of a layer.
type Range = schema.Range

// A Tree has the layers of a file, or the one layer of a member. It and its
// nodes are for one goroutine at a time, which [Tree.Do] can see to.
type Tree struct {
	*shared
	member *Layer // nil in the tree of a file
	of     *decompress.Member
}

// shared is what a file's tree has in common with those of its members.
type shared struct {
	mu     sync.Mutex
	ctx    context.Context
	file   *decompress.File
	game   *game.Game
	limits decompress.Limits
	recent []*Layer // the latest last
	reader *exportReader
}

// New returns the tree of a file, and reads nothing. The game, which may be nil,
// gives types to more of an export's arrays.
func New(ctx context.Context, file *decompress.File, g *game.Game) *Tree {
	return &Tree{shared: &shared{ctx: ctx, file: file, game: g, limits: file.Options().Limits}}
}

// File returns the file that the tree is of, or that its member is in.
func (t *Tree) File() *decompress.File { return t.file }

// OfMember returns the member that the tree is of, or nil.
func (t *Tree) OfMember() *decompress.Member { return t.of }

// FirstLayer returns the name of the layer that has the bytes as they are stored.
func (t *Tree) FirstLayer() string {
	if t.member != nil {
		return MemberLayer
	}
	return "file"
}

// Do runs one request of several that may come at once. No other runs on the
// file's trees meanwhile, and it has ctx and the limits to itself. It should
// keep no layer or node afterwards, but only paths.
func (t *Tree) Do(ctx context.Context, request func() error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	usual := t.ctx
	t.ctx = ctx
	defer func() { t.ctx = usual }()
	for _, l := range t.recent {
		l.renew(lookingPasses)
	}
	if t.member != nil {
		t.member.renew(lookingPasses)
	}
	return request()
}

// Layers is [decompress.File.Layers]: a layer that cannot be had comes with its
// error and has no fields, and an error without a layer ends the sequence.
func (t *Tree) Layers() iter.Seq2[*Layer, error] {
	return func(yield func(*Layer, error) bool) {
		if t.member != nil {
			yield(t.member, nil)
			return
		}
		for source, err := range t.file.Layers() {
			var l *Layer
			if source != nil {
				l = t.layerOf(source)
			}
			if !yield(l, err) {
				return
			}
		}
	}
}

// Layer returns the layer of a name, or else a [PathError] or why it cannot be had.
func (t *Tree) Layer(name string) (*Layer, error) {
	var names []string
	for l, err := range t.Layers() {
		if l == nil || l.Name == name {
			return l, err
		}
		names = append(names, l.Name)
	}
	return nil, &PathError{Layers: names, text: fmt.Sprintf("no layer %q; it has %s", name, strings.Join(names, ", "))}
}

// fileLayer is Layer for the file's tree, even from a member's. It returns nil for an error.
func (s *shared) fileLayer(name string) *Layer {
	source, err := s.file.Layer(name)
	if err != nil {
		return nil
	}
	return s.layerOf(source)
}

func (s *shared) layerOf(source *decompress.Layer) *Layer {
	if i := slices.IndexFunc(s.recent, func(l *Layer) bool { return l.Name == source.Name }); i >= 0 {
		return s.recent[i]
	}
	l := &Layer{Name: source.Name, Spec: source.Spec, Size: source.Size, shared: s, source: source, parse: parseSpec}
	if s.file.IsLoose() {
		l.parse = parseUnknown
		_ = l.chooseSpec(s.file.Options().Name) // a read that fails does so again when the payload is read
	} else if l.Spec == "" {
		l.parse = parseContent
	}
	return l
}

// keep makes l the one that Layer returns from now on, until others push it out.
func (s *shared) keep(l *Layer) {
	if len(s.recent) == keptLayers {
		s.recent = slices.Delete(s.recent, 0, 1)
	}
	s.recent = append(s.recent, l)
}
