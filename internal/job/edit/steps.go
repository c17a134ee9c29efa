package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

// A Step is one request for one member, as somebody makes them one by one. A list
// of steps is replayed onto a fresh draft, so that any of them can be taken back.
// Exactly one of Content, Setting, Texts, Line and Picture is set.
type Step struct {
	// Member is empty in a file without members.
	Member string
	// Source names the file that Content or Texts came from.
	Source  string
	Content draft.Content
	Setting *Setting
	Texts   *text.Import
	Line    *Line
	Picture *texture.Picture
	// Part is the one that Picture replaces, or texture.Whole.
	Part int
}

// A Line is the new text of an entry of dialogue.
type Line struct{ Key, Text string }

// An Outcome is what a step did. Without Changes, it did nothing.
type Outcome struct {
	Changes  []Change
	Warnings []error
}

// With returns the steps and one more, less those that it overrides.
func With(steps []*Step, next *Step) []*Step {
	// A value is replaced where it stands, since later steps may build on it. An
	// unset may have moved the elements of an array, and so ends the search.
	for i, s := range slices.Backward(steps) {
		if next.Setting == nil || s.Setting == nil || s.Member != next.Member {
			continue
		}
		if s.Setting.Unset || next.Setting.Unset {
			break
		}
		if s.Setting.Property == next.Setting.Property {
			return slices.Concat(steps[:i], []*Step{next}, steps[i+1:])
		}
	}
	return append(slices.DeleteFunc(slices.Clone(steps), next.overrides), next)
}

func (s *Step) overrides(earlier *Step) bool {
	switch {
	case s.Member != earlier.Member:
		return false
	case s.Line != nil && earlier.Line != nil:
		return s.Line.Key == earlier.Line.Key
	case s.Picture != nil && earlier.Picture != nil:
		return s.Part == texture.Whole || s.Part == earlier.Part
	}
	return s.Content != nil
}

// Replay makes the steps kind by kind, in the order of [Requests], so that the draft
// is the one that a [Job] makes of them. It stops at the first that is refused.
func Replay(ctx context.Context, in inputs.Input, a *decompress.Archive, g *game.Game, steps []*Step) (*draft.Draft, map[*Step]*Outcome, error) {
	r := &replay{target: target{Input: in, draft: draft.New(a), game: g}, steps: steps, outcomes: map[*Step]*Outcome{}}
	for _, s := range steps {
		r.outcomes[s] = &Outcome{}
	}
	for _, kind := range []func(context.Context, *Step) error{r.replace, r.set, r.importTexts, r.editLines, r.paint} {
		for _, s := range steps {
			outcome := r.outcomes[s]
			r.changes = nil
			r.warn = func(err error) { outcome.Warnings = append(outcome.Warnings, err) }
			if err := kind(ctx, s); err != nil {
				return nil, nil, err
			}
			outcome.Changes = append(outcome.Changes, r.changes...)
		}
	}
	return r.draft, r.outcomes, nil
}

// A replay has a method for each kind of step, which passes over the other kinds.
type replay struct {
	target
	steps    []*Step
	outcomes map[*Step]*Outcome
}

func (r *replay) member(s *Step) (*decompress.Member, error) {
	if !r.draft.Original.HasMembers() {
		return nil, nil
	}
	return r.draft.Original.Find(s.Member)
}

func (r *replay) replace(ctx context.Context, s *Step) error {
	if s.Content == nil {
		return nil
	}
	m, err := r.draft.Original.Find(s.Member)
	if err != nil {
		return err
	}
	// A member that cannot be read counts as different: replacing it is how it is mended.
	same, _, err := write.Compare(ctx, r.draft.Original, map[*decompress.Member]draft.Content{m: s.Content}, false)
	if err != nil || same[m] {
		return err
	}
	r.draft.Replace(m, s.Content)
	before, after := fmt.Sprint(m.Size, " bytes"), fmt.Sprint(s.Content.Size(), " bytes, from ", s.Source)
	r.changes = append(r.changes, Change{Member: m.Name, Old: &before, New: &after})
	return nil
}

func (r *replay) set(ctx context.Context, s *Step) error {
	if s.Setting == nil {
		return nil
	}
	setting := *s.Setting
	setting.Export = s.Member
	one, err := newSettings([]Setting{setting}, "")
	if err != nil {
		return err
	}
	return one.apply(ctx, &r.target)
}

func (r *replay) importTexts(ctx context.Context, s *Step) error {
	if s.Texts == nil {
		return nil
	}
	source := textSource{s.Texts}
	if err := source.apply(ctx, &r.target); err != nil {
		return err
	}
	return source.unused()
}

// editLines makes all of a table's lines at the first of them, since a table that
// is written once may be coded otherwise than one that is written for each.
func (r *replay) editLines(ctx context.Context, first *Step) error {
	lines := slices.DeleteFunc(slices.Clone(r.steps), func(s *Step) bool { return s.Line == nil || s.Member != first.Member })
	if len(lines) == 0 || lines[0] != first {
		return nil
	}
	m, err := r.member(first)
	if err != nil {
		return err
	}
	table, err := text.Read(ctx, r.draft, m)
	if err != nil {
		return err
	}
	var edits []text.Edit
	outcomeOf := map[string]*Outcome{}
	for _, s := range lines {
		i := slices.IndexFunc(table.Entries, func(e text.Entry) bool { return e.Key == s.Line.Key })
		if i < 0 {
			return fmt.Errorf("the table has no line %q", s.Line.Key)
		}
		entry := table.Entries[i]
		entry.Text = s.Line.Text
		edits, outcomeOf[entry.Key] = append(edits, text.Edit{Entry: entry}), r.outcomes[s]
	}
	changes, err := text.Apply(ctx, r.draft, m, edits)
	for _, c := range changes {
		outcomeOf[c.Key].Changes = []Change{{Member: first.Member, Where: c.Key, Old: &c.Old, New: &c.New, IsText: true}}
	}
	return err
}

func (r *replay) paint(ctx context.Context, s *Step) error {
	if s.Picture == nil {
		return nil
	}
	m, err := r.draft.Original.Find(s.Member)
	if err != nil {
		return err
	}
	c, err := texture.ReplacePart(ctx, r.draft, m, s.Part, s.Picture, texture.Options{Game: r.game})
	if c == nil {
		return err
	}
	before, after := describe(c.Old, c.OldFormat), describe(c.New, c.NewFormat)+", from "+c.Picture
	r.changes = append(r.changes, Change{Member: m.Name, Old: &before, New: &after})
	for _, note := range c.Notes {
		r.warn(errors.New(note))
	}
	return nil
}
