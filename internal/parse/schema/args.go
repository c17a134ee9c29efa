package schema

import (
	"fmt"
	"reflect"
)

// Args are the values of a spec's params, by id. Those that it does not have are ignored.
type Args map[string]any

// Arg returns the value of a param, and converts an integer of another type. It sets *err if there is none.
func Arg[T any](args Args, id string, err *error) (value T) {
	if value, ok := args[id].(T); ok {
		return value
	}
	isInteger := func(v reflect.Value) bool { return v.CanInt() || v.CanUint() }
	if given, wanted := reflect.ValueOf(args[id]), reflect.ValueOf(&value).Elem(); isInteger(given) && isInteger(wanted) {
		wanted.Set(given.Convert(wanted.Type()))
	} else {
		*err = fmt.Errorf("the spec's param %s needs a %T, but got %T", id, value, args[id])
	}
	return value
}
