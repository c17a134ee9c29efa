package merge

import (
	"context"
	"slices"

	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/objects"
	"example.com/kdump/internal/write/draft"
)

// mergePackages is for Mass Effect packages, whose exports cannot be merged one by one: they hold each other's numbers.
func (m *merging) mergePackages(ctx context.Context, mods []*version) error {
	versions := m.withBase(mods)
	if len(versions) == 1 {
		m.members = versions[0].archive.NumMembers
		return nil
	}
	base, err := m.packageOf(ctx, versions[0], nil)
	if err != nil {
		return err
	}
	merger := &objects.Merger{Base: base}
	var changers []*version
	touched, added := map[int32]bool{}, 0
	for _, v := range versions[1:] {
		mod, err := m.packageOf(ctx, v, base)
		if err != nil {
			return err
		}
		exports, more := mod.Touched(base)
		if len(exports)+more > 0 || mod.ChangesTables(base) {
			merger.Mods, changers, added = append(merger.Mods, mod), append(changers, v), added+more
		}
		for _, export := range exports {
			touched[export] = true
		}
	}
	if m.base == nil {
		if len(changers) > 0 {
			m.copyOf = clash(m, "", wholeFile, "the game lacks the package, so there is no telling what each has changed", mods)
		}
		m.members = m.copyOf.archive.NumMembers
		return nil
	}
	m.members, m.changers = len(touched)+added, namesOf(changers)
	if len(changers) > 0 {
		m.copyOf = changers[0]
	}
	if len(changers) < 2 {
		return nil
	}
	return m.combinePackages(ctx, merger, changers)
}

func (m *merging) packageOf(ctx context.Context, v *version, base *objects.Version) (*objects.Version, error) {
	sums, err := v.sum(ctx)
	if err != nil {
		return nil, err
	}
	return objects.NewVersion(ctx, m.fileOf(v), sums, base)
}

func (m *merging) combinePackages(ctx context.Context, merger *objects.Merger, mods []*version) error {
	conflictOf := func(c objects.Conflict) Conflict {
		return Conflict{Name: m.nameOf(c.Member), Where: string(c.Path), Mods: namesOf(pick(mods, c.Mods)), Values: c.Values, Why: c.Why}
	}
	// The merger may try several hosts, and keeps only the conflicts of the best.
	merger.Prefer = func(c objects.Conflict) int {
		known := len(m.conflicts)
		winner := decide(m, conflictOf(c), pick(mods, c.Mods))
		m.conflicts = m.conflicts[:known]
		return slices.Index(mods, winner)
	}
	if m.Bytes {
		merger.MergeWords = func(ctx context.Context, base draft.Content, mods []draft.Content, settle func(doc.Conflict) int) (draft.Content, error) {
			return bytewise.MergeWords(ctx, base, mods, func(c bytewise.Clash) int { return settle(doc.Conflict{Path: doc.Path(c.String()), Mods: c.Mods}) })
		}
	}
	merged, err := merger.Merge(ctx)
	if err != nil {
		return err
	}
	for _, c := range merger.Conflicts {
		conflict := conflictOf(c)
		conflict.Kept = mods[c.Winner].mod
		m.conflicts = append(m.conflicts, conflict)
	}
	m.warnings = append(m.warnings, merger.Warnings...)
	m.copyOf = mods[slices.IndexFunc(mods, func(v *version) bool { return v.file == merged })]
	if !merged.IsUnchanged() {
		m.draft = merged.Draft
	}
	return nil
}

func pick(mods []*version, ranks []int) (picked []*version) {
	for _, rank := range ranks {
		picked = append(picked, mods[rank])
	}
	return picked
}
