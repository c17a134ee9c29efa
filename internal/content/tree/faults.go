package tree

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/stream"
)

// Where each fault lies, for the dump and the viewer alike.

const (
	// manyMembers have tables large enough to be worth a collection of their own.
	manyMembers = 50_000
	// maxMarks is how many of the library's faults are marked. Each may take a search.
	maxMarks = 64
	// largestWalked is the size up to which FirstFault reads all of a member.
	largestWalked = 4 << 20
)

// Faults returns those that the library finds, of which some no spec can: a loop, or a
// reference out of range. It reads all the file's tables. [Tree.PointOut] finds their fields.
func (t *Tree) Faults() []error {
	if t.member != nil && t.member.knownDamage != nil {
		return []error{fault.InLayer(t.member.knownDamage, t.member.Name)}
	} else if t.member != nil || t.hasSoundTables() {
		return nil
	}
	return FaultsOf(t.file.ReadTables())
}

// FaultsOf is [Tree.Faults] for a caller that has read the tables.
func FaultsOf(archive *decompress.Archive, unreadable error) (faults []error) {
	if archive == nil {
		return []error{unreadable}
	}
	for _, problem := range archive.Problems() {
		if !problem.Warning {
			faults = append(faults, problem.Err)
		}
	}
	return faults
}

// hasSoundTables opens the file a second time to read them, since a File keeps
// its tables and they take more memory than all that a tree holds.
func (t *Tree) hasSoundTables() bool {
	stored, err := t.file.Layer(t.FirstLayer())
	if err != nil {
		return false
	}
	archive, err := t.file.Options().NewReader(stored, stored.Size)
	if err != nil {
		return false
	}
	isSound, members := archive.Problems().Err() == nil, archive.NumMembers
	archive.Close()
	if members > manyMembers {
		runtime.GC() // or the heap would grow to twice their size first
	}
	return isSound
}

// PointOut marks those of the Faults that lie in a layer. One that names no field
// lies at the root, unless a walk has already found where the layer breaks off.
func (t *Tree) PointOut(l *Layer, faults []error) {
	for _, err := range faults[:min(len(faults), maxMarks)] {
		e := fault.From(err)
		if t.layerOfFault(e) != l.Name {
			continue
		}
		n := l.nodeOfFault(e)
		if n.flaw != nil && (n.flaw.err != nil || n.flaw.halts) {
			continue
		}
		if span, ok := n.Range(); ok && e.Offset < 0 && n.Path().String() == e.Field && n.Parent != nil {
			e.Offset = span.Start
		}
		e.File = ""
		n.blame(e, false)
	}
}

// isOfBlock tells a fault that has a label such as "chunk 3" in place of a field. Its offset counts in the file.
func isOfBlock(e *fault.Error) bool { return strings.Contains(e.Field, " ") && e.Offset >= 0 }

func (t *Tree) layerOfFault(e *fault.Error) string {
	if _, err := t.Layer(e.Layer); err != nil || t.member == nil && isOfBlock(e) && !t.isInOtherFile(e.Layer) {
		return t.FirstLayer()
	}
	return e.Layer
}

// isInOtherFile reports whether a layer lies in a split file.
func (t *Tree) isInOtherFile(name string) bool {
	source, err := t.file.Layer(name)
	return err == nil && name != t.FirstLayer() && source.Blocks() == nil
}

// nodeOfFault returns the node at as much of a fault's field as there is.
func (l *Layer) nodeOfFault(e *fault.Error) *Node {
	n := l.Root()
	if isOfBlock(e) {
		leaf, _, _ := l.At(e.Offset)
		return cmp.Or(leaf, n)
	}
	if e.Layer == l.Name {
		for key := range strings.SplitSeq(e.Field, ".") {
			child := n.Child(key)
			if child == nil {
				break
			}
			n = child
		}
	}
	return n
}

// blame marks a fault. If an offset has led to it at once, the offset is marked first.
func (n *Node) blame(err error, halts bool) {
	if offset, placed := n.suspectOffset(err); offset != nil && offset.Damage() == nil {
		text := fmt.Sprintf("is %s, and what it leads to cannot be read as %s: %v", offset.Text(), placed.Key(), fault.From(err).Err)
		offset.markFlaw(fault.At(fault.Corrupt("%s", text), offset.Path().String(), offset.span.Start), false)
	}
	n.markFlaw(err, halts)
}

// suspectOffset returns the ofs_x beside the list x, if the fault at n lies in its very first
// item and the next is no better. Damage seldom begins just there, so x is not where it is said to be.
func (n *Node) suspectOffset(err error) (offset, placed *Node) {
	chain := n.Chain()
	i := slices.IndexFunc(chain, func(step *Node) bool { return step.IsList() && step.IsInstance() })
	if i < 0 || fault.From(err).Kind != fault.ErrCorrupt || i+1 < len(chain) && chain[i+1].Index != 0 || i+1 == len(chain) && n.Len() > 0 {
		return nil, nil
	}
	placed = chain[i]
	offset = placed.Parent.Child("ofs_" + placed.Key())
	if offset == nil || !offset.hasSpan || !placed.seemsMisplaced() {
		return nil, nil
	}
	return offset, placed
}

// seemsMisplaced reports whether a list starts past the end, or neither of its first two items is sound.
func (n *Node) seemsMisplaced() bool {
	items, ok := n.list.(*stream.Items)
	if !ok || items.Start() >= n.Layer.Size {
		return ok
	}
	// A damaged block or a cut just there is no fault of the offset.
	var firstBytes [128]byte
	if _, err := n.Layer.ReadAt(firstBytes[:], items.Start()); err != nil || !items.IsLonger(1) {
		return false
	}
	for i := range 2 {
		if item := n.Item(i); item != nil && item.isPlausible() {
			return false
		}
	}
	return true
}

// isPlausible reports whether a value can be read, and its references lead somewhere.
func (n *Node) isPlausible() bool {
	if number, _ := n.integer(); n.failure() != nil || number != 0 && n.field.Ref != nil && n.field.Ref.List != "" && n.target() == nil {
		return false
	}
	for child := range n.Children() {
		if !child.IsInstance() && !child.isPlausible() {
			return false
		}
	}
	return true
}

// FirstFault returns the node of the first of the Faults, and the reason, or nil. Unlike a
// dump it reads a whole layer only if that is a small member, or the fault names no field.
func (t *Tree) FirstFault(faults []error) (*Node, error) {
	isSmallMember := t.member != nil && t.member.Size <= largestWalked
	if len(faults) == 0 && !isSmallMember {
		return nil, nil
	}
	name := t.FirstLayer()
	if len(faults) > 0 {
		name = t.layerOfFault(fault.From(faults[0]))
	}
	l, err := t.Layer(name)
	if err != nil {
		return nil, nil
	}
	if isSmallMember || l.nodeOfFault(fault.From(faults[0])).Parent == nil {
		_ = l.Walk(Visitor{}, nil) // its marks keep the fault
	}
	if t.PointOut(l, faults); l.damage == nil {
		return nil, nil
	}
	return l.Root().descend(l.damagePath), l.damage
}
