package gedit

import (
	"fmt"
	"math"
	"slices"

	"example.com/kdump/internal/content/doc"
)

// Matches goes by the bytes first. That is quick, and holds even if a template fits in only one of the two files.
func (n *objectNode) Matches(other doc.Node) bool {
	if m, ok := other.(*objectNode); ok && n.o.isSame(m.o) {
		return true
	}
	return other.Shape() == n.Shape() && other.Type() == n.Type() && doc.SameParts(n, other)
}

func (o *object) isSame(p *object) bool {
	if o.typeName != p.typeName || o.name != p.name || o.parent != p.parent || o.header.Word() != p.header.Word() {
		return false
	}
	for _, step := range []doc.Step{positionStep, rotationStep, localPositionStep, localRotationStep} {
		if !haveSameBits(o.vector(step)[:], p.vector(step)[:]) {
			return false
		}
	}
	return o.parameters.IsSame(p.parameters) && slices.EqualFunc(o.tags, p.tags, func(a, b tag) bool {
		return a.name == b.name && haveSameBits(a.ranges[:], b.ranges[:]) && (a.data == nil || a.data.IsSame(b.data))
	})
}

func haveSameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) })
}

// SameRest compares the flags that have no known meaning.
func (s *stage) SameRest(other doc.Doc) bool {
	return !slices.ContainsFunc(other.(*stage).objects, func(o *object) bool {
		own := s.byID[o.id]
		return own != nil && (own.flags^o.flags)&^hasHeaderFlag != 0
	})
}

// Mismatch refuses two members in which a type of object has different structs.
func (s *stage) Mismatch(other doc.Doc) error {
	const cause = "they are probably for different versions of the game"
	own := map[string]*object{}
	for _, o := range s.objects {
		if own[o.typeName] == nil || own[o.typeName].header == nil {
			own[o.typeName] = o
		}
	}
	for _, b := range other.(*stage).objects {
		switch a := own[b.typeName]; {
		case a == nil:
		case a.header != nil && b.header != nil && a.header.Hash != b.header.Hash:
			return fmt.Errorf("the hashes of their %s are %s and %s, so %s", a.typeName, a.header.Word(), b.header.Word(), cause)
		case a.layout != nil && b.layout != nil && !a.layout.IsLaidOutLike(b.layout):
			return fmt.Errorf("different templates fit their %s, so %s", a.typeName, cause)
		}
	}
	return nil
}
