package view

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/write"
)

type overviewRecord struct {
	Path    string   `json:"path"`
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

	// Error is why there is only the tree, and ReadOnly why nothing can be changed.
	Error    string   `json:"error"`
	ReadOnly string   `json:"readOnly"`
	Damage   []string `json:"damage"`
	Warnings []string `json:"warnings"`
}

type typeCount struct {
	Type  string `json:"type"`
	Count int    `json:"count"`
}

func (s *Server) overview(r *request) (any, error) {
	record := overviewRecord{Path: s.scratch.hide(r.input.Path), Format: r.handle.Format, Size: r.input.Size, Error: r.explain(r.unreadable)}
	a := r.archive
	if a == nil {
		return record, nil
	}
	record.Version, record.Game, record.Codec, record.Size, record.Parents = a.Version, a.Game, a.Codec, a.StoredSize, a.Parents
	record.HasMembers, record.IsPackage, record.Members, record.MemberSize = a.HasMembers(), a.IsPackage(), a.NumMembers, a.MemberSize
	record.Textures, record.Tables, record.Types = len(texture.Members(a)), len(text.Tables(r.stored)), commonestTypes(a.Members())
	record.ReadOnly = r.explain(write.Can(a))
	damage, warnings := sortProblems(a.Problems())
	record.Damage, record.Warnings = r.explainAll(damage), r.explainAll(warnings)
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
type selector struct{ kind, ofType, filter string }

// selected returns the member that a request names, or else those that its selector does.
func (r *request) selected() []*decompress.Member {
	if r.member != nil {
		return []*decompress.Member{r.member}
	}
	wanted := selector{r.Get("kind"), r.Get("type"), r.Get("filter")}
	members, _ := r.selection.get(wanted, func() ([]*decompress.Member, error) {
		members := r.archive.Members()
		switch {
		case wanted.kind == kindPicture:
			members = texture.Members(r.archive)
		case wanted.kind == kindDialogue && r.archive.HasMembers():
			members = slices.DeleteFunc(slices.Clone(members), func(m *decompress.Member) bool { return len(kindsOf(r.stored.Part(m), true)) == 0 })
		}
		if wanted.ofType != "" {
			members = slices.DeleteFunc(slices.Clone(members), func(m *decompress.Member) bool { return typeOf(m) != wanted.ofType })
		}
		return filtered(r, members, func(m *decompress.Member) string { return fmt.Sprint(m.Name, " ", typeOf(m), " #", m.Index) }), nil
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
	// Shape sums up a texture, in the gallery.
	Shape string `json:"shape,omitempty"`
}

func (r *request) rowOf(m *decompress.Member) memberRow {
	changes := r.pending.Load().revisionOf(m.Name)
	_, err := m.Open()
	return memberRow{
		Key: m.Name, Index: m.Index, Type: typeOf(m), Size: m.Size,
		Revision: fmt.Sprint(r.versionAt(r.stat), changes), Changed: len(changes) > 0, Broken: err != nil,
	}
}

func (s *Server) members(r *request) (any, error) {
	name := func(m *decompress.Member) string { return m.Name }
	return rowsOf(r, r.selected(), name, func(m *decompress.Member) memberRow {
		row := r.rowOf(m)
		if r.Get("kind") == kindPicture {
			if t, err := r.readTexture(m, texture.Header); err == nil && t.Format != "" {
				row.Shape = fmt.Sprintf("%d × %d · %s", t.Full.Width, t.Full.Height, t.Format)
			}
		}
		return row
	}), nil
}

type memberRecord struct {
	memberRow
	Object string   `json:"object"`
	Kinds  []string `json:"kinds"`
	// Layer and Offset say where its bytes lie, if a spec describes that layer.
	Layer  string `json:"layer"`
	Offset int64  `json:"offset"`
	// Opens is the file that the member is, in an archive of archives.
	Opens string `json:"opens"`
	Error string `json:"error"`
}

func (s *Server) member(r *request) (any, error) {
	m := r.member
	if m == nil {
		return nil, errNoMember
	}
	_, err := m.Open()
	record := memberRecord{memberRow: r.rowOf(m), Object: m.Object, Error: r.explain(err)}
	if r.isTexture(m) {
		record.Kinds = append(record.Kinds, kindPicture)
	}
	if len(kindsOf(r.stored.Part(m), true)) > 0 {
		record.Kinds = append(record.Kinds, kindDialogue)
	}
	if r.archive.IsPackage() || !r.isTexture(m) && len(kindsOf(r.stored.Part(m), false)) > 0 {
		record.Kinds = append(record.Kinds, kindProperties)
	}
	if layer := m.Layer(); layer != nil && layer.Spec != "" {
		record.Layer, record.Offset = layer.Name, m.Offset()
	}
	if inner, err := s.catalog.named(r.name + "/" + m.Name); err == nil {
		record.Opens = inner.name
	}
	return record, nil
}
