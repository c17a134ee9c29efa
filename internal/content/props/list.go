package props

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/stream"
)

// A decoder reads the properties of one export.
//
// Whether bytes are a property list can only be found by trying. A try skims:
// it steps over the values. Only a list that has passed is decoded, so nothing
// below it is ever read twice, however deep the nesting.
type decoder struct {
	*Reader
	valuesLeft int64
	path       []Name // of the property in hand
	damage     error  // the first
}

// nextTag returns a nil Tag at the end of a list. The next call overwrites the
// result, but not what it points to.
func (d *decoder) nextTag(s *kaitai.Stream) (*gen.PccProperty, error) {
	d.tag = *d.root
	return &d.tag, d.tag.Read(s, nil, d.root)
}

// skim steps over a list. It returns how many sound tags it passed.
func (d *decoder) skim(s *kaitai.Stream) (count int, err error) {
	for ; ; count++ {
		start := position(s)
		p, err := d.nextTag(s)
		if err != nil || p.Tag == nil {
			return count, fault.At(err, "properties", -1)
		}
		if typeName := d.name(p.Tag.TypeName); !strings.HasSuffix(typeName.Text, "Property") || typeName.Number != 0 {
			return count, fault.At(fault.Corrupt("found %.80q, expected a type of property", typeName.Text), "properties.tag.type_name", start)
		}
	}
}

// list decodes count tags that skim has passed, and steps over the list's end.
// owner is the class or struct that declares them. Only a limit makes it fail.
func (d *decoder) list(s *kaitai.Stream, count int, owner Ref) ([]Property, error) {
	if err := d.spendValues(count); err != nil {
		return nil, err
	}
	if int64(len(d.path)) >= d.limits.Depth {
		return nil, fault.OverLimit("depth", d.limits.Depth, "has properties nested %d deep", len(d.path)+1)
	}
	properties := make([]Property, count)
	for i := range properties {
		stored, _ := d.nextTag(s)
		tag, p := stored.Tag, &properties[i]
		*p = Property{Name: d.name(stored.Name), Type: d.name(tag.TypeName).Text, ArrayIndex: tag.ArrayIndex}
		if tag.StructName != nil {
			p.Of = d.name(tag.StructName)
		} else if tag.EnumName != nil && d.name(tag.EnumName).Text != "None" {
			p.Of = d.name(tag.EnumName)
		}
		if err := d.spendText(int64(len(p.Name.Text) + len(p.Type) + len(p.Of.Text))); err != nil {
			return nil, err
		}
		d.path = append(d.path, p.Name)
		var err error
		if p.Value, err = d.tagValue(stream.Sub(s, tag.Value), p, stored.Name, tag, owner); isLimit(err) {
			return nil, err
		} else if err != nil {
			p.Value = Raw(tag.Value)
			d.noteDamage(err)
		}
		d.path = d.path[:len(d.path)-1]
	}
	_, _ = d.nextTag(s) // the end, or the damage that skim has reported
	return properties, nil
}

func (d *decoder) tagValue(s *kaitai.Stream, p *Property, storedName *gen.PccProperty_NameRef, tag *gen.PccProperty_Tag, owner Ref) (value any, err error) {
	switch p.Type {
	case "StructProperty":
		declared, name := d.structOf(d.declarationOf(owner, storedName))
		if name != p.Of {
			declared = 0
		}
		structs, err := d.structs(s, 1, p.Of.String(), declared)
		if structs == nil {
			return Raw(tag.Value), err
		}
		return structs[0], nil
	case "ArrayProperty":
		return d.array(s, tag.Value, d.declarationOf(owner, storedName))
	case "BoolProperty":
		value = tag.BoolByte != 0 || tag.BoolWord != 0
	default:
		read := scalarReader(p.Type, int64(tag.LenValue))
		if read == nil {
			return Raw(tag.Value), nil
		}
		if value, err = read(d, s); err != nil {
			return nil, err
		}
	}
	if left := remaining(s); left > 0 {
		return nil, fault.Corrupt("%d of the %d bytes of this %s are left over", left, tag.LenValue, p.Type)
	}
	return value, d.admit(value)
}

func (d *decoder) name(stored *gen.PccProperty_NameRef) Name {
	text, _ := stored.Text() // its index was checked when it was read
	return Name{text, stored.Number}
}

// admit counts the text that a value stands for, and checks its reference.
func (d *decoder) admit(value any) error {
	switch v := value.(type) {
	case Name:
		return d.spendText(int64(len(v.Text)))
	case Delegate:
		return cmp.Or(d.admit(v.Object), d.admit(v.Function))
	case Ref:
		if d.isObject(v) {
			size, err := d.pathSize(v)
			return cmp.Or(err, d.spendText(size))
		}
		if v != 0 && d.damage == nil {
			d.noteDamage(fault.Corrupt("refers to object %d, but there are %d imports and %d exports", v, d.archive.Package.Tables.NumImports, d.archive.NumMembers))
		}
	}
	return nil
}

func (d *decoder) noteDamage(err error) {
	if d.damage != nil {
		return
	}
	names := make([]string, len(d.path))
	for i, name := range d.path {
		names[i] = fmt.Sprintf("%.80s", name)
	}
	d.damage = fault.At(err, strings.Join(names, "."), -1)
}

// valueText is about what any value takes in print, beside its names.
const valueText = 16

func (d *decoder) spendValues(n int) error {
	if d.valuesLeft -= int64(n); d.valuesLeft < 0 {
		return fault.OverLimit("count", d.limits.Count, "has at least %d values", d.limits.Count-d.valuesLeft)
	}
	return d.spendText(int64(n) * valueText)
}

func (d *decoder) spendText(n int64) error {
	if d.textLeft -= n; d.textLeft < 0 {
		return fault.OverLimit("shared", d.limits.Shared, "the package's properties repeat their names and paths into too much text")
	}
	return nil
}
