package layout

import (
	"slices"

	"example.com/kdump/gen"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// A Link is four bytes of an export whose value depends on the package around it.
// The jumps and sizes of code are none: they stay right wherever the code goes.
type Link struct {
	Kind Kind
	// At counts from the start of the export.
	At int64
	// Value is the index of a name, whose number follows it; the reference of an
	// object; or where a file offset should point, from the start of the export.
	// A name or an object may be out of range, as in some released mods.
	Value int64
}

// LinkSize is the size of every Link.
const LinkSize = 4

// A Kind is what a Link leads to.
type Kind int

// The kinds of Link.
const (
	Name Kind = iota
	Object
	FileOffset
)

// Contents is what an export holds besides its tagged properties.
type Contents struct {
	Bounds
	// Links are those of the prefix and the binary data, in order. Null references are left out.
	Links []Link
	// Defaults is where a struct's default values start, and 0 in any other export.
	// They are a property list that ends with the export, and Links has none of theirs.
	Defaults int64
}

// Links finds every name, object and file offset in an export's prefix and binary
// data. With an error that matches [ErrNoLayout], it still has the bounds and the prefix.
func (r *Reader) Links(e Export) (c Contents, err error) {
	if c.Bounds, err = r.Bounds(e.Ref, e.Data); err != nil || len(e.Data) == 0 {
		return c, err
	}
	c.Links = r.prefixLinks(e, c.Prefix)
	if c.End == int64(len(e.Data)) {
		return c, nil
	}
	in := r.Input(e, c.End)
	refs, end, err := parsed.Refs(in)
	if err := r.CheckFit(e, c.End, end, err); err != nil {
		return c, err
	}
	c.Links = r.appendLinks(c.Links, e, refs)
	if r.Class(e.Ref) == "ScriptStruct" {
		top, _ := parsed.Skim(in) // it has just been read
		c.Defaults = end - int64(len(defaultsOf(top)))
	}
	return c, nil
}

// defaultsOf takes the parsed data of a ScriptStruct.
func defaultsOf(top parsed.Value) []byte {
	return top.Any.(*fragment.PccExportData).Body.(*fragment.PccDefinition_ScriptStruct).Defaults
}

// MayReferTo is false if an export's binary data surely holds none of some objects. It is quicker than Links.
func (r *Reader) MayReferTo(e Export, objects []int32) bool {
	b, err := r.Bounds(e.Ref, e.Data)
	if err != nil || b.End == int64(len(e.Data)) {
		return false
	}
	refs, end, err := parsed.Refs(r.outline(e, b.End))
	return err != nil || end < int64(len(e.Data)) || r.Class(e.Ref) == "ScriptStruct" || slices.ContainsFunc(refs, func(ref stream.Ref) bool {
		return ref.Field.Ref.List == "exports" && slices.Contains(objects, int32(ref.Value))
	})
}

// prefixLinks takes a prefix that has been read.
func (r *Reader) prefixLinks(e Export, p *gen.PccExportPrefix) []Link {
	if !p.HasStack && !p.IsComponent {
		return nil
	}
	refs, _, _ := parsed.Refs(PrefixInput(p, e.Data))
	return r.appendLinks(nil, e, refs)
}

// PrefixInput returns what parses again the prefix that was found in an export's data.
func PrefixInput(p *gen.PccExportPrefix, data []byte) parsed.Input {
	return parsed.Input{Spec: "pcc_export_prefix", Data: data, Args: schema.Args{
		"is_new_layout": p.IsNewLayout, "has_stack": p.HasStack, "is_component": p.IsComponent,
		"is_template": p.IsTemplate, "is_dominant_light": p.IsDominantLight,
	}}
}

func (r *Reader) appendLinks(links []Link, e Export, refs []stream.Ref) []Link {
	for _, ref := range refs {
		switch mark := ref.Field.Ref; {
		case mark.List == "names":
			links = append(links, Link{Name, ref.Start, ref.Value})
		case mark.List == "exports" && ref.Value != 0:
			links = append(links, Link{Object, ref.Start, ref.Value})
		case mark.File == "end":
			links = append(links, Link{FileOffset, ref.Start, ref.RecordEnd})
		case mark.File == "next" && recordBefore(e.Data, ref.End) != nil:
			links = append(links, Link{FileOffset, ref.Start, ref.End})
		}
	}
	return links
}
