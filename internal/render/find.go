package render

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/job/find"
)

// Hits prints what find finds.
type Hits struct {
	JSON bool
	// Grouped names each file once, above its hits. Otherwise each line starts with it.
	Grouped, Colour bool
	// FilesOnly prints the file of each hit, and no more.
	FilesOnly bool

	file string // of the last hit
}

// The colours are ripgrep's, with one more for members.
const (
	fileColour   = "\x1b[35m"
	memberColour = "\x1b[36m"
	whereColour  = "\x1b[32m"
	matchColour  = "\x1b[1;31m"
	noColour     = "\x1b[0m"
)

// Write prints hits, and flushes out.
func (p *Hits) Write(out *bufio.Writer, hits []find.Hit) error {
	for i := range hits {
		switch hit := &hits[i]; {
		case p.JSON:
			p.record(NewJSON(out), hit)
		case p.FilesOnly:
			p.paint(out, fileColour, hit.File)
			out.WriteByte('\n')
		default:
			p.line(out, hit)
		}
	}
	return out.Flush()
}

func (p *Hits) record(j *JSON, hit *find.Hit) {
	j.BeginObject()
	j.Key("file").String(hit.File)
	if !p.FilesOnly {
		hitFields(j, hit)
	}
	j.EndObject()
	_ = j.EndLine() // the writer keeps its error
}

func hitFields(j *JSON, hit *find.Hit) {
	j.Key("member").String(hit.Member)
	j.Key("in").String(string(hit.In))
	if hit.Numbered {
		j.Key("where").Int(hit.Number)
	} else {
		j.Key("where").String(hit.Where)
	}
	if hit.In == find.Bytes {
		j.Key("match").String(hit.Value[hit.Start:hit.End])
		j.Key("encoding").String(hit.Encoding)
		return
	}
	j.Key("match").String(hit.Value)
	if hit.In == find.Text {
		j.Key("language").String(hit.Language)
	}
	if hit.Female {
		j.Key("female").Bool(true)
	}
}

// line prints FILE:MEMBER:WHERE: VALUE, without the parts that a hit lacks. From
// its member on, that of a property is an argument for edit --set, and so a long
// value is never shortened.
func (p *Hits) line(out *bufio.Writer, hit *find.Hit) {
	p.fileOf(out, hit)
	defer out.WriteByte('\n')
	if hit.In == find.Names && hit.Value == hit.Member {
		p.marked(out, memberColour, hit.Member, hit.Start, hit.End)
		return
	}
	p.paint(out, memberColour, hit.Member)
	if hit.Member != "" && hit.Where != "" {
		out.WriteByte(':')
	}
	start, end := hit.Start, hit.End
	if hit.InWhere {
		p.marked(out, whereColour, hit.Where, start, end)
		start, end = 0, 0
	} else {
		p.paint(out, whereColour, hit.Where)
	}
	if hit.In == find.Props {
		out.WriteByte('=')
	} else {
		out.WriteString(": ")
	}
	p.marked(out, "", hit.Value, start, end)
	if hit.Encoding == "utf-16" {
		out.WriteString("  (UTF-16)")
	}
}

func (p *Hits) fileOf(out *bufio.Writer, hit *find.Hit) {
	switch {
	case !p.Grouped:
		p.paint(out, fileColour, hit.File)
		out.WriteByte(':')
	case hit.File != p.file:
		if p.file != "" {
			out.WriteByte('\n')
		}
		p.paint(out, fileColour, hit.File)
		out.WriteByte('\n')
	}
	p.file = hit.File
}

func (p *Hits) marked(out *bufio.Writer, colour, text string, start, end int) {
	p.paint(out, colour, text[:start])
	p.paint(out, matchColour, text[start:end])
	p.paint(out, colour, text[end:])
}

func (p *Hits) paint(out *bufio.Writer, colour, text string) {
	text = safetext.Line(text)
	if p.Colour && colour != "" && text != "" {
		text = colour + text + noColour
	}
	out.WriteString(text)
}

// UsesSummary closes a search for uses. listsRaw says that the raw values were among its hits.
func UsesSummary(s find.Summary, listsRaw bool) string {
	var text strings.Builder
	if listsRaw {
		s.Hits -= s.RawArrays
	}
	fmt.Fprintf(&text, "%s; could not look into %s", plural.Count(s.Hits, "use"), plural.Count(s.RawArrays, "raw array"))
	switch {
	case s.RawArrays == 0:
	case listsRaw:
		text.WriteString(" with the same number: --game may type them")
	default:
		text.WriteString(" with the same number: --game may type them, and --raw lists them")
	}
	return text.String() + "\n"
}

// SearchSummary says what a search could not look into and, if it found nothing, where else to look.
func SearchSummary(s find.Summary, q find.Query) (text string) {
	if s.RawArrays > 0 {
		text = fmt.Sprintf("could not look into %s: --game or --types may type them\n", plural.Count(s.RawArrays, "raw value"))
	}
	var searched, others []string
	for _, kind := range find.Kinds {
		if slices.Contains(q.In, kind) {
			searched = append(searched, string(kind))
		} else {
			others = append(others, string(kind))
		}
	}
	if s.Hits == 0 && len(others) > 0 && !q.Hex {
		text += fmt.Sprintf("no match in %s; --in %q looks further\n", strings.Join(searched, " or "), strings.Join(others, ","))
	}
	return text
}
