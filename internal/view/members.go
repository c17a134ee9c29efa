package view

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/view/pending"
	"example.com/kdump/internal/write"
)

type overviewRecord struct {
	Format  string   `json:"format"`
	Version string   `json:"version"`
	Game    string   `json:"game"`
	Codec   string   `json:"codec"`
	Size    int64    `json:"size"`
	Parents []string `json:"parents"`

	HasMembers bool        `json:"hasMembers"`
	IsPackage  bool        `json:"isPackage"`
	Members    int         `json:"members"`
	MemberSize int64       `json:"memberSize"`
	Textures   int         `json:"textures"`
	Tables     int         `json:"tables"`
	Types      []typeCount `json:"types"`

	// InMod says that the mod's copy is shown, and Part describes a file without members.
	InMod bool        `json:"inMod"`
	Part  *partRecord `json:"part"`

	// Error is why there is only the tree, and ReadOnly why nothing can be changed.
	Error    problem   `json:"error"`
	ReadOnly string    `json:"readOnly"`
	Damage   []problem `json:"damage"`
	Warnings []problem `json:"warnings"`
}

type typeCount struct {
	Type  string `json:"type"`
	Count int    `json:"count"`
}

func (s *Server) overview(r *request) (any, error) {
	record := overviewRecord{InMod: r.inMod.Load() != nil, Format: r.handle.Format, Size: r.input.Size, Error: r.problem(r.unreadable)}
	a := r.archive
	if a == nil {
		return record, nil
	}
	record.Version, record.Game, record.Codec, record.Size, record.Parents = a.Version, a.Game, a.Codec, a.StoredSize, a.Parents
	members := r.selected()
	record.HasMembers, record.IsPackage, record.Members, record.MemberSize = a.HasMembers(), a.IsPackage(), len(members), a.MemberSize
	record.Types = commonestTypes(members)
	for _, m := range members {
		if p := r.stored.Part(m); texture.Holds(p) {
			record.Textures++
		} else if isDialogue(p) {
			record.Tables++
		}
	}
	if !a.HasMembers() {
		record.Part = new(r.describePart())
	}
	record.ReadOnly = r.explain(write.Can(a))
	damage, warnings := sortProblems(a.Problems())
	record.Damage, record.Warnings = r.problems(damage), r.problems(warnings)
	return record, nil
}

func sortProblems(problems decompress.Report) (damage, warnings []error) {
	for _, p := range problems {
		if p.Warning {
			warnings = append(warnings, p.Err)
		} else {
			damage = append(damage, p.Err)
		}
	}
	return damage, warnings
}

func typeOf(m *decompress.Member) string {
	return cmp.Or(m.Class, m.Type, strings.TrimPrefix(path.Ext(m.Name), "."))
}

func commonestTypes(members []*decompress.Member) (types []typeCount) {
	const most = 12
	counts := map[string]int{}
	for _, m := range members {
		counts[typeOf(m)]++
	}
	delete(counts, "")
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		types = append(types, typeCount{name, counts[name]})
	}
	slices.SortStableFunc(types, func(a, b typeCount) int { return b.Count - a.Count })
	return types[:min(len(types), most)]
}

// A selector is the parameters that choose among the members.
type selector struct {
	kind, ofType, filter string
	history              *pending.History
}

// selected returns the member that a request names, or else those that its selector does.
func (r *request) selected() []*decompress.Member {
	if r.member != nil {
		return []*decompress.Member{r.member}
	}
	wanted := selector{r.Get("kind"), r.Get("type"), r.Get("filter"), r.history.Load()}
	members, _ := r.selection.get(wanted, func() ([]*decompress.Member, error) {
		members := r.archive.Members() // if a change no longer fits, which showing a member reports
		_ = r.withMembers(func(f *doc.File) error {
			members = f.Members()
			return nil
		})
		keep := func(passes func(*decompress.Member) bool) {
			members = slices.DeleteFunc(slices.Clone(members), func(m *decompress.Member) bool { return !passes(m) })
		}
		switch wanted.kind {
		case showPicture:
			keep(func(m *decompress.Member) bool { return texture.Holds(r.stored.Part(m)) })
		case showDialogue:
			keep(func(m *decompress.Member) bool { return isDialogue(r.stored.Part(m)) })
		}
		if wanted.ofType != "" {
			keep(func(m *decompress.Member) bool { return typeOf(m) == wanted.ofType })
		}
		if index, err := strconv.Atoi(strings.TrimPrefix(wanted.filter, "#")); err == nil && wanted.filter[0] == '#' {
			keep(func(m *decompress.Member) bool { return m.Index == index })
			return members, nil
		}
		return filtered(r, members, func(m *decompress.Member) string { return m.Name + " " + typeOf(m) }), nil
	})
	return members
}

type memberRow struct {
	Key   string `json:"key"`
	Index int    `json:"index"`
	Type  string `json:"type"`
	Size  int64  `json:"size"`
	// Revision differs whenever what the member shows may.
	Revision string `json:"revision"`
	Changed  bool   `json:"changed,omitempty"`
	Broken   bool   `json:"broken,omitempty"`
	// Shape sums up a texture for the gallery, and Side is its longer one.
	Side  int    `json:"side,omitempty"`
	Shape string `json:"shape,omitempty"`
}

// revisionOf differs whenever what a member shows may.
func (r *request) revisionOf(member string) string {
	return fmt.Sprint(r.server.versionOf(r.file), " ", r.revisions()[member])
}

// rowOf also says why a member cannot be read.
func (r *request) rowOf(m *decompress.Member) (row memberRow, err error) {
	row = memberRow{Key: m.Name, Index: m.Index, Type: typeOf(m), Size: m.Size, Revision: r.revisionOf(m.Name)}
	if _, row.Changed = r.revisions()[m.Name]; !row.Changed && m.Index <= r.archive.NumMembers {
		_, err = r.archive.Members()[m.Index-1].Open()
	} else {
		err = r.withDraft(func(d *pending.Draft) error {
			content, err := d.Open(m)
			if err == nil {
				row.Size = content.Size()
			}
			return err
		})
	}
	row.Broken = err != nil
	return row, err
}

func (s *Server) members(r *request) (any, error) {
	name := func(m *decompress.Member) string { return m.Name }
	return rowsOf(r, r.selected(), name, func(m *decompress.Member) memberRow {
		row, _ := r.rowOf(m)
		if r.Get("kind") == showPicture {
			if t, err := r.readTexture(m, texture.Header); err == nil && t.Format != "" {
				row.Shape = fmt.Sprintf("%d × %d · %s", t.Full.Width, t.Full.Height, t.Format)
				row.Side = max(t.Full.Width, t.Full.Height)
			}
		}
		return row
	}), nil
}
