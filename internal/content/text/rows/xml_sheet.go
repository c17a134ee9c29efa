package rows

import (
	"encoding/xml"
	"math"
	"strings"
	"unicode/utf16"

	"example.com/kdump/internal/base/records"
	"example.com/kdump/internal/content/text/cnvrs"
)

// sheets reads PuyoTextEditor's document. The tool drops much of the fonts and
// layouts, so those are left to the member.
func (r xmlReader) sheets() error {
	return r.children(func(sheet xml.StartElement) error {
		switch {
		case is(sheet, "fonts"), is(sheet, "layouts"):
			return r.decoder.Skip()
		case !is(sheet, "sheet"):
			return r.unexpected(sheet, "<sheet>")
		}
		return r.children(func(e xml.StartElement) error {
			row := Row{Line: r.line(), Key: attribute(e, "name"), Font: attribute(e, "font"), Layout: attribute(e, "layout")}
			row.Language = attribute(sheet, "name")
			if err := r.sheetEntry(e, &row); err != nil {
				return err
			}
			return r.add(row)
		})
	})
}

func (r xmlReader) sheetEntry(e xml.StartElement, row *Row) error {
	readText := func() error {
		var units []uint16
		err := r.appendUnits(&units, 0)
		row.Text, row.TextMissing = Dedent(cnvrs.Spell(units)), false
		return err
	}
	switch {
	case is(e, "text"):
		return readText()
	case !is(e, "textEntry"): // a fork of the tool wraps each text in this
		return r.unexpected(e, "<text>")
	}
	row.TextMissing = true
	return r.children(func(child xml.StartElement) error {
		switch {
		case is(child, "text"):
			return readText()
		case !is(child, "parameters"):
			return r.decoder.Skip()
		}
		return r.children(func(p xml.StartElement) error {
			if !is(p, "parameter") {
				return r.unexpected(p, "<parameter>")
			}
			row.Parameters = append(row.Parameters, cnvrs.Parameter{Name: attribute(p, "key"), Value: attribute(p, "value")})
			return r.decoder.Skip()
		})
	})
}

const maxColorDepth = 100

// appendUnits reads a text with its control sequences, up to the end of the open element.
func (r xmlReader) appendUnits(units *[]uint16, depth int) error {
	return r.content(func(text string) error {
		*units = append(*units, utf16.Encode([]rune(text))...)
		return nil
	}, func(e xml.StartElement) error {
		kind := strings.ToLower(e.Name.Local)
		if kind != "color" && kind != "var" && kind != "image" {
			return r.unexpected(e, "<color>, <var> or <image>")
		}
		if depth == maxColorDepth {
			return records.Errorf(r.line(), "has colours nested %d deep", depth)
		}
		sequence, err := cnvrs.Named(kind, attribute(e, "value"), attribute(e, "name"))
		if err != nil {
			return records.Errorf(r.line(), "<%s> %v", kind, err)
		}
		*units = append(*units, sequence...)
		if kind != "color" {
			return r.children(func(child xml.StartElement) error { return r.unexpected(child, "</"+kind+">") })
		}
		err = r.appendUnits(units, depth+1)
		*units = append(*units, cnvrs.EndOfColor)
		return err
	})
}

// Dedent takes off the lines and the indent that PuyoTextEditor puts around a text.
func Dedent(text string) string {
	const blanks = " \t"
	lines := strings.Split(text, "\n")
	if len(lines) == 1 || strings.Trim(lines[0], blanks) != "" {
		return text
	}
	lines = lines[1:]
	if last := len(lines) - 1; strings.Trim(lines[last], blanks) == "" {
		lines = lines[:last]
	}
	indent := math.MaxInt
	for _, line := range lines {
		indent = min(indent, len(line)-len(strings.TrimLeft(line, blanks)))
	}
	for i := range lines {
		lines[i] = lines[i][indent:]
	}
	return strings.Join(lines, "\n")
}
