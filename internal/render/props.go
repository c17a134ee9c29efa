package render

import (
	"bufio"
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/props"
)

// Props says how to print the properties of exports.
type Props struct {
	// File, unless it is empty, names the package with each export.
	File string
	// All shows long raw values in full.
	All bool
	// Line, unless it is nil, finds the text of a string id.
	Line func(id int32) (text string, ok bool)
}

func (o Props) line(valueType string, value any) (text string, ok bool) {
	id, isNumber := value.(int64)
	if !isNumber || valueType != "StringRefProperty" || o.Line == nil {
		return "", false
	}
	return o.Line(int32(id))
}

// shownRawBytes is how much of a raw value is shown, unless all is asked for.
const shownRawBytes = 64

// propsText leaves errors to its bufio.Writer, which keeps the first.
type propsText struct {
	*bufio.Writer
	Props
	objects *props.Objects
	needs   []string // the class packages that would type what is raw
}

// WriteText writes an export for people to read.
func (o Props) WriteText(out *bufio.Writer, e *props.Export) error {
	w := &propsText{Writer: out, Props: o, objects: e.Objects}
	if o.File != "" {
		w.WriteString(safetext.Line(o.File) + ": ")
	}
	fmt.Fprintf(w, "%d %s (%s)", e.Index, safetext.Line(e.Object), safetext.Line(e.Class))
	w.properties(e.Properties, "\n  ")
	if size := int64(len(e.Data)); e.End < 0 {
		w.WriteString("\n  (the rest cannot be read)")
	} else if e.End < size {
		fmt.Fprintf(w, "\n  (followed by %s of binary data)", plural.Count(size-e.End, "byte"))
	}
	if len(w.needs) > 0 {
		fmt.Fprintf(w, "\n  (to type what is raw, give --game the folder that has %s)", safetext.Line(plural.Some(w.needs)))
	}
	return w.WriteByte('\n')
}

// properties writes a line for each. newLine is a line break and the indent.
func (w *propsText) properties(properties []props.Property, newLine string) {
	for i := range properties {
		p := &properties[i]
		w.WriteString(newLine)
		w.WriteString(p.Label() + ": " + propertyType(p.Type, p.Of))
		if a, ok := p.Value.(*props.Array); ok {
			w.array(a, newLine+"  ")
		} else {
			w.assigned(" =", p.Type, p.Value, newLine)
		}
		if p.Needs != "" && !slices.Contains(w.needs, p.Needs) {
			w.needs = append(w.needs, p.Needs)
		}
	}
}

func propertyType(valueType string, of props.Name) string {
	return safetext.Line(props.Property{Type: valueType, Of: of}.TypeName())
}

// assigned writes a value after sign, or a struct that needs lines of its own below.
func (w *propsText) assigned(sign, valueType string, value any, newLine string) {
	if fields, ok := value.(props.Struct); ok && !fields.FitsOneLine() {
		w.properties(fields, newLine+"  ")
		return
	}
	w.WriteString(sign + " ")
	if raw, ok := value.(props.Raw); ok {
		w.WriteString(plural.Count(len(raw), "raw byte"))
		w.raw(raw, 0)
		return
	}
	w.WriteString(w.objects.Show(value))
	if text, ok := w.line(valueType, value); ok {
		w.WriteString(" " + strconv.Quote(text))
	}
}

func (w *propsText) array(a *props.Array, newLine string) {
	switch size := a.ElementSize(); {
	case a.ElementType != "":
		fmt.Fprintf(w, " of %d %s", a.Count, propertyType(a.ElementType, a.Of))
	case a.Elements != nil:
		w.WriteString(", empty")
	case size > 0:
		fmt.Fprintf(w, " of %d x %s, type unknown", a.Count, plural.Count(size, "byte"))
	default:
		fmt.Fprintf(w, " of %d in %s, type unknown", a.Count, plural.Count(len(a.Raw), "byte"))
	}
	for i, element := range a.Elements {
		fmt.Fprintf(w, "%s[%d]", newLine, i)
		w.assigned("", a.ElementType, element, newLine)
	}
	if a.Elements == nil {
		w.raw(a.Raw, a.ElementSize())
	}
}

// raw writes bytes in groups of size, which may be 0.
func (w *propsText) raw(data props.Raw, size int) {
	if len(data) == 0 {
		return
	}
	areWords := size == props.WordSize
	if areWords {
		w.WriteString(", as int32")
	} else if size <= 1 {
		size = len(data)
	}
	w.WriteByte(':')
	shown := data
	if !w.All && len(data) > shownRawBytes {
		shown = data[:cmp.Or(shownRawBytes/size*size, shownRawBytes)]
	}
	for group := range slices.Chunk(shown, size) {
		w.WriteByte(' ')
		if areWords {
			fmt.Fprint(w, group.Word(0))
		} else {
			hex.NewEncoder(w).Write(group)
		}
	}
	if len(shown) < len(data) {
		fmt.Fprintf(w, " ... (%s more; --all shows them)", plural.Count(len(data)-len(shown), "byte"))
	}
}
