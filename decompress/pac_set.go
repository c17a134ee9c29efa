package decompress

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/restype"
)

// maxSplits is where the format's split names, .000 to .999, run out.
const maxSplits = 1000

// errNeedsSplit is the cause when a bare root image holds only a member's proxy.
var errNeedsSplit = errors.New("open the archive that the image came from")

// A pacSet is a root and its splits, as every version of PAC has them.
type pacSet struct {
	file       *File
	root       *Layer
	splits     []*Layer
	splitNames []string // as the root has them, also where the splits are not at hand
	notes      findings // from looking for split files
}

// A pacPart is what the root or one split lists.
type pacPart struct {
	layer   *Layer
	entries []pacEntry
	err     error
	// place gives each target the content of the entry at the same position. A
	// proxy's target is nil.
	place func(targets []*Member)
}

// pacEntry is a data entry with its keys.
type pacEntry struct {
	pacKey
	extension  string
	offset     uint64
	id         uint32
	size       uint32
	splitIndex int16 // -1 if the entry does not say
	isProxy    bool
}

type pacKey struct{ typeName, name string }

func (e *pacEntry) member() Member {
	return Member{StoredName: e.name, Type: e.typeName, Extension: e.extension, Size: int64(e.size)}
}

// addMembers joins the parts, of which the root is first, into the archive's members.
func (s *pacSet) addMembers(a *Archive, parts []pacPart) {
	for _, p := range s.notes.report {
		a.opening.add(p)
	}
	var brokenSplit error
	for _, part := range parts {
		a.opening.fail(part.err)
		brokenSplit = cmp.Or(brokenSplit, part.err)
		if part.err == nil {
			a.sources = append(a.sources, part.layer.source)
		}
	}
	for _, split := range s.splits[:len(s.file.splitFiles)] {
		a.StoredSize += split.Size
	}

	root, splits := parts[0], parts[1:]
	members, targets := make([]Member, len(root.entries)), make([]*Member, len(root.entries))
	a.members = make([]*Member, len(members))
	for i, entry := range root.entries {
		members[i], a.members[i] = entry.member(), &members[i]
		if !entry.isProxy {
			targets[i] = &members[i]
		}
	}
	root.place(targets)
	claims := newClaims(root.entries)
	for i, split := range splits {
		if split.err == nil {
			s.addSplit(a, i, split, claims)
		}
	}
	for i, entry := range root.entries {
		if !claims.taken[i] && (entry.isProxy || members[i].err != nil && s.lacksSplits()) {
			members[i].err = s.unresolved(entry, splits, brokenSplit)
		}
	}
	a.storedNames = func() []membername.Stored { return pacStoredNames(a.members) }
}

// addSplit gives the members that a split holds their content.
func (s *pacSet) addSplit(a *Archive, index int, split pacPart, claims *claims) {
	targets := make([]*Member, len(split.entries))
	var unlisted []*Member
	for n, entry := range split.entries {
		if entry.isProxy {
			continue
		}
		at := claims.claim(entry.pacKey)
		if at < 0 {
			targets[n] = new(entry.member())
			unlisted = append(unlisted, targets[n])
			continue
		}
		targets[n] = a.members[at]
		*targets[n] = entry.member()
		if proxy := claims.root[at]; proxy.isProxy && proxy.size != entry.size {
			targets[n].err = faultAt(s.root.Name, "", "the proxy of %q says %d bytes, but %s has %d; the root and the split do not belong together",
				proxy.name, proxy.size, s.splitLabel(index), entry.size)
		}
	}
	split.place(targets)
	a.members = append(a.members, unlisted...)
	if len(unlisted) > 0 && len(s.file.splitFiles) > 0 {
		a.opening.warn(faultAt(s.root.Name, "", "has no proxy for what %s holds; the root and the split may not belong together", s.splitLabel(index)), unlisted...)
	}
}

// lacksSplits tells a root image that was taken out of its container.
func (s *pacSet) lacksSplits() bool { return len(s.splits) < len(s.splitNames) }

// unresolved says why no split has the content of a proxy.
func (s *pacSet) unresolved(proxy pacEntry, splits []pacPart, brokenSplit error) error {
	index := int(proxy.splitIndex)
	if len(s.splitNames) == 1 {
		index = 0
	}
	known := index >= 0 && index < len(s.splitNames)
	switch {
	case s.lacksSplits() && known:
		return fault.Unsupported("this root image needs %s for the content; %w", s.splitLabel(index), errNeedsSplit)
	case s.lacksSplits():
		return fault.Unsupported("this root image needs one of %s to %s for the content; %w", s.splitLabel(0), s.splitLabel(len(s.splitNames)-1), errNeedsSplit)
	case known && splits[index].err != nil:
		return splits[index].err
	case brokenSplit != nil:
		return brokenSplit
	}
	return faultAt(s.root.Name, "", "has a proxy whose content is in no split")
}

func (s *pacSet) splitLabel(index int) string {
	name := s.splitNames[index]
	if index < len(s.file.splitFiles) {
		name = s.file.splitFiles[index]
	}
	if name != "" {
		return fmt.Sprintf("split%d (%q)", index, name)
	}
	return fmt.Sprint("split", index)
}

// checkResourceTypes warns of members that lie where the game does not look for
// them. Only those whose type is judged are looked at.
func checkResourceTypes(a *Archive, found *findings, isJudged func(typeName string) bool) {
	for _, m := range a.members {
		if expected, contradicts := restype.Contradicts(m.Extension, m.Type); contradicts && isJudged(m.Type) {
			found.warn(fault.Corrupt("a .%s is filed under %s, not %s, so the game may not find it", m.Extension, m.Type, expected), m)
		}
	}
}

func pacStoredNames(members []*Member) []membername.Stored {
	stored := make([]membername.Stored, len(members))
	for i, m := range members {
		stem := len(m.StoredName)
		if m.Extension != "" {
			stem -= 1 + len(m.Extension)
		}
		stored[i] = membername.Stored{Stem: m.StoredName[:stem], Extension: m.StoredName[stem:]}
	}
	return stored
}
