package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/kdump/internal/base/safetext"
)

// ByteOrderMark makes a spreadsheet read CSV as UTF-8, and not in the system's code page.
const ByteOrderMark = "\uFEFF"

// CSVHeader is the first row of CSV.
const CSVHeader = "file,index,object,table,id,text\r\n"

// AppendCSV appends the row of a line of the given file.
func AppendCSV(out []byte, file string, l Line) []byte {
	out = appendCell(out, safetext.Valid(file))
	if l.Export != nil {
		out = append(appendCell(fmt.Appendf(out, ",%d,", l.Export.Index), l.Export.Object), ',')
	} else {
		out = append(out, ",,,"+l.table()...)
	}
	out = appendCell(fmt.Appendf(out, ",%d,", l.ID), string(utf16.Decode(l.Text)))
	return append(out, "\r\n"...)
}

// formulaSigns start a formula. East Asian spreadsheets accept the wide forms too.
const formulaSigns = "=+-@＝＋－＠"

// appendCell appends text so that a spreadsheet takes it for nothing else.
func appendCell(out []byte, text string) []byte {
	out = append(out, '"')
	// A spreadsheet may trim a cell before it looks at it.
	if first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace)); strings.ContainsRune(formulaSigns, first) {
		out = append(out, '\'')
	}
	for _, r := range text {
		switch {
		case r == '"':
			out = append(out, `""`...)
		case unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r':
			out = append(out, safetext.Line(string(r))...)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// AppendJSON appends a line of the given file as a line of JSON.
func AppendJSON(out []byte, file string, l Line) []byte {
	out = safetext.AppendQuoted(append(out, `{"file":`...), file)
	if l.Export != nil {
		out = safetext.AppendQuoted(fmt.Appendf(out, `,"index":%d,"object":`, l.Export.Index), l.Export.Object)
	} else {
		out = fmt.Appendf(out, `,"table":%q`, l.table())
	}
	return append(appendUTF16(fmt.Appendf(out, `,"id":%d,"text":`, l.ID), l.Text), "}\n"...)
}

// appendUTF16 appends a JSON string with exactly the given code units. Half a
// surrogate pair has no UTF-8, but it has an escape.
func appendUTF16(out []byte, text []uint16) []byte {
	out = append(out, '"')
	var quoted []byte
	for i := 0; i < len(text); i++ {
		r := rune(text[i])
		if i+1 < len(text) {
			if pair := utf16.DecodeRune(r, rune(text[i+1])); pair != unicode.ReplacementChar {
				r, i = pair, i+1
			}
		}
		switch {
		case r == '\n':
			out = append(out, `\n`...)
		case r >= ' ' && r <= '~' && r != '"' && r != '\\':
			out = append(out, byte(r))
		case utf16.IsSurrogate(r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			quoted = safetext.AppendQuoted(quoted[:0], string(r))
			out = append(out, quoted[1:len(quoted)-1]...)
		}
	}
	return append(out, '"')
}
