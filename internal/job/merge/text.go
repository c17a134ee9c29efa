package merge

import (
	"context"
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/delta"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/write/draft"
)

type tableClaim = claim[*text.Table]

func (m *merging) mergeTalkTables(ctx context.Context, mods []*version) error {
	var base *text.Table
	var changed []tableClaim
	for _, v := range m.withBase(mods) {
		table, err := text.Read(ctx, draft.New(v.archive), nil)
		switch {
		case err != nil:
			return fault.InFile(err, v.path())
		case v == m.base:
			base = table
		case base == nil || len(delta.Tables(base, table)) > 0:
			changed = append(changed, tableClaim{v, table})
		}
	}
	m.members, m.changers = min(len(changed), 1), namesOf(changed)
	if len(changed) == 0 {
		return nil
	}
	keeper, edits, ok := m.mergeTables("", base, changed)
	if !ok {
		keeper = clash(m, "", wholeFile, whyNotByEntry, changed)
	}
	m.copyOf = keeper.version
	d := draft.New(keeper.archive)
	if _, err := text.Apply(ctx, d, nil, edits); err != nil {
		return fault.InFile(err, keeper.path())
	}
	if !d.IsUnchanged() {
		m.draft = d
	}
	return nil
}

const whyNotByEntry = "more than one changes something besides the texts, such as fonts or layouts"

// mergeTables returns the mod whose table is kept, and the edits that bring the others'
// changes into it. base may be nil. ok is false if several change more than texts.
func (m *merging) mergeTables(member string, base *text.Table, mods []tableClaim) (keeper tableClaim, edits []text.Edit, ok bool) {
	keeper, ok = keeperOf(base, mods)
	if !ok {
		return keeper, nil, false
	}
	if base == nil {
		base = new(text.Table)
	}
	var keys []string
	claims := map[string][]claim[text.Edit]{}
	for _, mod := range mods {
		isBlank := setOf(mod.value.Blanks())
		for _, change := range text.Compare(base, mod.value) {
			others := claims[change.Key]
			if len(others) == 0 {
				keys = append(keys, change.Key)
			} else if others[len(others)-1].version == mod.version {
				continue // it has the key twice
			}
			if change.Kind == text.Removed && isBlank[change.Key] {
				change.Edit = text.Blanking(change.Edit.Entry)
			}
			claims[change.Key] = append(others, claim[text.Edit]{mod.version, change.Edit})
		}
	}
	for _, key := range keys {
		winner := choose(m, member, key, claims[key], func(a, b claim[text.Edit]) bool {
			return a.value.Remove == b.value.Remove && a.value.Text == b.value.Text
		})
		if winner.version != keeper.version {
			edits = append(edits, winner.value)
		}
	}
	return keeper, edits, true
}

// keeperOf returns the mod that changes what no edit can, or else the first.
func keeperOf(base *text.Table, mods []tableClaim) (keeper tableClaim, ok bool) {
	var plain, special []tableClaim
	for _, mod := range mods {
		if base == nil || text.SameBesidesText(base, mod.value) && !changesKeys(base, mod.value) {
			plain = append(plain, mod)
		} else {
			special = append(special, mod)
		}
	}
	// Two mods may add one entry, with the same text and different fonts.
	for i, a := range plain {
		if slices.ContainsFunc(plain[:i], func(b tableClaim) bool { return !text.SameBesidesText(a.value, b.value) }) {
			return keeper, false
		}
	}
	if len(special) == 0 {
		return mods[0], true
	}
	return special[0], agree(special, func(a, b tableClaim) bool {
		return text.SameBesidesText(a.value, b.value) && !changesKeys(a.value, b.value)
	})
}

// changesKeys reports whether a table differs from another in an id without text, or under a key that is there twice.
func changesKeys(old, new *text.Table) bool {
	hasText, isRepeated := map[string]bool{}, map[string]bool{}
	for _, t := range []*text.Table{old, new} {
		seen := make(map[string]bool, len(t.Entries))
		for _, e := range t.Entries {
			isRepeated[e.Key] = isRepeated[e.Key] || seen[e.Key]
			seen[e.Key], hasText[e.Key] = true, true
		}
	}
	return slices.ContainsFunc(delta.Entries(old, new), func(d delta.Detail) bool { return isRepeated[d.Where] || !hasText[d.Where] })
}

func setOf(keys []string) map[string]bool {
	set := make(map[string]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}
