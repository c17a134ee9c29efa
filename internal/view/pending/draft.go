package pending

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/imports"
	"example.com/kdump/internal/write/draft"
)

// A Draft is a file with steps made on it. It is for one goroutine at a time, and
// is of no further use after an error.
type Draft struct {
	*doc.File
	Journal *Journal
	// Donor opens the file that a copy is taken from.
	Donor func(Edit, draft.Content) (*doc.File, error)

	// shown is the last document that was asked for, since the page asks again as it scrolls.
	shown  *doc.Document
	damage error
}

// Document returns as much of a part's document as can be read. ctx must outlast the draft.
func (d *Draft) Document(ctx context.Context, m *decompress.Member) (*doc.Document, error) {
	if d.shown == nil || d.shown.Part.Member != m {
		d.shown, d.damage = d.Part(m).Open(ctx)
	}
	return d.shown, d.damage
}

// Replay makes steps in their order. Their edits go together, so that a member is written once.
func (d *Draft) Replay(ctx context.Context, steps []*Step) error {
	d.shown = nil
	var edits []doc.Edit
	for i, s := range steps {
		for _, e := range s.Edits {
			next, err := d.docEdit(ctx, e)
			if err != nil {
				return err
			}
			edits = append(edits, next)
		}
		// Members that are copied or removed at once are taken as a group, which may differ from one by one.
		if i+1 < len(steps) && steps[i+1].Anyway == s.Anyway && s.Edits[0].Path != "" {
			continue
		}
		d.Anyway = s.Anyway
		if err := imports.FirstRefusals(d.Apply(ctx, edits)); err != nil {
			return err
		}
		edits, d.Anyway = nil, false
	}
	return nil
}

func (d *Draft) docEdit(ctx context.Context, e Edit) (doc.Edit, error) {
	next := doc.Edit{Op: e.Op, Address: e.Address, Value: e.Value, Type: e.Type, Seed: e.Seed, Origin: e.Origin}
	if e.Content == "" {
		return next, nil
	}
	content, err := d.Journal.Content(e.Content)
	switch {
	case err != nil:
	case e.IsNode:
		next.Node, err = d.nodeIn(ctx, content, e.Address)
	case e.Op != doc.OpCopy:
		next.Content = content
	default:
		next.From.File, err = d.Donor(e, content)
		if next.Origin = (doc.Origin{}); e.IsFromMember {
			next.Member = path.Base(e.Member) // by which a file without members can be named
		}
	}
	return next, err
}

func (d *Draft) nodeIn(ctx context.Context, content draft.Content, at doc.Address) (doc.Node, error) {
	data, errRead := io.ReadAll(io.NewSectionReader(content, 0, content.Size()))
	part, errFind := d.FindPart(at.Member)
	if err := cmp.Or(errRead, errFind); err != nil {
		return nil, err
	}
	document, err := part.With(data).Open(ctx)
	return document.Get(at.Path), err
}

// Add makes a new step, and notes in its edits what they did. It reports whether that is anything.
func (d *Draft) Add(ctx context.Context, s *Step) (isChange bool, _ error) {
	s.ID = newID()
	s.Revision = s.ID
	targets, before := d.targetsOf(s), d.Members()
	for _, t := range targets {
		t.content, _ = d.Open(t.member) // one that cannot be read differs from any
		t.noteOld(d.lookup(ctx, t))
	}
	if err := d.apply(ctx, s); err != nil {
		return false, err
	}
	if e := &s.Edits[0]; e.Path == "" && e.Op != doc.OpPaint {
		e.Made = d.addedSince(before, e)
		if e.Op != doc.OpReplace || e.Made != nil {
			return true, nil
		}
	}
	for _, t := range targets {
		if t.member != nil {
			t.member = d.Member(t.member.Index)
		}
		t.noteNew(d.lookup(ctx, t))
		now, err := d.Open(t.member)
		if err != nil {
			return false, err
		}
		isChange = isChange || t.content == nil || slices.ContainsFunc(t.edits, func(e *Edit) bool { return e.Old != e.New })
		if !isChange {
			isSame, _ := bytewise.Equal(ctx, t.content, now)
			isChange = !isSame
		}
	}
	return isChange, ctx.Err()
}

// apply gives the edit of one value to the document that is open already, which
// spares a large talk table a decoding.
func (d *Draft) apply(ctx context.Context, s *Step) error {
	e, shown := s.Edits[0], d.shown
	isOfShown := shown != nil && d.damage == nil && len(shown.Sections) == 1 && !shown.Part.IsExport() && shown.Part.Name() == e.Member
	if !isOfShown || len(s.Edits) > 1 || e.Op != doc.OpSet || e.Path == "" || e.IsNode {
		return d.Replay(ctx, []*Step{s})
	}
	next, _ := d.docEdit(ctx, e) // only content can fail
	d.shown, d.Anyway = nil, s.Anyway
	defer func() { d.Anyway = false }()
	return next.Refuse(shown.Sections[0].Apply(ctx, []doc.Edit{next}))
}

// addedSince returns the names of the new members, and first the one that the edit asked for.
func (d *Draft) addedSince(before []*decompress.Member, e *Edit) (names []string) {
	if e.Op == doc.OpRemove {
		return nil
	}
	known := make(map[string]bool, len(before))
	for _, m := range before {
		known[m.Name] = true
	}
	for _, m := range d.Members() {
		switch {
		case known[m.Name]:
		case m.Name == e.Member || m.Object == e.Member || m.Object == e.Value || len(names) > 0 && path.Ext(names[0]) != path.Ext(e.Member):
			names = slices.Insert(names, 0, m.Name)
		default:
			names = append(names, m.Name)
		}
	}
	return names
}
