package render

import (
	"bufio"
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/text"
)

// Values prints documents. Its methods leave errors to the writer, which keeps the first.
type Values struct {
	// NamesFiles names the file with each document or row of text.
	NamesFiles bool
	// FileName, if set, stands for the file's path in rows of CSV.
	FileName string
	// All shows long values in full.
	All        bool
	ToTerminal bool
}

// RowsHead is the first row of a CSV of values.
func (v Values) RowsHead() string { return csvHead("file,member,path,type,value", v.ToTerminal) }

// Rows writes a line for each value, as --set takes it.
func (v Values) Rows(out *bufio.Writer, d *doc.Document) error {
	start := ""
	if v.NamesFiles {
		start = safetext.Line(d.Part.File.Path()) + ":"
	}
	if d.Part.Member != nil {
		start += safetext.Line(d.Part.Name()) + ":"
	}
	for c := range doc.Walk("", d) {
		row := append(append(append(out.AvailableBuffer(), start...), c.PathBytes()...), '=')
		if _, err := out.Write(append(append(row, doc.Quote(c.Text())...), '\n')); err != nil {
			return err
		}
	}
	return nil
}

// RowsCSV writes a row for each value.
func (v Values) RowsCSV(out *bufio.Writer, d *doc.Document) error {
	start := appendCell(appendCell(nil, cmp.Or(v.FileName, d.Part.File.Path()), ","), d.Part.Name(), ",")
	for c := range doc.Walk("", d) {
		row := appendCell(append(out.AvailableBuffer(), start...), string(c.Path()), ",")
		row = appendCell(appendCell(row, c.Type(), ","), wtf8.Valid(c.Text()), "\r\n")
		if v.ToTerminal {
			row = []byte(safetext.Lines(string(row)))
		}
		if _, err := out.Write(row); err != nil {
			return err
		}
	}
	return nil
}

// RowsJSON writes a line of JSON for each value.
func (Values) RowsJSON(out *bufio.Writer, d *doc.Document) error {
	j := NewJSON(out)
	for c := range doc.Walk("", d) {
		j.BeginObject()
		j.Key("file").String(d.Part.File.Path())
		j.Key("member").String(d.Part.Name())
		j.Key("path").String(string(c.Path()))
		j.Key("type").String(c.Type())
		j.Key("value").String(c.Text())
		j.EndObject()
		if err := j.EndLine(); err != nil {
			return err
		}
	}
	return nil
}

func (v Values) props(d *doc.Document) (Props, *props.Export) {
	printer := Props{All: v.All}
	printer.Line = text.Lines(context.Background(), d.Part.File)
	if v.NamesFiles {
		printer.File = d.Part.File.Path()
	}
	for _, s := range d.Sections {
		if properties, ok := s.Doc.(*props.Document); ok {
			return printer, properties.Export()
		}
	}
	return printer, &props.Export{Member: d.Part.Member, Bounds: props.Bounds{End: -1}}
}

// JSON writes an export as one line with its properties, and any other document as rows.
func (v Values) JSON(out *bufio.Writer, d *doc.Document, damage error) error {
	if !d.Part.IsExport() {
		return v.RowsJSON(out, d)
	}
	problem := ""
	if damage != nil {
		problem = ErrorText(fault.InFile(damage, d.Part.File.Path()))
	}
	printer, export := v.props(d)
	return printer.WriteJSON(out, export, problem)
}

// Text writes a document for people to read, with an indent for each step.
func (v Values) Text(out *bufio.Writer, d *doc.Document) error {
	sections := d.Sections
	if d.Part.IsExport() {
		printer, export := v.props(d)
		printer.WriteText(out, export)
		// The last line has told of binary data that is only bytes.
		sections = slices.DeleteFunc(slices.Clone(sections), func(s doc.Section) bool { return s.Kind.Region == doc.Properties || isOnlyBytes(s.Root()) })
	} else if len(sections) > 0 {
		name := d.Part.Name()
		if d.Part.Member == nil {
			name = d.Part.File.Path()
		} else if v.NamesFiles {
			name = d.Part.File.Path() + ": " + name
		}
		out.WriteString(safetext.Line(name+" ("+d.Type()+")") + "\n")
	}
	for _, s := range sections {
		v.parts(out, s.Root(), "  ")
	}
	_, err := out.Write(nil)
	return err
}

func isOnlyBytes(root doc.Node) bool {
	for part := range root.Parts() {
		if _, isBlob := part.(doc.Blob); !isBlob {
			return false
		}
	}
	return true
}

func (v Values) parts(out *bufio.Writer, n doc.Node, indent string) {
	for part := range n.Parts() {
		out.WriteString(indent + string(part.Step()))
		if part.Type() != "" {
			out.WriteString(": " + safetext.Line(part.Type()))
		}
		short, fits := oneLine(part)
		switch {
		case part.Shape() == doc.Leaf:
			out.WriteString(" = " + doc.Show(part) + "\n")
		case fits:
			out.WriteString(" = " + short + "\n")
		default:
			out.WriteString(strings.TrimRight(" "+safetext.Line(part.Text()), " ") + "\n")
			v.parts(out, part, indent+"  ")
		}
	}
}

// oneLine spells a vector, a colour or the like: a record of up to four short values.
func oneLine(n doc.Node) (_ string, fits bool) {
	const mostFields, longestName, longestValue = 4, 5, 16
	if n.Shape() != doc.Record {
		return "", false
	}
	var fields []string
	for part := range n.Parts() {
		if len(fields) == mostFields || part.Shape() != doc.Leaf || len(part.Step()) > longestName || len(part.Text()) > longestValue {
			return "", false
		}
		fields = append(fields, string(part.Step())+"="+doc.Show(part))
	}
	return "{" + strings.Join(fields, ", ") + "}", len(fields) > 0
}
