package parsed

import (
	"iter"
	"reflect"

	"example.com/kdump/internal/parse/schema"
)

// A Value is a record, a list or a leaf, with its bytes. The zero Value is one that is absent.
type Value struct {
	Field *schema.Field // nil at the top; an item shares its list's
	Type  *schema.Type  // of a record
	// Any is a generated struct, a slice of items, or a leaf's number, bool, string or bytes.
	Any          any
	schema.Range     // empty if it is computed
	Index        int // of an item, else -1

	// Bit is how many bits of its first byte come before a bit field.
	Bit         uint8
	IsBigEndian bool

	items []schema.Range
}

// Exists is false for a field whose condition was, or that parsing did not get to.
func (v Value) Exists() bool { return v.Any != nil }

func (v Value) IsRecord() bool { return v.Type != nil }
func (v Value) IsList() bool   { return v.Field != nil && v.Field.List != nil && v.Index < 0 }

// Fields yields those that a record has, in the order of the spec.
func (v Value) Fields() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 0; v.Type != nil && i < len(v.Type.Fields); i++ {
			if field := v.FieldAt(i); field.Exists() && !yield(field) {
				return
			}
		}
	}
}

// Get returns a record's field.
func (v Value) Get(id string) Value {
	if v.Type == nil || v.Type.Index(id) < 0 {
		return Value{}
	}
	return v.FieldAt(v.Type.Index(id))
}

// FieldAt is Get by the place in Type.Fields.
func (v Value) FieldAt(i int) Value {
	field := &v.Type.Fields[i]
	if field.Computed && field.Fetch(v.Any) != nil {
		return Value{}
	}
	var mark schema.Mark
	marks := v.Type.Marks(v.Any)
	if marks != nil {
		mark = marks.Fields[i]
	}
	if !mark.Read && (!field.Computed || field.Conditional) {
		return Value{}
	}
	child := Value{Field: field, Index: -1, Bit: mark.Bit, IsBigEndian: field.Coding.Order == schema.BigEndian}
	if !field.Computed {
		child.Range = mark.Range
	}
	if field.Coding.Order == schema.OwnersOrder {
		child.IsBigEndian = v.Type.IsBigEndian(v.Any)
	}
	if field.List != nil {
		child.items = marks.Items[i]
	}
	return child.holding(field.Value(v.Any))
}

// Len returns the number of a list's items.
func (v Value) Len() int { return len(v.items) }

// Item returns an item below Len.
func (v Value) Item(i int) Value {
	item := Value{Field: v.Field, Range: v.items[i], Index: i, IsBigEndian: v.IsBigEndian}
	item.Bit = uint8((int(v.Bit) + i%8*v.Field.Coding.Bits) % 8)
	return item.holding(reflect.ValueOf(v.Any).Index(i).Interface())
}

func (v Value) holding(value any) Value {
	if pointer := reflect.ValueOf(value); pointer.Kind() == reflect.Pointer {
		if pointer.IsNil() {
			return Value{}
		}
		v.Type = schema.Of(value)
	}
	v.Any = value
	return v
}

// Int returns the value of an integer or an enum, and 0 for any other.
func (v Value) Int() int64 {
	switch number := reflect.ValueOf(v.Any); {
	case number.CanInt():
		return number.Int()
	case number.CanUint():
		return int64(number.Uint())
	}
	return 0
}

// Walk visits v and all below it that has bytes, outer values first. Where visit returns false, it goes no deeper.
func (v Value) Walk(visit func(Value) bool) {
	if !visit(v) {
		return
	}
	for i := range v.Len() {
		v.Item(i).Walk(visit)
	}
	for i := 0; v.Type != nil && i < len(v.Type.Fields); i++ {
		if !v.Type.Fields[i].Computed {
			if field := v.FieldAt(i); field.Exists() {
				field.Walk(visit)
			}
		}
	}
}
