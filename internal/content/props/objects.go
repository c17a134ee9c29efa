package props

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/decimal"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/write/draft"
)

// Objects is the draft's table of objects, for the types of this package.
type Objects struct{ *draft.Objects }

// Has reports whether ref is an import or an export.
func (o *Objects) Has(ref Ref) bool { return o.Objects.Has(int32(ref)) }

// Path is [decompress.Package.Path].
func (o *Objects) Path(ref Ref) (path string, ok bool) { return o.Objects.Path(int32(ref)) }

func (o *Objects) hasName(index int32) bool { return index >= 0 && int(index) < o.NumNames() }

// nameAt is empty for an index that is out of range.
func (o *Objects) nameAt(index int32) string {
	text, _ := o.Name(uint32(index), 0)
	return text
}

// Text spells a value as an edit takes it, also in another package. An object has its
// number only if it shares its path with another.
func (o *Objects) Text(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case Name:
		return v.String()
	case Ref:
		if path, ok := o.Path(v); ok && !o.SharesPath(int32(v)) {
			return path
		}
	case Delegate:
		return v.Function.String() + " of " + o.Text(v.Object)
	}
	return o.Show(value)
}

// Show spells a value on one line that is safe for a terminal, as props shows
// it and --set takes it.
func (o *Objects) Show(value any) string { return o.spell(value, true) }

func (o *Objects) spell(value any, withNumbers bool) string {
	switch v := value.(type) {
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case float32:
		return decimal.Float(float64(v), 32)
	case string:
		return strconv.Quote(v)
	case Name:
		return safetext.Line(v.String())
	case Ref:
		path, ok := o.Path(v)
		switch {
		case v == 0:
			return "None"
		case !ok:
			return fmt.Sprintf("no such object (%d)", v)
		case withNumbers:
			return safetext.Line(path) + " (" + strconv.Itoa(int(v)) + ")"
		}
		return safetext.Line(path)
	case Delegate:
		return o.spell(v.Function, withNumbers) + " of " + o.spell(v.Object, withNumbers)
	case Struct:
		return "{" + joined(len(v), ", ", func(i int) string { return v[i].Label() + "=" + o.spell(v[i].Value, withNumbers) }) + "}"
	case *Array:
		switch {
		case v.Elements != nil:
			return "[" + joined(v.Count, ", ", func(i int) string { return o.spell(v.Elements[i], withNumbers) }) + "]"
		case v.ElementSize() == WordSize:
			return joined(v.Count, " ", func(i int) string { return o.spell(v.Raw.Word(i), false) })
		}
		return o.spell(v.Raw, false)
	case Raw:
		return fmt.Sprintf("%x", []byte(v))
	}
	return ""
}

func joined(count int, separator string, part func(i int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, separator)
}

// Label returns the property's name, with its index in an array of fixed size, safe for a terminal.
func (p *Property) Label() string {
	name := safetext.Line(p.Name.String())
	if p.ArrayIndex != 0 {
		return fmt.Sprintf("%s[%d]", name, p.ArrayIndex)
	}
	return name
}
