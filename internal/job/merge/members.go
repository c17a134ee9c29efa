package merge

import (
	"context"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/members"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

// A holding is a version's member. That is nil in one that has removed it.
type holding struct {
	*version
	member *decompress.Member
	sum    bytewise.Sum
}

// A slot is a member of the base, or a new one, with the mods that change it.
type slot struct {
	base    holding
	changes []holding
}

// mergeMembers is for archives whose members are files.
func (m *merging) mergeMembers(ctx context.Context, mods []*version) error {
	slots, err := m.findSlots(ctx, mods)
	if err != nil {
		return err
	}
	var baseParents []string
	if m.base != nil {
		baseParents = m.base.archive.Parents
	}
	reparenting := filter(mods, func(v *version) bool { return !slices.Equal(v.archive.Parents, baseParents) })
	isChanger := map[*version]bool{}
	for _, s := range slots {
		for _, h := range s.changes {
			isChanger[h.version] = true
		}
	}
	changers := filter(mods, func(v *version) bool { return isChanger[v] || slices.Contains(reparenting, v) })
	m.members, m.changers = len(slots), namesOf(changers)
	if len(changers) < 2 {
		m.copyOf = append(changers, mods[0])[0]
		return nil
	}
	host := m.withBase(changers)[0]
	if err := write.Can(host.archive); err != nil && !m.isUnpacked {
		return fault.WithCommand(err, "merge", "of the archives themselves writes a folder of their members")
	}
	m.draft = draft.New(host.archive)
	for _, v := range changers {
		if v.archive.Version != host.archive.Version {
			m.note("%s: is of version %s, but the output is of %s, as %s is", v.path(), v.archive.Version, host.archive.Version, host.path())
		}
	}
	if len(reparenting) > 0 {
		winner := choose(m, "", "parents", reparenting, func(a, b *version) bool { return slices.Equal(a.archive.Parents, b.archive.Parents) })
		m.draft.Parents = append([]string{}, winner.archive.Parents...)
	}
	for _, s := range slots {
		if err := m.mergeSlot(ctx, s, host); err != nil {
			return err
		}
	}
	return nil
}

// findSlots returns those that any mod changes.
func (m *merging) findSlots(ctx context.Context, mods []*version) ([]*slot, error) {
	var old, added []*slot
	var oldMembers, addedMembers []*decompress.Member
	for _, v := range m.withBase(mods) {
		sums, err := v.sum(ctx)
		if err != nil {
			return nil, err
		}
		own := v.archive.Members()
		if v == m.base {
			for i, member := range own {
				old = append(old, &slot{base: holding{v, member, sums[i]}})
			}
			oldMembers = own
			continue
		}
		pairs := members.Pair(oldMembers, own, false)
		for i, j := range pairs.OfA {
			if s := old[i]; j == pairing.None {
				s.changes = append(s.changes, holding{version: v})
			} else if sums[j] != s.base.sum || !members.SameFiling(s.base.member, own[j]) {
				s.changes = append(s.changes, holding{v, own[j], sums[j]})
			}
		}
		new := filter(own, func(member *decompress.Member) bool { return pairs.OfB[member.Index-1] == pairing.None })
		pairs = members.Pair(addedMembers, new, false)
		pairs.By(func(i int) string { return membername.Fold(addedMembers[i].Name) }, func(i int) string { return membername.Fold(new[i].Name) })
		for j, i := range pairs.OfB {
			if i == pairing.None {
				i, added, addedMembers = len(added), append(added, &slot{}), append(addedMembers, new[j])
			}
			added[i].changes = append(added[i].changes, holding{v, new[j], sums[new[j].Index-1]})
		}
	}
	return append(filter(old, func(s *slot) bool { return len(s.changes) > 0 }), added...), nil
}

func (m *merging) mergeSlot(ctx context.Context, s *slot, host *version) error {
	own := s.base // what the draft has
	if s.changes[0].version == host {
		own = s.changes[0]
	}
	present := filter(s.changes, func(h holding) bool { return h.member != nil })
	if len(present) < len(s.changes) {
		if len(present) == 0 || clash(m, s.base.member.Name, wholeMember, "one removes it", s.changes).member == nil {
			m.draft.Remove(own.member)
			return nil
		}
	}
	name, filed := present[0].member.Name, s.base
	isRefiled := func(a, b holding) bool { return a.member == nil || !members.SameFiling(a.member, b.member) }
	if refiled := filter(present, func(h holding) bool { return isRefiled(s.base, h) }); len(refiled) > 0 {
		filed = choose(m, name, "resource type or stored name", refiled, func(a, b holding) bool { return !isRefiled(a, b) })
	}
	rewritten := filter(present, func(h holding) bool { return h.sum != s.base.sum })
	if len(rewritten) == 0 {
		rewritten = []holding{s.base}
	}
	content, sum, err := m.mergeContents(ctx, name, s.base, rewritten)
	switch {
	case err != nil:
		return err
	case isRefiled(own, filed):
		if own.member != nil {
			m.draft.Remove(own.member)
		}
		label := filed.path() + ": " + name
		m.draft.Add(&decompress.Member{Name: filed.member.Name, StoredName: filed.member.StoredName, Type: filed.member.Type}, label, content)
	case sum != own.sum:
		m.draft.Replace(own.member, content)
	}
	return nil
}

// mergeContents returns a member's content, with its sum if it is that of a version.
func (m *merging) mergeContents(ctx context.Context, name string, base holding, mods []holding) (_ draft.Content, _ bytewise.Sum, err error) {
	winner := mods[0]
	if !agree(mods, func(a, b holding) bool { return a.sum == b.sum }) {
		var old *doc.Part
		if base.member != nil {
			old = new(m.fileOf(base.version).Part(base.member))
		}
		parts := make([]claim[doc.Part], len(mods))
		for i, h := range mods {
			parts[i] = claim[doc.Part]{h.version, m.fileOf(h.version).Part(h.member)}
		}
		merged, whole, err := m.mergeParts(ctx, name, wholeMember, old, parts)
		if whole == nil {
			return merged, bytewise.Sum{}, err
		}
		winner = mods[slices.IndexFunc(mods, func(h holding) bool { return h.version == whole })]
	}
	content, err := winner.member.Open()
	return content, winner.sum, err
}
