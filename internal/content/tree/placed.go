package tree

import (
	"example.com/kdump/internal/parse/schema"
)

// A placedRecord has fields that code has chosen and placed, where no spec can
// say what comes next. It describes itself as a generated value does.
type placedRecord struct {
	typ   schema.Type
	marks schema.Marks
}

func newRecord(id, doc, label string) *placedRecord {
	r := &placedRecord{typ: schema.Type{ID: id, Doc: doc, Label: label}}
	r.typ.Marks = func(any) *schema.Marks { return &r.marks }
	return r
}

func typeOf(value any) *schema.Type {
	if r, ok := value.(*placedRecord); ok {
		return &r.typ
	}
	return schema.Of(value)
}

// add appends a field. Its value is a leaf's, a parsed or placed record, or a *placedList.
func (r *placedRecord) add(field schema.Field, value any, span Range) {
	field.Value = func(any) any { return value }
	field.Reaches = true // nothing is known of where its parts lie
	r.typ.Fields = append(r.typ.Fields, field)
	r.marks.Fields = append(r.marks.Fields, schema.Mark{Range: span, Read: true})
}

// addPayload appends bulk bytes, unless there are none.
func (r *placedRecord) addPayload(id, doc string, span Range) {
	if span.Size() > 0 {
		r.add(schema.Field{ID: id, Doc: doc, Payload: true}, nil, span)
	}
}

// fail says that parsing stopped in the field that was added last, if there is one.
func (r *placedRecord) fail(err error) {
	if last := len(r.marks.Fields) - 1; last >= 0 {
		r.marks.Fields[last].Failed, r.marks.Errors = true, map[int]error{last: err}
	}
}

// adopt appends a field of a parsed value, if the value has it.
func (r *placedRecord) adopt(parsed any, id string) {
	t := schema.Of(parsed)
	i := t.Index(id)
	if mark := t.Marks(parsed).Fields[i]; mark.Read {
		r.add(t.Fields[i], t.Fields[i].Value(parsed), mark.Range)
	}
}

// A placedList has items that code has found the ends of, and parses on demand.
type placedList struct {
	start int64
	ends  []int64
	parse func(i int, span Range) any
}

func (l *placedList) Len() int    { return len(l.ends) }
func (l *placedList) FindDamage() {}
func (l *placedList) Err() error  { return nil }

func (l *placedList) Item(i int) (any, bool) { return l.parse(i, l.Range(i, i+1)), true }

func (l *placedList) Range(from, to int) Range {
	return Range{Start: l.startOf(from), End: l.startOf(to)}
}

func (l *placedList) startOf(i int) int64 {
	if i == 0 {
		return l.start
	}
	return l.ends[i-1]
}

func (l *placedList) end() int64 { return l.startOf(l.Len()) }
