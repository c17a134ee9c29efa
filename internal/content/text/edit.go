package text

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/write/draft"
)

// An Edit gives the entry with its Key a text, or removes it. An entry that the
// table lacks is added. If it was read from another table, it brings its id,
// font, layout and parameters along.
type Edit struct {
	Entry
	Remove bool

	// font and layout name those of the sheet that a new entry is to have.
	font, layout string
	// keepsID leaves a talk table the id of a text that is removed.
	keepsID bool
}

// A Kind is what became of an entry.
type Kind string

// The kinds of Change.
const (
	Changed Kind = "changed"
	Added   Kind = "added"
	Removed Kind = "removed"
)

// A Change is a difference in one entry.
type Change struct {
	// Member is nil in a .tlk file.
	Member   *decompress.Member
	Key      string
	Kind     Kind
	Old, New string
	// Edit makes the same change to another table.
	Edit Edit
}

// A refusal is why one edit cannot be made.
type refusal struct {
	key string
	err error
}

func (r refusal) Error() string { return fmt.Sprintf("%.80q: %v", r.key, r.err) }

// refusedEdits is the error for some of a table's edits. It is never empty.
type refusedEdits []refusal

func (r refusedEdits) Error() string { return r[0].Error() }

// orNil keeps an empty list from passing for an error.
func (r refusedEdits) orNil() error {
	if len(r) == 0 {
		return nil
	}
	return r
}

// Apply makes edits to one of the Members, on top of the draft's changes so far.
// If none is a change, or any is refused, the draft stays as it is.
func Apply(ctx context.Context, d *draft.Draft, m *decompress.Member, edits []Edit) ([]Change, error) {
	t, err := Read(ctx, d, m)
	if err != nil {
		return nil, err
	}
	changes, save, err := t.edit(ctx, edits)
	if err != nil || len(changes) == 0 {
		return nil, locate(err, m)
	}
	return changes, save(d)
}

// edit uses the table up. Without changes, there is nothing to save.
func (t *Table) edit(ctx context.Context, edits []Edit) (changes []Change, save saver, err error) {
	texts, seen := t.texts(), map[string]bool{}
	var effective []Edit
	var refusals refusedEdits
	for _, edit := range edits {
		old, exists := texts[edit.Key]
		if edit.Remove {
			edit.Text = ""
		}
		edit.Text, err = t.store.canonical(edit.Text)
		if seen[edit.Key] {
			err = errors.New("is edited twice")
		}
		seen[edit.Key] = true
		kind := Changed
		switch {
		case err != nil:
			refusals = append(refusals, refusal{edit.Key, err})
			continue
		case edit.Remove && exists:
			kind = Removed
		case edit.Remove, exists && edit.Text == old:
			continue
		case !exists:
			kind = Added
		}
		effective = append(effective, edit)
		changes = append(changes, Change{t.Member, edit.Key, kind, old, edit.Text, edit})
	}
	if len(refusals) > 0 || len(effective) == 0 {
		return nil, nil, refusals.orNil()
	}
	save, err = t.store.rewrite(ctx, t.Entries, effective)
	if err != nil {
		return nil, nil, err
	}
	return changes, save, nil
}

// texts has the text of the first entry with each key.
func (t *Table) texts() map[string]string {
	texts := make(map[string]string, len(t.Entries))
	for _, e := range slices.Backward(t.Entries) {
		texts[e.Key] = e.Text
	}
	return texts
}

// Compare returns what became of the entries of old in new: those that changed
// or went, in old's order, and then those that came.
func Compare(old, new *Table) (changes []Change) {
	pairs := pairing.New(len(old.Entries), len(new.Entries))
	// The prefix lets empty keys pair.
	pairs.By(func(i int) string { return ":" + old.Entries[i].Key }, func(i int) string { return ":" + new.Entries[i].Key })
	for i, e := range old.Entries {
		partner := pairs.OfA[i]
		if partner == pairing.None {
			changes = append(changes, Change{new.Member, e.Key, Removed, e.Text, "", Edit{Entry: e, Remove: true}})
		} else if now := new.Entries[partner]; now.Text != e.Text {
			changes = append(changes, Change{new.Member, e.Key, Changed, e.Text, now.Text, Edit{Entry: now}})
		}
	}
	for i, e := range new.Entries {
		if pairs.OfB[i] == pairing.None {
			changes = append(changes, Change{new.Member, e.Key, Added, "", e.Text, Edit{Entry: e}})
		}
	}
	return changes
}

// SameBesidesText reports whether Compare tells all that differs between two
// tables, their order and coding aside. It does not, say, if an entry has another font.
func SameBesidesText(a, b *Table) bool { return a.store.sameBesidesText(b.store) }
