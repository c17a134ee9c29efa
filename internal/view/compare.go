package view

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/job/diff"
)

// A comparison is the rows of a deep diff: each finding, and below it its details.
type comparison struct {
	a, b     side
	rows     []differenceRef
	counts   map[string]int
	problems decompress.Report
}

type differenceRef struct {
	*diff.Finding
	number int // among the findings
	detail int // or -1 for the finding itself
}

type differenceRow struct {
	Key    string  `json:"key"`
	Name   string  `json:"name"`
	Change string  `json:"change,omitempty"`
	Where  string  `json:"where"`
	Old    *string `json:"old"`
	New    *string `json:"new"`
	InOld  *place  `json:"inOld"`
	InNew  *place  `json:"inNew"`
}

// A side is a file or a folder to compare.
type side struct {
	input inputs.Input
	// name is that in the list of files, and empty for what is not there. A folder's ends in a slash.
	name    string
	version string
}

// sideNamed takes a file, with its pending changes or without, or a folder.
func (s *Server) sideNamed(r *request, name string, withChanges bool) (found side, _ error) {
	if strings.HasSuffix(name, "/") {
		path, err := s.catalog.folderNamed(name)
		if err != nil {
			return found, err
		}
		return side{inputs.Named(path), name, fmt.Sprint(name, s.generation)}, nil
	}
	take := func(r *request) (any, error) {
		found = side{r.shownInput(), name, r.input.Path + s.versionOf(r.file)}
		return nil, nil
	}
	if withChanges {
		take = s.withPresent(take)
	}
	err := r.about(name, "", take)
	return found, err
}

// sides are the game and the installed "mod", or else "a" and "b". Without "b", that is "a" with its pending changes.
func (s *Server) sides(r *request) (a, b side, further []string, err error) {
	if !r.Has("mod") {
		a, errA := s.sideNamed(r, r.Get("a"), false)
		b, errB := s.sideNamed(r, cmp.Or(r.Get("b"), r.Get("a")), r.Get("b") == "")
		return a, b, nil, cmp.Or(errA, errB)
	}
	game, installed, err := s.installedMods(r)
	if err != nil {
		return a, b, nil, err
	}
	i := slices.IndexFunc(installed, func(m *mods.Mod) bool { return filepath.Base(m.Path) == r.Get("mod") })
	if i < 0 {
		return a, b, nil, notFound("the game has no mod %q", r.Get("mod"))
	}
	further = []string{game.Root, resolve(game.ModFolder)}
	return side{input: inputs.Named(game.Root)}, side{input: inputs.Named(installed[i].Path)}, further, installed[i].Err
}

// compare lists what differs. Its first note sums up the result. A folder is compared
// anew for each "visit" of the page, and not as that scrolls.
func (s *Server) compare(r *request) (any, error) {
	key := [2]string{r.Get("mod"), fmt.Sprint(s.generation, r.Get("visit"))}
	if !r.Has("mod") {
		a, b, _, err := s.sides(r)
		if err != nil {
			return nil, err
		}
		key = [2]string{a.version, b.version + r.Get("visit")}
	}
	c, err := s.compared.get(key, func() (*comparison, error) { return s.diff(r) })
	if err != nil {
		return nil, err
	}
	list := rowsOf(r, c.matching(r), differenceRef.key, func(ref differenceRef) differenceRow { return ref.row(&s.catalog, c.a, c.b) })
	damage, warnings := sortProblems(c.problems)
	summary := fmt.Sprintf("%d changed · %d added · %d removed", c.counts[diff.Changed], c.counts[diff.Added], c.counts[diff.Removed])
	list.Notes, list.Warnings, list.Error = []string{summary}, r.problems(warnings), strings.Join(r.explainAll(damage), "\n")
	return list, nil
}

func (s *Server) diff(r *request) (*comparison, error) {
	a, b, further, err := s.sides(r)
	for _, folder := range []inputs.Input{a.input, b.input} {
		if err == nil && folder.IsFolder() {
			err = s.mayReadAll(folder.Path, further...)
		}
	}
	if err != nil {
		return nil, err
	}
	c := &comparison{a: a, b: b, counts: map[string]int{}}
	deep := diff.Job{Deep: true, Options: s.options.Reading, Opener: s.opener, Report: func(p decompress.Problem) { c.problems = append(c.problems, p) }}
	deep.Mod = r.Has("mod") || b.input.IsFolder() && mods.IsMod(b.input.Path) && !mods.IsMod(a.input.Path)
	findings := 0
	err = deep.Compare(r.ctx, a.input, b.input, func(f diff.Finding) {
		c.counts[f.Change]++
		for detail := -1; detail < len(f.Details); detail++ {
			c.rows = append(c.rows, differenceRef{&f, findings, detail})
		}
		findings++
	})
	return c, cmp.Or(err, r.ctx.Err())
}

// matching keeps a finding's own row above those of its details that pass the filter.
func (c *comparison) matching(r *request) (rows []differenceRef) {
	if r.Get("filter") == "" {
		return c.rows
	}
	for _, ref := range filtered(r, c.rows, differenceRef.text) {
		if ref.detail >= 0 && (len(rows) == 0 || rows[len(rows)-1].Finding != ref.Finding) {
			rows = append(rows, differenceRef{ref.Finding, ref.number, -1})
		}
		rows = append(rows, ref)
	}
	return rows
}

func (ref differenceRef) key() string { return fmt.Sprint(ref.number, ".", ref.detail+1) }

func (ref differenceRef) text() string {
	parts := []string{ref.Name, ref.Change}
	if ref.detail >= 0 {
		d := ref.Details[ref.detail]
		parts = append(parts, d.Where(), *cmp.Or(d.Old, new("")), *cmp.Or(d.New, new("")))
	}
	return strings.Join(parts, " ")
}

func (ref differenceRef) row(c *catalog, a, b side) differenceRow {
	row := differenceRow{Key: ref.key(), Name: ref.Name, Change: ref.Change}
	var d doc.Change
	if ref.detail >= 0 {
		d = ref.Details[ref.detail]
		row.Change, row.Where, row.Old, row.New = "", wtf8.Valid(d.Where()), excerpt(d.Old), excerpt(d.New)
	}
	if ref.Change != diff.Added {
		row.InOld = placeOfDetail(c, a, ref.File, ref.OldMember, d)
	}
	if ref.Change != diff.Removed {
		row.InNew = placeOfDetail(c, b, ref.File, ref.NewMember, d)
	}
	return row
}

// placeOfDetail returns nil for a file that is not in the list.
func placeOfDetail(c *catalog, in side, file, member string, d doc.Change) *place {
	to := &place{File: in.name, Member: member}
	if strings.HasSuffix(in.name, "/") {
		to.File += file
	}
	if _, err := c.named(to.File); err != nil {
		return nil
	}
	switch {
	case d.Path != "" && d.Kind != doc.KindHeader:
		to.Show, to.Key = showValues, d.Where()
	case d.Kind == doc.KindBytes && member != "" && d.Path == "":
		to.View, to.Offset = viewStudy, &d.Bytes.Start
		if d.Bytes.End > d.Bytes.Start {
			to.End = d.Bytes.End
		}
	}
	return to
}
