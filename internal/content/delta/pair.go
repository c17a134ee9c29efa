package delta

import (
	"bytes"
	"encoding/binary"

	"example.com/kdump/internal/base/pairing"
)

// A Pair is two versions of a package, and what the numbers of one are in the other.
type Pair struct {
	Old, New *Package
	// Exports pairs them by path and class, and repeated ones in order.
	Exports pairing.Pairs
	// SameNames and IsStable report whether each number that both packages have
	// stands for the same name, and also for the same object.
	SameNames, IsStable bool
	// Strict takes bytes of unknown layout for the same only if they surely mean the
	// same, and ignores the case of names, as the games do.
	Strict bool
	// Guesses counts the times that such bytes differed just as if they were renumbered.
	Guesses int

	imports pairing.Pairs
}

// NewPair matches the tables of two packages, which may be the same one.
func NewPair(old, new *Package) *Pair {
	p := &Pair{Old: old, New: new, Exports: PairMembers(old.Members(), new.Members(), true), SameNames: true}
	p.imports = pairing.New(old.Package.NumImports(), new.Package.NumImports())
	for _, key := range []func(fact) string{func(f fact) string { return f.where + " " + f.value }, func(f fact) string { return f.where }} {
		p.imports.By(func(i int) string { return key(old.importFact(i)) }, func(i int) string { return key(new.importFact(i)) })
	}
	for i := range uint32(min(old.Package.NumNames(), new.Package.NumNames())) {
		p.SameNames = p.SameNames && old.name(i, 0) == new.name(i, 0)
	}
	p.IsStable = p.SameNames && keepsNumbers(p.Exports) && keepsNumbers(p.imports)
	return p
}

func keepsNumbers(pairs pairing.Pairs) bool {
	for i := range min(len(pairs.OfA), len(pairs.OfB)) {
		if pairs.OfA[i] != i {
			return false
		}
	}
	return true
}

// ToNew returns the reference that an object of the old package has in the new.
// ok is false if the new lacks it. What refers to nothing stays as it is.
func (p *Pair) ToNew(ref int32) (_ int32, ok bool) {
	switch n := int(ref); {
	case n > 0 && n <= len(p.Exports.OfA):
		return int32(p.Exports.OfA[n-1] + 1), p.Exports.OfA[n-1] != pairing.None
	case n < 0 && n >= -len(p.imports.OfA):
		return int32(-p.imports.OfA[-n-1] - 1), p.imports.OfA[-n-1] != pairing.None
	}
	return ref, true
}

// SameObject reports whether a reference of each package stands for one object.
func (p *Pair) SameObject(old, new int32) bool {
	ref, ok := p.ToNew(old)
	return ok && ref == new && p.Old.has(old) == p.New.has(new)
}

func (p *Package) has(ref int32) bool {
	return ref != 0 && int(ref) <= p.Package.NumExports() && int(ref) >= -p.Package.NumImports()
}

func (p *Package) hasName(index uint32) bool { return int64(index) < int64(p.Package.NumNames()) }

// Names and objects are stored as numbers of this size, at any alignment.
const numberSize = 4

// Keeps reports whether bytes of the old package surely mean the same in the new: all that
// could be the number of a name or an object stands for the same one there. Where
// trusted, which may be nil, has the same number in the same place, it is not looked at.
func (p *Pair) Keeps(data, trusted []byte) bool {
	for at := 0; at+numberSize <= len(data); at++ {
		n := binary.LittleEndian.Uint32(data[at:])
		isName, isObject := p.Old.hasName(n), p.Old.has(int32(n))
		switch {
		case !isName && !isObject:
		case len(trusted) == len(data) && binary.LittleEndian.Uint32(trusted[at:]) == n:
		case isName && (!p.New.hasName(n) || p.Old.name(n, 0) != p.New.name(n, 0)):
			return false
		case isObject && !p.SameObject(int32(n), int32(n)):
			return false
		}
	}
	return true
}

// undoRenumbering returns new with the old numbers wherever it has those of the same
// name or object. Nothing tells such a number from a value that changed just so.
func (p *Pair) undoRenumbering(old, new []byte) []byte {
	if p.IsStable || p.Strict || len(old) != len(new) || bytes.Equal(old, new) {
		return new
	}
	undone := bytes.Clone(new)
	for at := 0; at+numberSize <= len(old); at++ {
		a, b := binary.LittleEndian.Uint32(old[at:]), binary.LittleEndian.Uint32(new[at:])
		if a == b {
			continue
		}
		isSameName := p.Old.hasName(a) && p.New.hasName(b) && p.Old.name(a, 0) == p.New.name(b, 0)
		if isSameName || p.SameObject(int32(a), int32(b)) {
			binary.LittleEndian.PutUint32(undone[at:], a)
			p.Guesses++
			at += numberSize - 1
		}
	}
	return undone
}

// sameRaw compares bytes of unknown layout.
func (p *Pair) sameRaw(old, new []byte) bool {
	return bytes.Equal(old, p.undoRenumbering(old, new)) && (!p.Strict || p.Keeps(old, nil))
}
