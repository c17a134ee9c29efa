package specdoc

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"strconv"

	"example.com/kdump/internal/base/decimal"
	"example.com/kdump/internal/base/guid"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
)

// scalarType returns "" for a value that is no leaf.
func scalarType(v parsed.Value) string {
	_, isBytes := v.Any.([]byte)
	switch kind := reflect.TypeOf(v.Any).Kind(); {
	case v.IsList():
		return ""
	case isGUID(v):
		return "guid"
	case isBytes:
		return "bytes"
	case kind > reflect.Float64 && kind != reflect.String:
		return ""
	case kind == reflect.Int && schema.EnumOf(v.Any) != nil:
		return "enum"
	case v.Field.Format == "bool":
		return "bool"
	case v.Field.Coding.Bits > 1:
		return "uint" + strconv.Itoa(v.Field.Coding.Bits)
	default:
		return kind.String()
	}
}

func isGUID(v parsed.Value) bool {
	data, _ := v.Any.([]byte)
	return len(data) == guid.Size && v.Field.Format == "guid"
}

// scalarText spells a leaf so that encoding it gives the same bytes.
func scalarText(v parsed.Value) string {
	switch value := v.Any.(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	case float32:
		return decimal.Float(float64(value), 32)
	case float64:
		return decimal.Float(value, 64)
	case []byte:
		if isGUID(v) {
			return guid.Text(value)
		}
		return hex.EncodeToString(value)
	}
	number, isUnsigned := v.Int(), reflect.ValueOf(v.Any).CanUint()
	if name, ok := schema.EnumOf(v.Any)[number]; ok {
		return name
	}
	switch {
	case v.Field.Format == "bool" && (number == 0 || number == 1):
		return strconv.FormatBool(number == 1)
	case v.Field.Format == "hex" && (isUnsigned || number >= 0):
		return fmt.Sprintf("0x%X", uint64(number))
	case isUnsigned:
		return strconv.FormatUint(uint64(number), 10)
	}
	return strconv.FormatInt(number, 10)
}
