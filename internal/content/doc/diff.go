package doc

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/write/draft"
)

// A Change is one value that is not as it was.
type Change struct {
	Address
	// Kind is the name of a [Kind], or one of KindBytes and KindHeader.
	Kind string
	// Old and New are nil where a version has no such value.
	Old, New *string
	// IsText marks free text, which is shown in quotes.
	IsText bool
	// Bytes is set if the change is a range of bytes that have no names.
	Bytes *bytewise.Difference
}

// The kinds of change that belong to no [Kind].
const (
	KindBytes  = "bytes"
	KindHeader = "header" // what a table says of a member, or a document of itself
)

// Diff yields the leaves that differ between two nodes, either of which may be nil.
// An item that is added to a list or removed from it does not change those after it.
func Diff(old, new Node) iter.Seq[Change] {
	return func(yield func(Change) bool) { differ(yield).parts("", old, new) }
}

type differ func(Change) bool

func (yield differ) nodes(path Path, old, new Node) (more bool) {
	switch {
	case old == nil || new == nil:
		return yield.alone(path, cmp.Or(old, new), new == nil)
	case areAlike(old, new):
		if _, isMatcher := old.(Matcher); isMatcher && Same(old, new) {
			return true
		}
		if differInOwnValue(old, new) && !yield(Change{Address: Address{Path: path}, Old: ptr(old.Text()), New: ptr(new.Text())}) {
			return false
		}
		return yield.parts(path, old, new)
	case Same(old, new):
		return true
	case len(partsOf(old))+len(partsOf(new)) > 0:
		return yield.alone(path, old, true) && yield.alone(path, new, false)
	}
	for _, c := range changesOfLeaf(old, new) {
		if c.Path = path; !yield(c) {
			return false
		}
	}
	return true
}

func (yield differ) parts(path Path, old, new Node) (more bool) {
	if old == nil || new == nil {
		for _, part := range partsOf(cmp.Or(old, new)) {
			if !yield.alone(path.Join(part.Step()), part, new == nil) {
				return false
			}
		}
		return true
	}
	for _, p := range differingParts(old, new) {
		if !yield.nodes(path.Join(p.step), p.old, p.new) {
			return false
		}
	}
	return true
}

// alone yields the leaves of a node that only one version has.
func (yield differ) alone(path Path, n Node, isOld bool) (more bool) {
	one := func(path Path, text string, isText bool) bool {
		c := Change{Address: Address{Path: path}, New: &text, IsText: isText}
		if isOld {
			c.Old, c.New = c.New, nil
		}
		return yield(c)
	}
	isEmpty := true
	for c := range Walk(path, n) {
		if isEmpty = false; !one(c.Path(), c.Text(), AboutOf(c.Node).IsText) {
			return false
		}
	}
	if isEmpty && n.Shape().IsByPosition() {
		return one(path, "[]", false)
	}
	return !isEmpty || one(path, cmp.Or(n.Text(), "{}"), false)
}

func changesOfLeaf(old, new Node) []Change {
	blobOld, okOld := old.(Blob)
	blobNew, okNew := new.(Blob)
	if okOld && okNew {
		if changes, err := DiffBytes(context.Background(), blobOld.Content(), blobNew.Content()); err == nil && len(changes) > 0 {
			return changes
		}
	}
	before, after := old.Text(), new.Text()
	if before == after { // two types, or two objects of one path
		inFull := func(n Node) string { return strings.TrimSpace(n.Type() + " " + n.Text() + " " + AboutOf(n).Note) }
		return []Change{{Old: ptr(inFull(old)), New: ptr(inFull(new))}}
	}
	return []Change{{Old: &before, New: &after, IsText: AboutOf(old).IsText && AboutOf(new).IsText}}
}

func ptr(text string) *string { return &text }

// DiffBytes returns the changes between two contents that no kind explains.
func DiffBytes(ctx context.Context, old, new draft.Content) (changes []Change, _ error) {
	if old.Size() != new.Size() {
		size := func(c draft.Content) *string { return ptr(strconv.FormatInt(c.Size(), 10)) }
		changes = []Change{{Kind: KindHeader, Old: size(old), New: size(new), Bytes: &bytewise.Difference{Place: "size"}}}
	}
	found, err := bytewise.Compare(ctx, old, new)
	for _, d := range found {
		changes = append(changes, Change{Kind: KindBytes, Old: d.Old, New: d.New, Bytes: &d})
	}
	return changes, err
}

// Where is the path of a change or, if it has none, its range of bytes.
func (c Change) Where() string {
	if c.Path == "" && c.Bytes != nil {
		return c.Bytes.Place
	}
	return string(c.Path)
}

// rest is the place of a change that no value of a document shows.
const rest = "details that no value shows"

// Compare returns how two parts differ: by their documents if the same kinds can
// read both, and otherwise by their bytes.
func Compare(ctx context.Context, old, new Part) (changes []Change, err error) {
	a, b, err := openBoth(ctx, old, new)
	if err != nil || !a.IsLike(b) {
		changes, err = compareBytes(ctx, old, new)
	} else {
		changes = a.Diff(b)
	}
	for i := range changes {
		changes[i].Member = new.Name()
	}
	return changes, cmp.Or(ctx.Err(), err)
}

// openBoth opens two drafts of a whole file, which may be large, side by side.
// Only one of them may have Warnings, which are not safe for concurrent use.
func openBoth(ctx context.Context, old, new Part) (a, b *Document, _ error) {
	var errOld error
	var opening sync.WaitGroup
	openOld := func() { a, errOld = old.Open(ctx) }
	if old.Member == nil && old.File != new.File && old.File.Original == new.File.Original && old.File.Warnings == nil {
		opening.Go(openOld)
	} else {
		openOld()
	}
	b, errNew := new.Open(ctx)
	opening.Wait()
	return a, b, cmp.Or(errOld, errNew)
}

func compareBytes(ctx context.Context, old, new Part) ([]Change, error) {
	a, errOld := old.Content()
	b, errNew := new.Content()
	if err := cmp.Or(errOld, errNew); err != nil {
		return nil, err
	}
	return DiffBytes(ctx, a, b)
}

// IsLike reports whether two documents have sections, and of the same kinds.
func (d *Document) IsLike(other *Document) bool {
	return len(d.Sections) > 0 && slices.EqualFunc(d.Sections, other.Sections, func(a, b Section) bool { return a.Kind == b.Kind })
}

// Diff returns what has changed in a newer document that IsLike this one.
func (d *Document) Diff(newer *Document) (changes []Change) {
	for i, old := range d.Sections {
		new := newer.Sections[i]
		if old.Root().Type() != new.Root().Type() {
			changes = append(changes, Change{Address: Address{Path: "#type"}, Kind: KindHeader, Old: ptr(old.Root().Type()), New: ptr(new.Root().Type())})
		}
		for c := range Diff(old.Root(), new.Root()) {
			c.Kind = cmp.Or(c.Kind, old.Kind.Name)
			changes = append(changes, c)
		}
		if !old.SameRest(new.Doc) {
			changes = append(changes, Change{Address: Address{Path: rest}, Kind: KindHeader, Old: ptr("as they were"), New: ptr("changed")})
		}
	}
	return changes
}
