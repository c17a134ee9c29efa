package merge

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/members"
	"example.com/kdump/internal/job/diff"
	"example.com/kdump/internal/write/draft"
)

// A merging is the work on one unit. It ends in a copy of a file, a draft or new content.
type merging struct {
	*Job
	*unit
	base *version // nil if the game lacks the file
	all  []*version

	copyOf  *version
	draft   *draft.Draft
	content draft.Content
	// members counts those that are not as in the base, and changers are the mods that have changed any.
	members   int
	changers  []string
	conflicts []Conflict
	warnings  []error
}

func newMerging(j *Job, u *unit) *merging {
	m := &merging{Job: j, unit: u}
	for i, f := range u.mods {
		m.all = append(m.all, &version{modFile: f, rank: i})
	}
	if u.base != nil {
		m.base = &version{modFile: modFile{j.Base, u.base}, rank: -1}
	}
	return m
}

// withBase returns the base, if there is one, and then the versions.
func (m *merging) withBase(versions []*version) []*version {
	if m.base == nil {
		return versions
	}
	return append([]*version{m.base}, versions...)
}

func (m *merging) close() {
	for _, v := range m.withBase(m.all) {
		if v.archive != nil {
			v.archive.Close()
		}
	}
}

func (m *merging) note(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Errorf(format, args...))
}

func (m *merging) run(ctx context.Context) error {
	mods, err := m.differing(ctx)
	if err != nil {
		return err
	}
	m.copyOf = m.all[0]
	if len(mods) == 0 {
		return nil
	}
	m.copyOf, m.members, m.changers = mods[0], 1, namesOf(mods)
	areCopies := true
	for _, v := range mods[1:] {
		same, err := diff.SameFiles(ctx, mods[0].Entry, v.Entry)
		if err != nil {
			return err
		}
		areCopies = areCopies && same
	}
	if !areCopies {
		return m.merge(ctx, mods)
	}
	// It is read only to count what it changes. In a folder, it is carried whatever it is.
	err = m.merge(ctx, mods[:1])
	if m.members > 0 {
		m.changers = namesOf(mods)
	}
	if err != nil && m.name != "" && ctx.Err() == nil && isOfContent(err) {
		m.note("%s: copied, but not compared with the game's: %w", mods[0].path(), err)
		return nil
	}
	return err
}

// differing returns the mods whose file is no copy of the base's.
func (m *merging) differing(ctx context.Context) (mods []*version, _ error) {
	if m.base == nil {
		return m.all, nil
	}
	for _, v := range m.all {
		same, err := diff.SameFiles(ctx, m.base.Entry, v.Entry)
		if err != nil {
			return nil, err
		}
		if !same {
			mods = append(mods, v)
		}
	}
	return mods, nil
}

func (m *merging) merge(ctx context.Context, mods []*version) (err error) {
	versions := m.withBase(mods)
	if err := m.openAll(ctx, versions); err != nil {
		return err
	}
	first := versions[0]
	if i := slices.IndexFunc(versions, func(v *version) bool { return kindOf(v) != kindOf(first) }); i >= 0 {
		why := fmt.Sprintf("%s is %s, and %s is %s", first.path(), kindOf(first), versions[i].path(), kindOf(versions[i]))
		if m.name == "" {
			return fmt.Errorf("cannot be merged: %s", why)
		}
		m.copyOf = clash(m, "", wholeFile, why, mods)
		return nil
	}
	switch {
	case first.archive == nil || !first.archive.HasMembers():
		return m.mergeWhole(ctx, mods)
	case first.archive.IsPackage():
		err = m.mergePackages(ctx, mods)
	default:
		err = m.mergeMembers(ctx, mods)
	}
	if err != nil {
		return err
	}
	return m.noteTails(ctx, mods)
}

// What a conflict is about, if it is no part of it.
const (
	wholeFile   = "the whole file"
	wholeMember = "the whole member"
)

func kindOf(v *version) string {
	switch {
	case v.archive == nil || v.archive.IsLoose():
		return "of no known format"
	case v.archive.IsPackage():
		return "a package of " + v.archive.Game
	}
	return "a ." + v.archive.Format
}

// mergeWhole is for files without members.
func (m *merging) mergeWhole(ctx context.Context, mods []*version) error {
	var base *doc.Part
	var parts []claim[doc.Part]
	for _, v := range m.withBase(mods) {
		part, err := m.wholeOf(v)
		switch {
		case err != nil && len(mods) == 1:
			return nil
		case err != nil:
			return m.mergeUnopened(ctx, mods)
		case v == m.base:
			base = &part
		default:
			parts = append(parts, claim[doc.Part]{v, part})
		}
	}
	if base != nil { // a tool may have coded the same values anew
		parts = filter(parts, func(mod claim[doc.Part]) bool {
			old, errOld := document(ctx, *base)
			new, errNew := document(ctx, mod.value)
			return errOld != nil || errNew != nil || !old.IsLike(new) || !doc.Same(old, new) || !old.SameRest(new)
		})
	}
	m.members, m.changers = min(len(parts), 1), namesOf(parts)
	if len(parts) > 0 {
		m.copyOf = parts[0].version
	}
	if len(parts) < 2 {
		return nil
	}
	content, winner, err := m.mergeParts(ctx, "", wholeFile, base, parts)
	m.content, m.copyOf = content, cmp.Or(winner, m.copyOf)
	return err
}

// wholeOf returns all of a version as one part, whatever its format.
func (m *merging) wholeOf(v *version) (doc.Part, error) {
	if v.archive == nil {
		var err error
		if v.archive, err = kinds.Loose(v.path(), v.Content(), m.Runner.Options); err != nil {
			return doc.Part{}, err
		}
	}
	return m.fileOf(v).Part(nil), nil
}

// mergeUnopened is for files that are empty, all zeros or a variant that kdump refuses.
func (m *merging) mergeUnopened(ctx context.Context, mods []*version) error {
	var base draft.Content
	if m.base != nil {
		base = m.base.Content()
	}
	contents := make([]claim[draft.Content], len(mods))
	for i, v := range mods {
		contents[i] = claim[draft.Content]{v, v.Content()}
	}
	content, winner, err := m.mergeBytes(ctx, "", wholeFile, base, contents)
	m.content, m.copyOf = content, cmp.Or(winner, m.copyOf)
	return err
}

// noteTails warns of a mod's bytes after the end of its archive that the output will not have.
func (m *merging) noteTails(ctx context.Context, mods []*version) error {
	written := m.copyOf.archive
	if m.draft != nil {
		written = m.draft.Original
	}
	for _, v := range mods {
		tail := members.Tail(v.archive)
		same, err := bytewise.Equal(ctx, tail, members.Tail(written))
		if !same && err == nil && m.base != nil {
			same, err = bytewise.Equal(ctx, tail, members.Tail(m.base.archive))
		}
		if err != nil {
			return err
		}
		if !same && tail.Size() > 0 {
			m.note("%s: the %d bytes after its end, such as a tool's notes, are not carried over", v.path(), tail.Size())
		}
	}
	return nil
}

// nameOf returns the name of a member, or of the file if there is none, as a Conflict has it.
func (m *merging) nameOf(member string) string {
	if m.name == "" && member == "" {
		return m.base.Name
	}
	return path.Join(m.name, member)
}
