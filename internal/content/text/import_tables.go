package text

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
)

// A tableSet finds the tables of one archive that rows are for, and reads each once.
type tableSet struct {
	file    *doc.File
	members []*decompress.Member
	// byName and byLastName have the members by their folded names, whole and without what holds them.
	byName, byLastName map[string][]*decompress.Member
	loaded             map[*decompress.Member]*Table
}

func newTableSet(f *doc.File) *tableSet {
	s := &tableSet{file: f, byName: map[string][]*decompress.Member{}, byLastName: map[string][]*decompress.Member{}, loaded: map[*decompress.Member]*Table{}}
	index := func(by map[string][]*decompress.Member, name string, m *decompress.Member) {
		by[membername.Fold(name)] = append(by[membername.Fold(name)], m)
	}
	for _, p := range Tables(f) {
		m := p.Member
		s.members = append(s.members, m)
		switch {
		case m == nil:
		case m.Object != "":
			index(s.byName, m.Name, m)
			index(s.byName, m.Object, m)
			index(s.byLastName, objectName(m), m)
		default:
			index(s.byName, m.Name, m)
			index(s.byLastName, strings.TrimSuffix(path.Base(m.Name), path.Ext(m.Name)), m)
		}
	}
	return s
}

func (s *tableSet) read(ctx context.Context, m *decompress.Member) (*Table, error) {
	if s.loaded[m] == nil {
		t, err := read(ctx, s.file.Part(m))
		if err != nil {
			return nil, err
		}
		s.loaded[m] = t
	}
	return s.loaded[m], nil
}

// noTable says why an archive has no one table for a group. It reads on from the archive's name.
type noTable struct{ why string }

func (e *noTable) Error() string { return e.why }

// find returns the table that a group names, or else the one that has its entries.
// Unless isStrict, the language only decides between tables, since a text may be put into another's place.
func (s *tableSet) find(ctx context.Context, g *group, isStrict bool) (*decompress.Member, error) {
	candidates := s.named(g, isStrict)
	switch {
	case len(s.members) == 0:
		return nil, &noTable{"has no text"}
	case len(candidates) == 0 && s.members[0] == nil:
		return nil, &noTable{fmt.Sprintf("is one table, and so has no member %q", cmp.Or(g.Member, g.Index))}
	case len(candidates) == 0:
		return nil, &noTable{fmt.Sprintf("has no member %q with text; it has %s", cmp.Or(g.Member, g.Index), names(s.members))}
	case len(candidates) == 1 && !isStrict:
		return candidates[0], nil
	}
	var tables, inLanguage []*Table
	for _, m := range candidates {
		t, err := s.read(ctx, m)
		if err != nil {
			return nil, err
		}
		tables = append(tables, t)
		if g.Language == "" || SameLanguage(t.Language, g.Language) {
			inLanguage = append(inLanguage, t)
		}
	}
	if len(inLanguage) > 0 || isStrict {
		tables = inLanguage
	}
	// A bare "tlk" names a table of every conversation, so it takes more to be sure of one.
	if len(tables) == 1 && (!isStrict || len(s.byName[membername.Fold(g.Member)]) > 0) {
		return tables[0].Member, nil
	}
	best := withMostEntries(tables, g)
	if len(best) != 1 && candidates[0] == nil {
		return nil, &noTable{"has none of its lines"}
	} else if len(best) != 1 {
		return nil, &noTable{fmt.Sprintf("has %s that this may be for (%s); %s", plural.Count(len(candidates), "table"), names(candidates), howToName)}
	}
	return best[0].Member, nil
}

const howToName = `name one in a "member" or "object" column, or call a sheet's XML MEMBER.xml`

// named returns the members that a group's address allows.
func (s *tableSet) named(g *group, isStrict bool) []*decompress.Member {
	candidates := s.members
	// A loose sheet may have been renamed. Among many, it goes by its file's name.
	if s.file.Original.IsLoose() && (!isStrict || strings.EqualFold(g.Member, s.file.Part(nil).FileName())) {
		return candidates
	}
	if g.Member != "" {
		name := membername.Fold(strings.ReplaceAll(g.Member, `\`, "/"))
		candidates = s.byName[name]
		if candidates == nil {
			candidates = s.byLastName[name]
		}
	}
	// An index moves when a mod adds exports, so a name counts for more.
	if g.Index == "" || g.Member != "" && len(candidates) == 1 || !s.file.Original.IsPackage() {
		return candidates
	}
	index, _ := wholeNumber(g.Index)
	return slices.DeleteFunc(slices.Clone(candidates), func(m *decompress.Member) bool { return m.Index != int(index) })
}

// withMostEntries returns the tables that have every entry of the group that any of them has.
func withMostEntries(tables []*Table, g *group) (best []*Table) {
	known, counts := map[string]bool{}, make([]int, len(tables))
	for i, t := range tables {
		entries, own := t.byKey(), map[string]bool{}
		for _, row := range g.rows {
			if key, err := t.keyOf(row); entries[key] != nil && err == nil {
				known[key], own[key] = true, true
			}
		}
		counts[i] = len(own)
	}
	for i, t := range tables {
		if counts[i] > 0 && counts[i] == len(known) {
			best = append(best, t)
		}
	}
	return best
}

func names(members []*decompress.Member) string {
	all := make([]string, len(members))
	for i, m := range members {
		all[i] = cmp.Or(m.Object, m.Name)
	}
	return plural.Some(all)
}

// table describes what a group is for.
func (g *group) table() string {
	if g.Language != "" {
		return fmt.Sprintf("a member %q in the language %q", g.Member, g.Language)
	}
	return fmt.Sprintf("one member %q that this is for", g.Member)
}
