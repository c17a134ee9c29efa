package objects

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

const headerStep doc.Step = "#header"

// HeaderKind is an export's entry in the table of its package.
var HeaderKind = &doc.Kind{
	Name: doc.KindHeader, Region: doc.Header, Holds: doc.Part.IsExport, Owns: doc.Under(headerStep),
	Open: func(_ context.Context, p doc.Part) (doc.Doc, error) {
		d := &headerDoc{in: Of(p.File), ref: int32(p.Member.Index)}
		entry := d.in.entry(d.ref)
		d.name, d.objectFlags, d.exportFlags = d.in.name(d.ref), entry.ObjectFlags, entry.ExportFlags
		d.class, d.outer, d.super, d.archetype = entry.Class, entry.Outer, entry.Super, entry.Archetype
		return d, nil
	},
}

type headerDoc struct {
	in                                  *Package
	ref, class, outer, super, archetype int32
	name                                string
	objectFlags                         uint64
	exportFlags                         uint32
}

func (d *headerDoc) SameRest(doc.Doc) bool { return true }

// Root leaves out a parent and an archetype that the export does not have, as most do not.
func (d *headerDoc) Root() doc.Node {
	object := func(step doc.Step, ref int32) doc.Node {
		return &objectLeaf{doc.NewLeaf(step, "object", ""), d.in, ref}
	}
	fields := append(make([]doc.Node, 0, 7), doc.NewLeaf("name", "name", d.name), object("class", d.class), object("outer", d.outer))
	if d.super != 0 {
		fields = append(fields, object("super", d.super))
	}
	if d.archetype != 0 {
		fields = append(fields, object("archetype", d.archetype))
	}
	fields = append(fields, doc.NewLeaf("object_flags", "uint64", hex(d.objectFlags)), doc.NewLeaf("export_flags", "uint32", hex(uint64(d.exportFlags))))
	return doc.NewBranch("", doc.Record, "", doc.NewBranch(headerStep, doc.Record, "", fields...))
}

func hex(bits uint64) string { return "0x" + strings.ToUpper(strconv.FormatUint(bits, 16)) }

// An objectLeaf is a reference, whose path is made only when it is asked for.
type objectLeaf struct {
	*doc.Plain
	in  *Package
	ref int32
}

func (l *objectLeaf) Text() string {
	if path := l.in.path(l.ref); path != "" {
		return path
	} else if l.ref != 0 {
		return strconv.Itoa(int(l.ref))
	}
	return "None"
}

// About does not count an outer as a use of an object: all below it would be one.
func (l *objectLeaf) About() (about doc.About) {
	if !l.in.table.Has(l.ref) {
		return about
	}
	if l.Step() != "outer" {
		about.Target = []string{l.in.path(l.ref), l.in.name(l.ref)}
	}
	if l.ref > 0 {
		about.Link = &doc.Address{Member: l.in.Member(int(l.ref)).Name}
	}
	return about
}

func (d *headerDoc) Apply(ctx context.Context, edits []doc.Edit) error {
	return d.in.Atomically(func() error {
		for _, e := range edits {
			if err := d.in.editHeader(ctx, d.ref, e); err != nil {
				return e.Refuse(err)
			}
		}
		return nil
	})
}

func (p *Package) editHeader(ctx context.Context, ref int32, e doc.Edit) error {
	rest, _ := e.Path.Cut(headerStep)
	field, value := strings.ToLower(string(rest)), strings.TrimSpace(e.Value)
	if e.Op == doc.OpUnset && (field == "super" || field == "archetype") {
		value = "None"
	} else if e.Op != doc.OpSet {
		return e.RefuseOp()
	}
	h, err := p.Header(ref)
	if err != nil {
		return err
	}
	old := h
	switch field {
	case "name", "object_name":
		return p.rename(ctx, ref, h.Outer, value)
	case "outer":
		if h.Outer, err = p.findObject(value, old.Outer); err == nil {
			err = p.rename(ctx, ref, h.Outer, p.name(ref))
		}
		return err
	case "class":
		h.Class, err = p.otherClass(ref, value)
	case "super":
		if h.Super, err = p.findObject(value, old.Super); err == nil && h.Super != old.Super {
			err = p.Risk("a definition's binary data names its parent too, and its code was compiled for that one")
		}
	case "archetype":
		if h.Archetype, err = p.findObject(value, old.Archetype); err == nil && h.Archetype != old.Archetype {
			err = p.checkArchetype(ref, h.Archetype)
		}
	case "object_flags":
		if h.ObjectFlags, err = parseFlags(value, 64); err == nil && (h.ObjectFlags^old.ObjectFlags)&readingFlags != 0 {
			err = fmt.Errorf("the flags %s and %s say how the export's data is read, and must stay", hex(draft.IsClassDefault), hex(draft.HasStack))
		}
	case "export_flags":
		var flags uint64
		flags, err = parseFlags(value, 32)
		h.ExportFlags = uint32(flags)
	default:
		return e.RefuseUnknown()
	}
	if err != nil {
		return err
	}
	return p.SetHeaders(map[int32]draft.Header{ref: h})
}

func parseFlags(text string, bits int) (uint64, error) {
	flags, err := strconv.ParseUint(text, 0, bits)
	if err != nil {
		return 0, fmt.Errorf("expected %d flags as a number such as 0x1, found %.80q", bits, text)
	}
	return flags, nil
}

// findObject takes None, a number or a path. Of several objects with the path, it takes the present one.
func (p *Package) findObject(text string, present int32) (int32, error) {
	if n, err := strconv.ParseInt(text, 10, 32); err == nil && (n == 0 || int32(n) == present || p.table.Has(int32(n))) {
		return int32(n), nil
	}
	switch found := p.table.Find(text); {
	case strings.EqualFold(text, "None"):
		return 0, nil
	case slices.Contains(found, present):
		return present, nil
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("%d objects have that path; give the number of one, such as %d or %d", len(found), found[0], found[1])
	}
	if ref, err := p.tags.Classes().Import(strings.Split(text, ".")); ref != 0 || err != nil {
		return ref, err
	}
	return 0, fmt.Errorf("the package has no object %.200q", text)
}

func (p *Package) checkArchetype(ref, archetype int32) error {
	for at, depth := archetype, p.Limits().Depth; at != 0 && depth > 0; at, depth = p.entry(at).Archetype, depth-1 {
		if at == ref {
			return errors.New("it would be its own archetype")
		}
	}
	if archetype != 0 && !strings.EqualFold(p.class(archetype), p.class(ref)) {
		return p.Risk("%s is of another class, so its values may not fit a %s", p.describe(archetype), p.class(ref))
	}
	return nil
}

// otherClass finds the class that an export is to have. Its data must be read the same way afterwards.
func (p *Package) otherClass(ref int32, name string) (int32, error) {
	present := p.entry(ref).Class
	if same, err := p.findObject(name, present); err == nil && same == present {
		return present, nil
	}
	class, err := p.findClass(name)
	switch {
	case err != nil || class == present:
		return class, err
	case p.isDefinition(ref) || p.entry(ref).IsClassDefault || p.entry(ref).HasStack:
		return 0, errors.New("its data names its class too; add an object of the other class instead")
	}
	return class, p.Risk("its properties and binary data are those of a %s, and may not fit a %s", p.class(ref), p.name(class))
}
