package props

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/safetext"
)

// jsonWriter leaves errors to its bufio.Writer, which keeps the first.
type jsonWriter struct {
	*bufio.Writer
	pkg *decompress.Package
}

// WriteJSON writes an export of pkg as one line. problem is the text of its Err.
func WriteJSON(out *bufio.Writer, pkg *decompress.Package, e *Export, problem string) error {
	w := jsonWriter{out, pkg}
	w.number(`{"index":`, int64(e.Index))
	w.text(`,"object":`, e.Object)
	w.text(`,"class":`, e.Class)
	w.WriteString(`,"properties":`)
	w.properties(e.Properties)
	if e.End >= 0 {
		w.number(`,"trailing_bytes":`, e.Size-e.End)
	}
	if problem != "" {
		w.text(`,"error":`, problem)
	}
	_, err := w.WriteString("}\n")
	return err
}

func (w jsonWriter) number(before string, n int64) {
	w.WriteString(before)
	w.Write(strconv.AppendInt(w.AvailableBuffer(), n, 10))
}

func (w jsonWriter) text(before, s string) {
	w.WriteString(before)
	w.Write(safetext.AppendQuoted(w.AvailableBuffer(), s))
}

func (w jsonWriter) list(count int, item func(i int)) {
	w.WriteByte('[')
	for i := range count {
		if i > 0 {
			w.WriteByte(',')
		}
		item(i)
	}
	w.WriteByte(']')
}

func (w jsonWriter) properties(properties []Property) {
	w.list(len(properties), func(i int) {
		p := &properties[i]
		w.text(`{"name":`, p.Name.String())
		w.text(`,"type":`, p.Type)
		w.number(`,"array_index":`, int64(p.ArrayIndex))
		if p.Type == "StructProperty" {
			w.text(`,"struct":`, p.Of.String())
		} else if p.Of.Text != "" {
			w.text(`,"enum":`, p.Of.String())
		}
		switch v := p.Value.(type) {
		case Ref:
			w.ref(`,"value":`, v)
		case Raw:
			w.raw(v)
		case *Array:
			w.array(v)
		default:
			w.WriteString(`,"value":`)
			w.value(v)
		}
		w.WriteByte('}')
	})
}

func (w jsonWriter) value(value any) {
	switch v := value.(type) {
	case bool:
		w.WriteString(strconv.FormatBool(v))
	case int64:
		w.number("", v)
	case float32:
		if f := float64(v); math.IsNaN(f) || math.IsInf(f, 0) {
			w.text("", formatFloat(v))
		} else {
			w.WriteString(formatFloat(v))
		}
	case string:
		w.text("", v)
	case Name:
		w.text("", v.String())
	case Ref:
		w.ref(`{"value":`, v)
		w.WriteByte('}')
	case Delegate:
		w.ref(`{"object":`, v.Object)
		w.text(`,"function":`, v.Function.String())
		w.WriteByte('}')
	case Struct:
		w.properties(v)
	}
}

func (w jsonWriter) ref(before string, ref Ref) {
	w.number(before, int64(ref))
	if path, ok := w.pkg.Path(int32(ref)); ok {
		w.text(`,"target":`, path)
	} else {
		w.WriteString(`,"target":null`)
	}
}

func (w jsonWriter) raw(data Raw) {
	w.WriteString(`,"value":null,"raw":"`)
	hex.NewEncoder(w).Write(data)
	w.WriteByte('"')
}

func (w jsonWriter) array(a *Array) {
	w.number(`,"count":`, int64(a.Count))
	if a.ElementType != "" {
		w.text(`,"element_type":`, a.ElementType)
	}
	if a.Of.Text != "" {
		w.text(`,"struct":`, a.Of.String())
	}
	if a.Elements != nil {
		w.WriteString(`,"value":`)
		w.list(a.Count, func(i int) { w.value(a.Elements[i]) })
		return
	}
	size := a.ElementSize()
	if size > 0 {
		w.number(`,"element_size":`, int64(size))
	}
	if w.raw(a.Raw); size == wordSize {
		w.WriteString(`,"as_int32":`)
		w.list(a.Count, func(i int) { w.number("", word(a.Raw, i)) })
	}
}

// Raw elements of wordSize are also shown as numbers: most are references or
// ids, and nobody wants to reverse their bytes by hand.
const wordSize = 4

func word(data Raw, i int) int64 { return int64(int32(binary.LittleEndian.Uint32(data[i*wordSize:]))) }

// formatFloat gives the fewest digits that read back as the same 32 bits.
func formatFloat(v float32) string {
	f, form := float64(v), byte('f')
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size >= 1e9 || size < 1e-5 && size != 0:
		form = 'e'
	}
	return strconv.FormatFloat(f, form, -1, 32)
}
