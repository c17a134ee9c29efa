package stream

import "example.com/kdump/internal/parse/schema"

// A Ref is one value of a field that is marked -kdump-ref.
type Ref struct {
	Field *schema.Field
	schema.Range
	Value int64
	// RecordEnd is where the record that holds it ends, if the field is marked {file: end}.
	RecordEnd int64
}

// Refer notes the value of the reference that was just read, if the stream lists them.
func (f *Frame) Refer(value int64) {
	if f.r.Refs != nil {
		f.listRef(value)
	}
}

func (f *Frame) listRef(value int64) {
	*f.r.Refs = append(*f.r.Refs, Ref{Field: &f.typ.Fields[f.field], Range: f.span(), Value: value})
}

// NumRefs returns how many references have been listed so far.
func (f *Frame) NumRefs() int {
	if f.r.Refs == nil {
		return 0
	}
	return len(*f.r.Refs)
}

// EndRecord gives its end to a record's references. first is the NumRefs of its start.
func (f *Frame) EndRecord(first int) {
	for i := first; i < f.NumRefs(); i++ {
		if ref := &(*f.r.Refs)[i]; ref.Field.Ref.File == "end" && ref.RecordEnd == 0 {
			ref.RecordEnd = f.r.origin + f.r.pos
		}
	}
}
