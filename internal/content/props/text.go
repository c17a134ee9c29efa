package props

import (
	"bufio"
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/safetext"
)

// shownBytes is how much of a raw value is shown, unless all is asked for.
const shownBytes = 64

// textWriter leaves errors to its bufio.Writer, which keeps the first.
type textWriter struct {
	*bufio.Writer
	pkg *decompress.Package
	all bool
}

// WriteText writes an export of pkg for people to read. Long raw values are
// folded unless all is set.
func WriteText(out *bufio.Writer, pkg *decompress.Package, e *Export, all bool) error {
	w := textWriter{out, pkg, all}
	fmt.Fprintf(w, "%d %s (%s)", e.Index, safetext.Line(e.Object), safetext.Line(e.Class))
	w.properties(e.Properties, "\n  ")
	if e.End < 0 {
		w.WriteString("\n  (the rest cannot be read)")
	} else if e.End < e.Size {
		fmt.Fprintf(w, "\n  (followed by %s of binary data)", counted(e.Size-e.End, "byte"))
	}
	return w.WriteByte('\n')
}

// properties writes a line for each. newLine is a line break and the indent.
func (w textWriter) properties(properties []Property, newLine string) {
	for i := range properties {
		p := &properties[i]
		w.WriteString(newLine)
		w.WriteString(safetext.Line(p.Name.String()))
		if p.ArrayIndex != 0 {
			fmt.Fprintf(w, "[%d]", p.ArrayIndex)
		}
		w.WriteString(": " + typeText(p.Type, p.Of))
		if a, ok := p.Value.(*Array); ok {
			w.array(a, newLine+"  ")
		} else {
			w.assigned(" =", p.Value, newLine)
		}
	}
}

// typeText gives "Int" for an IntProperty, and a struct or an enum by its own name.
func typeText(propertyType string, of Name) string {
	if of.Text != "" {
		return safetext.Line(of.String())
	}
	return safetext.Line(strings.TrimSuffix(propertyType, "Property"))
}

// assigned writes a value after sign, or a struct that needs lines of its own below.
func (w textWriter) assigned(sign string, value any, newLine string) {
	if fields, ok := value.(Struct); ok && !fitsOneLine(fields) {
		w.properties(fields, newLine+"  ")
		return
	}
	w.WriteString(sign + " ")
	w.value(value)
}

// fitsOneLine tells vectors, colours and their like.
func fitsOneLine(fields Struct) bool {
	return len(fields) <= 4 && !slices.ContainsFunc(fields, func(p Property) bool {
		_, isInt := p.Value.(int64)
		_, isFloat := p.Value.(float32)
		return !isInt && !isFloat || p.ArrayIndex != 0 || p.Type == "StringRefProperty"
	})
}

func (w textWriter) value(value any) {
	switch v := value.(type) {
	case float32:
		w.WriteString(formatFloat(v))
	case string:
		w.WriteString(strconv.Quote(v))
	case Name:
		w.WriteString(safetext.Line(v.String()))
	case Ref:
		if path, ok := w.pkg.Path(int32(v)); ok {
			fmt.Fprintf(w, "%s (%d)", safetext.Line(path), v)
		} else if v == 0 {
			w.WriteString("None")
		} else {
			fmt.Fprintf(w, "no such object (%d)", v)
		}
	case Delegate:
		w.value(v.Function)
		w.WriteString(" of ")
		w.value(v.Object)
	case Struct:
		w.WriteByte('{')
		for i, p := range v {
			if i > 0 {
				w.WriteString(", ")
			}
			w.WriteString(safetext.Line(p.Name.String()) + "=")
			w.value(p.Value)
		}
		w.WriteByte('}')
	case Raw:
		w.WriteString(counted(len(v), "raw byte"))
		w.raw(v, 0)
	default:
		fmt.Fprint(w, v)
	}
}

func (w textWriter) array(a *Array, newLine string) {
	switch size := a.ElementSize(); {
	case a.ElementType != "":
		fmt.Fprintf(w, " of %d %s", a.Count, typeText(a.ElementType, a.Of))
	case a.Elements != nil:
		w.WriteString(", empty")
	case size > 0:
		fmt.Fprintf(w, " of %d x %s, type unknown", a.Count, counted(size, "byte"))
	default:
		fmt.Fprintf(w, " of %d in %s, type unknown", a.Count, counted(len(a.Raw), "byte"))
	}
	for i, element := range a.Elements {
		fmt.Fprintf(w, "%s[%d]", newLine, i)
		w.assigned("", element, newLine)
	}
	w.raw(a.Raw, a.ElementSize())
}

// raw writes bytes in groups of size, which may be 0.
func (w textWriter) raw(data Raw, size int) {
	if len(data) == 0 {
		return
	}
	areWords := size == wordSize
	if areWords {
		w.WriteString(", as int32")
	} else if size <= 1 {
		size = len(data)
	}
	w.WriteByte(':')
	shown := data
	if !w.all && len(data) > shownBytes {
		shown = data[:cmp.Or(shownBytes/size*size, shownBytes)]
	}
	for group := range slices.Chunk(shown, size) {
		w.WriteByte(' ')
		if areWords {
			fmt.Fprint(w, word(group, 0))
		} else {
			hex.NewEncoder(w).Write(group)
		}
	}
	if len(shown) < len(data) {
		fmt.Fprintf(w, " ... (%s more; --all shows them)", counted(len(data)-len(shown), "byte"))
	}
}

func counted[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
