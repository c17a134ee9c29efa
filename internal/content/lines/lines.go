// Package lines is the kind of plain text, such as scripts and ini files. Its
// document is a list of lines, so that mods may change different ones.
package lines

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
)

// Kind shows a text as lines[0], lines[1] and so on. No text counts as damaged.
var Kind = &doc.Kind{Name: "lines", Region: doc.Data, Holds: holds, Open: open, IsPlain: true, Skim: func([]byte, int64) error { return nil }}

const listStep doc.Step = "lines"

var extensions = strings.Fields(".lua .ini .hmm .m3cd .txt .cfg .xml .json .hlsl .glsl .fx .vert .frag")

// marks are the byte order marks, with the encodings that they stand for.
var marks = map[string]encoding.Encoding{
	"\xEF\xBB\xBF": encoding.Nop,
	"\xFF\xFE":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xFE\xFF":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

func markOf(data []byte) (string, encoding.Encoding) {
	for mark, encoding := range marks {
		if bytes.HasPrefix(data, []byte(mark)) {
			return mark, encoding
		}
	}
	return "", encoding.Nop
}

// holds passes over what only has the name of a text, such as compiled Lua.
func holds(p doc.Part) bool {
	if p.IsExport() || p.Member == nil && !p.IsLoose() || !slices.ContainsFunc(extensions, p.HasExtension) {
		return false
	}
	head := p.Head(512)
	mark, _ := markOf(head)
	return mark != "" || !slices.ContainsFunc(head, func(b byte) bool { return b < '\t' || b > '\r' && b < ' ' && b != 0x1A })
}

// A line is one of a text, and its node.
type line struct {
	// stored lacks end, which is empty for a line that is yet to get one.
	stored, end string
	index       int
}

func (l line) Step() doc.Step            { return doc.Index(l.index) }
func (l line) Shape() doc.Shape          { return doc.Leaf }
func (l line) Type() string              { return "line" }
func (l line) About() doc.About          { return doc.About{IsText: true} }
func (l line) Parts() iter.Seq[doc.Node] { return func(func(doc.Node) bool) {} }

// Text shows a line that is not UTF-8 as Latin-1, which gives any bytes back.
func (l line) Text() string {
	if utf8.ValidString(l.stored) {
		return l.stored
	}
	text, _ := charmap.ISO8859_1.NewDecoder().String(l.stored) // it takes every byte
	return text
}

type document struct {
	part     doc.Part
	lines    []line
	mark     string
	encoding encoding.Encoding
	// end is what new lines get. isOpen is set if the last line has none.
	end    string
	isOpen bool
	isUTF8 bool
}

func open(ctx context.Context, p doc.Part) (doc.Doc, error) {
	data, err := p.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	d := &document{part: p, end: "\n"}
	d.mark, d.encoding = markOf(data)
	if data, err = d.encoding.NewDecoder().Bytes(data[len(d.mark):]); err != nil {
		return nil, fault.Corrupt("is not the UTF-16 that it starts as: %w", err)
	}
	if !bytes.Contains(data, []byte("\n")) && bytes.Contains(data, []byte("\r")) {
		d.end = "\r" // as old Macs have it
	}
	count := bytes.Count(data, []byte(d.end))
	if limit := p.File.Limits().WithDefaults().Count; int64(count) > limit {
		return nil, fault.OverLimit("count", limit, "has %d lines", count)
	}
	d.lines, d.isUTF8 = make([]line, 0, count+1), utf8.Valid(data)
	for whole := range strings.SplitAfterSeq(string(data), d.end) {
		if whole == "" {
			break
		}
		stored, isEnded := strings.CutSuffix(whole, d.end)
		if isEnded {
			stored = strings.TrimSuffix(stored, "\r")
		}
		d.lines, d.isOpen = append(d.lines, line{stored, whole[len(stored):], len(d.lines)}), !isEnded
	}
	if count > 0 {
		d.end = d.lines[0].end
	}
	return d, nil
}

func (d *document) Root() doc.Node {
	lines := d.lines
	return doc.NewBranch("", doc.Record, "text", doc.NewLazy(listStep, doc.Sequence, "line[]", len(lines), func(i int) doc.Node { return lines[i] }))
}

// SameRest lets two texts differ in their encodings and their ends of lines, which editors change unasked.
func (d *document) SameRest(doc.Doc) bool { return true }
