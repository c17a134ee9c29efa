package view

import (
	"context"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/find"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/render"
)

// The page keeps all that a search sends, so that is bounded.
const (
	mostHits      = 20_000
	mostFindNotes = 100
)

// A findEvent is a line of a search's response. It has one of its fields.
type findEvent struct {
	Hit     *hitRecord `json:"hit,omitempty"`
	Note    *problem   `json:"note,omitempty"`
	Percent int        `json:"percent,omitempty"`
	IsCut   bool       `json:"isCut,omitempty"`
}

type hitRecord struct {
	In    string `json:"in"`
	Where string `json:"where"`
	// Parts are the text before the match, the match, and the text after.
	Parts []string `json:"parts"`
	To    place    `json:"to"`
}

// findEvents is the response to a search, whose workers all tell it of their progress.
type findEvents struct {
	mu    sync.Mutex
	out   http.ResponseWriter
	done  atomic.Int64
	total int64
}

// send has no error to return: if the page has gone, the request's context ends.
func (e *findEvents) send(events ...findEvent) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, event := range events {
		_ = render.WriteJSON(e.out, event)
	}
	_ = http.NewResponseController(e.out).Flush()
}

func (e *findEvents) advance(bytes int64) {
	done := e.done.Add(bytes)
	if percent := 100 * done / e.total; percent > 100*(done-bytes)/e.total {
		e.send(findEvent{Percent: int(percent)})
	}
}

// find sends JSON Lines, as the hits are found.
func (s *Server) find(r *request) (any, error) {
	mode := r.Get("mode")
	query := find.Query{Pattern: r.Get("q"), Regex: mode == "regex", Hex: mode == "hex", Uses: mode == "uses"}
	for kind := range strings.FieldsFuncSeq(r.Get("in"), func(c rune) bool { return c == ',' }) {
		query.In = append(query.In, find.Kind(kind))
	}
	search, err := find.New(query)
	if err != nil {
		return nil, err
	}
	files, _ := s.catalog.all()
	var found []inputs.Input
	fileAt := map[string]*file{}
	for _, f := range s.readable(files) {
		found, fileAt[f.input.Path] = append(found, f.input), f
	}

	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	r.out.Header().Set("Content-Type", "application/jsonl")
	events := &findEvents{out: r.out, total: max(inputs.TotalSize(found), 1)}
	send := events.send
	hits, notes := 0, 0
	if slices.Contains(query.In, find.Names) {
		named := fileHits(files, query)
		hits = len(named)
		send(named...)
	}
	report := func(p decompress.Problem) {
		notes++
		if notes <= mostFindNotes && ctx.Err() == nil {
			send(findEvent{Note: new(r.problem(p.Err))})
		}
	}
	each := runner.Runner{Options: s.options.Reading, Report: report, Progress: events.advance}
	summary := search.Run(ctx, each, found, s.opener, func(batch []find.Hit) {
		var shown []findEvent
		for _, hit := range batch {
			if hits >= mostHits {
				stop()
				break
			}
			hits++
			shown = append(shown, findEvent{Hit: &hitRecord{string(hit.In), safetext.Line(hit.Where), partsOf(hit), placeOfHit(fileAt[hit.File], hit)}})
		}
		send(shown...)
	})
	switch {
	case ctx.Err() != nil:
		send(findEvent{IsCut: true})
	case summary.RawArrays > 0:
		send(findEvent{Note: &problem{plural.Count(summary.RawArrays, "raw array") + " may hide more, and the game's classes may explain them", []string{wayGame}}})
	case hits == 0 && search.WhyNone() != nil:
		send(findEvent{Note: new(r.problem(search.WhyNone()))})
	}
	return nil, nil
}

// fileHits finds a pattern, which has been checked, in the names of the files themselves.
func fileHits(files []*file, query find.Query) (events []findEvent) {
	if !query.Regex {
		query.Pattern = regexp.QuoteMeta(query.Pattern)
	}
	pattern, err := regexp.Compile("(?i)" + query.Pattern)
	for i := 0; err == nil && i < len(files) && len(events) < mostHits; i++ {
		name := path.Base(files[i].name)
		if at := pattern.FindStringIndex(name); at != nil {
			parts := partsOf(find.Hit{Value: name, Start: at[0], End: at[1]})
			events = append(events, findEvent{Hit: &hitRecord{In: "file", Parts: parts, To: place{File: files[i].name}}})
		}
	}
	return events
}

// partsOf keeps little before the match, so that it shows in a narrow window.
func partsOf(hit find.Hit) []string {
	const lead, longest = 70, 300
	text := hit.Value
	if hit.InWhere {
		text = hit.Where + " = " + hit.Value
	}
	before := text[:hit.Start]
	if len(before) > lead {
		before = "…" + strings.ToValidUTF8(before[len(before)-lead:], "")
	}
	return []string{wtf8.Valid(before), wtf8.Valid(clip(text[hit.Start:hit.End], longest)), wtf8.Valid(clip(text[hit.End:], longest))}
}

func placeOfHit(f *file, hit find.Hit) place {
	to := place{File: f.name, Member: hit.Member}
	switch {
	case hit.In == find.Text, hit.In == find.Props, hit.In == find.Raw:
		to.Show, to.Key = showValues, hit.Where
	case hit.In == find.Bytes:
		to.View, to.Offset = viewStudy, &hit.Number
	case hit.Table != "":
		to.View, to.Field = viewStudy, "."+hit.Table+"."+strconv.Itoa(hit.Entry)
	}
	return to
}
