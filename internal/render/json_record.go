package render

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A JSONValue writes itself, as one value.
type JSONValue interface{ WriteJSON(*JSON) }

// Value writes a record: a struct with the tags of encoding/json, a slice, a
// map with string keys, a scalar or a JSONValue. A nil slice is an empty list.
func (j *JSON) Value(record any) { j.value(reflect.ValueOf(record)) }

func (j *JSON) value(v reflect.Value) {
	if !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
		j.Null()
		return
	}
	if v.Type().NumMethod() > 0 && v.Type().Implements(reflect.TypeFor[JSONValue]()) {
		v.Interface().(JSONValue).WriteJSON(j)
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		j.String(v.String())
	case kind == reflect.Bool:
		j.Bool(v.Bool())
	case v.CanInt():
		j.Int(v.Int())
	case v.CanUint():
		j.Uint(v.Uint())
	case v.CanFloat():
		j.Float(v.Float(), v.Type().Bits())
	case kind == reflect.Pointer || kind == reflect.Interface:
		j.value(v.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		j.BeginArray()
		for i := range v.Len() {
			j.value(v.Index(i))
		}
		j.EndArray()
	case kind == reflect.Map:
		j.mapping(v)
	case kind == reflect.Struct:
		j.record(v)
	default:
		panic("render: no JSON for " + v.Type().String())
	}
}

func (j *JSON) mapping(v reflect.Value) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	j.BeginObject()
	for _, key := range keys {
		j.Key(key.String()).value(v.MapIndex(key))
	}
	j.EndObject()
}

func (j *JSON) record(v reflect.Value) {
	j.BeginObject()
	for _, f := range fieldsOf(v.Type()) {
		value, err := v.FieldByIndexErr(f.index) // fails within an embedded pointer that is nil
		if err != nil || f.omitEmpty && (value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0) {
			continue
		}
		j.Key(f.key).value(value)
	}
	j.EndObject()
}

type recordField struct {
	key       string
	index     []int
	omitEmpty bool
}

var recordFields sync.Map // of each struct type

// fieldsOf returns the fields that have a json tag, those of embedded structs too.
func fieldsOf(record reflect.Type) []recordField {
	if known, ok := recordFields.Load(record); ok {
		return known.([]recordField)
	}
	var fields []recordField
	for _, f := range reflect.VisibleFields(record) {
		if key, option, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" {
			fields = append(fields, recordField{key, f.Index, option == "omitempty" || option == "omitzero"})
		}
	}
	recordFields.Store(record, fields)
	return fields
}
