package props

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/stream"
)

// A decoder reads the properties of one export.
//
// Whether bytes are a property list can only be found by trying. A try skims:
// it steps over the values. Only a list that has passed is decoded, so nothing
// below it is ever read twice, however deep the nesting.
type decoder struct {
	*Reader
	window         []byte // what the stream in hand reads
	valuesLeft     int64
	inClassDefault bool
	path           []Name // of the property in hand
	damage         error  // the first

	tagName gen.PccProperty_NameRef
	tag     gen.PccProperty_Tag
}

// An owner is the class or struct that declares the properties of a list.
type owner struct {
	*classes.Type
	// needs names the class package that would tell, if Type is nil.
	needs string
}

func (o owner) field(name Name) (field *classes.Field, needs string) {
	if o.Type == nil {
		return nil, o.needs
	}
	return o.Field(name.String())
}

// nextTag reads a pcc_property that skim has passed into the decoder, which spares an allocation for each.
func (d *decoder) nextTag(s *kaitai.Stream) {
	d.tagName, d.tag = gen.PccProperty_NameRef{}, gen.PccProperty_Tag{}
	if d.tagName.Read(s, nil, d.root) == nil && d.name(&d.tagName) != none {
		_ = d.tag.Read(s, nil, d.root)
	}
}

var none = Name{Text: "None"}

// skim steps over a list. It returns how many sound tags it passed.
func (d *decoder) skim(s *kaitai.Stream) (count int, err error) {
	return layout.SkimProperties(s, d.root)
}

// list decodes count tags that skim has passed, and steps over the list's end.
// Only a limit makes it fail.
func (d *decoder) list(s *kaitai.Stream, count int, in owner) ([]Property, error) {
	if err := cmp.Or(d.spendValues(count), d.checkDepth()); err != nil {
		return nil, err
	}
	properties, window := make([]Property, count), d.window
	for i := range properties {
		start := position(s)
		d.nextTag(s)
		tag, p := &d.tag, &properties[i]
		*p = Property{Name: d.name(&d.tagName), Type: d.name(tag.TypeName).Text, ArrayIndex: tag.ArrayIndex, stored: d.since(s, start)}
		if tag.StructName != nil {
			p.Of = d.name(tag.StructName)
		} else if tag.EnumName != nil && d.name(tag.EnumName).Text != "None" {
			p.Of = d.name(tag.EnumName)
		}
		if err := d.spendText(int64(len(p.Name.Text) + len(p.Type) + len(p.Of.Text))); err != nil {
			return nil, err
		}
		value, end := tag.Value, position(s) // the tags within will overwrite this one
		if !d.wants(value) || d.isShallow && (p.Type == "ArrayProperty" || p.Type == "StructProperty") {
			continue
		}
		d.path, d.window = append(d.path, p.Name), value
		err := d.tagValue(s, p, tag.BoolByte != 0 || tag.BoolWord != 0, in)
		if err != nil && !isLimit(err) {
			p.Value = Raw(value)
			d.noteDamage(err)
		}
		d.path, d.window = d.path[:len(d.path)-1], window
		seek(s, end)
		if isLimit(err) {
			return nil, err
		}
	}
	d.nextTag(s) // the end, or the damage that skim has reported
	return properties, nil
}

// tagValue decodes into p the value in the window, which s has just passed.
func (d *decoder) tagValue(s *kaitai.Stream, p *Property, isSet bool, in owner) (err error) {
	size, end := int64(len(d.window)), position(s)
	read := scalarReader(p.Type, size > 1)
	switch {
	case p.Type == "StructProperty":
		return d.structValue(s, p, in)
	case p.Type == "ArrayProperty":
		field, needs := in.field(p.Name)
		return d.array(stream.Sub(s, d.window), p, field.Element(), needs)
	case read == nil:
		p.Value = Raw(d.window)
		return nil
	case p.Type == "BoolProperty":
		p.Value, end = isSet, end+size
	default:
		// Most values are sound, and a stream for each would cost more than reading it.
		seek(s, end-size)
		p.Value, err = read(d, s)
		if err != nil || position(s) > end {
			seek(s, end)
			_, err = read(d, stream.Sub(s, d.window)) // which says what is wrong within its bounds
			return err
		}
	}
	if left := end - position(s); left > 0 {
		return fault.Corrupt("%d of the %d bytes of this %s are left over", left, size, p.Type)
	}
	return d.admit(p.Value)
}

// since returns the bytes that were read from start on, if they are to be kept.
func (d *decoder) since(s *kaitai.Stream, start int64) []byte {
	if !d.keepsBytes {
		return nil
	}
	return d.window[start:position(s)]
}

func (d *decoder) checkDepth() error {
	if int64(len(d.path)) >= d.limits.Depth {
		return fault.OverLimit("depth", d.limits.Depth, "has properties nested %d deep", len(d.path)+1)
	}
	return nil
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
		if d.objects.Has(v) {
			size, err := d.pathSize(v)
			return cmp.Or(err, d.spendText(size))
		}
		if v != 0 && d.damage == nil {
			d.noteDamage(fault.BadReference("refers to object %d, but there are %d imports and %d exports", v, d.objects.NumImports(), d.objects.NumExports()))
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
