package view

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/job/diff"
)

// A comparison is the rows of a deep diff: each finding, and below it its details.
type comparison struct {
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

// compare takes the files "a" and "b". Its first note sums up the result.
func (s *Server) compare(r *request) (any, error) {
	a, errA := s.catalog.named(r.Get("a"))
	b, errB := s.catalog.named(r.Get("b"))
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	c, err := s.compared.get([2]string{a.versionAt(a.statNow()), b.versionAt(b.statNow())}, func() (*comparison, error) { return s.diff(r, a, b) })
	if err != nil {
		return nil, err
	}
	list := rowsOf(r, c.matching(r), differenceRef.key, func(ref differenceRef) differenceRow { return ref.row(a, b) })
	damage, warnings := sortProblems(c.problems)
	summary := fmt.Sprintf("%d changed · %d added · %d removed", c.counts[diff.Changed], c.counts[diff.Added], c.counts[diff.Removed])
	list.Notes, list.Error = append([]string{summary}, r.explainAll(warnings)...), strings.Join(r.explainAll(damage), "\n")
	return list, nil
}

func (s *Server) diff(r *request, a, b *file) (*comparison, error) {
	c := &comparison{counts: map[string]int{}}
	deep := diff.Job{Deep: true, Options: s.options.Reading, Opener: s.options.Opener, Report: func(p decompress.Problem) { c.problems = append(c.problems, p) }}
	findings := 0
	err := deep.Compare(r.ctx, a.input, b.input, func(f diff.Finding) {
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

func (ref differenceRef) row(a, b *file) differenceRow {
	row := differenceRow{Key: ref.key(), Name: ref.Name, Change: ref.Change}
	var d doc.Change
	if ref.detail >= 0 {
		d = ref.Details[ref.detail]
		row.Change, row.Where, row.Old, row.New = "", wtf8.Valid(d.Where()), excerpt(d.Old), excerpt(d.New)
	}
	if ref.Change != diff.Added {
		row.InOld = placeOfDetail(a, ref.OldMember, d)
	}
	if ref.Change != diff.Removed {
		row.InNew = placeOfDetail(b, ref.NewMember, d)
	}
	return row
}

func placeOfDetail(f *file, member string, d doc.Change) *place {
	to := &place{File: f.name, Member: member}
	switch {
	case viewOf(d) != "":
		to.Show, to.Key = viewOf(d), d.Where()
	case d.Kind == doc.KindBytes && member != "" && d.Path == "":
		to.View, to.Offset = viewStudy, &d.Bytes.Start
		if d.Bytes.End > d.Bytes.Start {
			to.End = d.Bytes.End
		}
	}
	return to
}
