package schema

// Range is the bytes [Start, End) of a layer.
type Range struct{ Start, End int64 }

// Size returns the number of bytes.
func (r Range) Size() int64 { return r.End - r.Start }

// Overlaps reports whether the ranges have a byte in common.
func (r Range) Overlaps(other Range) bool { return max(r.Start, other.Start) < min(r.End, other.End) }

// Mark is what happened to one field of one value.
type Mark struct {
	Range
	Read   bool  // false if the field's condition was, or parsing stopped before it
	Failed bool  // parsing stopped in this field
	Bit    uint8 // how many bits of its first byte come before a bit field
}

// RangeOf returns where a field lies, of a value that was read with marks.
func RangeOf(value any, id string) Range {
	t := Of(value)
	return t.Marks(value).Fields[t.Index(id)].Range
}

// Marks records where the fields of one value lie.
type Marks struct {
	Fields []Mark          // in the order of Type.Fields
	Items  map[int][]Range // the elements of each repeated field, unless the stream is lazy
	Lazy   []any           // if it is, their *stream.Items, in the order of Fields
	Errors map[int]error   // why each failed field did
}
