package props

import (
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
)

// scalarReader returns the reader of a type's bare values, or nil if it is a
// struct, an array or unknown. isEnum says that a byte is stored as the name of its value.
func scalarReader(propertyType string, isEnum bool) func(*decoder, *kaitai.Stream) (any, error) {
	switch propertyType {
	case "IntProperty", "StringRefProperty":
		return (*decoder).readInt
	case "FloatProperty":
		return (*decoder).readFloat
	case "BoolProperty":
		return (*decoder).readBool
	case "ByteProperty", "BioMask4Property":
		if isEnum {
			return (*decoder).readName
		}
		return (*decoder).readByte
	case "NameProperty":
		return (*decoder).readName
	case "StrProperty":
		return (*decoder).readString
	case "ObjectProperty", "InterfaceProperty", "ClassProperty", "ComponentProperty":
		return (*decoder).readRef
	case "DelegateProperty":
		return (*decoder).readDelegate
	}
	return nil
}

func (d *decoder) readInt(s *kaitai.Stream) (any, error) {
	var v gen.PccProperty_IntValue
	err := v.Read(s, nil, d.root)
	return int64(v.Value), err
}

func (d *decoder) readFloat(s *kaitai.Stream) (any, error) {
	var v gen.PccProperty_FloatValue
	err := v.Read(s, nil, d.root)
	return v.Value, err
}

func (d *decoder) readByte(s *kaitai.Stream) (any, error) {
	var v gen.PccProperty_ByteValue
	err := v.Read(s, nil, d.root)
	return int64(v.Value), err
}

func (d *decoder) readBool(s *kaitai.Stream) (any, error) {
	value, err := d.readByte(s)
	return value != int64(0), err
}

func (d *decoder) readName(s *kaitai.Stream) (any, error) {
	var v gen.PccProperty_NameRef
	if err := v.Read(s, nil, d.root); err != nil {
		return nil, err
	}
	return d.name(&v), nil
}

func (d *decoder) readRef(s *kaitai.Stream) (any, error) {
	var v gen.PccProperty_ObjectValue
	err := v.Read(s, nil, d.root)
	return Ref(v.Value), err
}

func (d *decoder) readDelegate(s *kaitai.Stream) (any, error) {
	var v gen.PccProperty_DelegateValue
	if err := v.Read(s, nil, d.root); err != nil {
		return nil, err
	}
	return Delegate{Ref(v.Target.Value), d.name(v.FunctionName)}, nil
}

func (d *decoder) readString(s *kaitai.Stream) (any, error) {
	var v gen.PccProperty_StringValue
	if err := v.Read(s, nil, d.root); err != nil || v.LenText == 0 {
		return "", err
	}
	text, ended := strings.CutSuffix(v.Latin1+v.Utf16, "\x00")
	if !ended {
		return nil, fault.Corrupt("the string does not end in a NUL")
	}
	return text, nil
}
