package render

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/tree"
)

// DumpOptions say what a dump holds and how it looks.
type DumpOptions struct {
	Format string   // "tree", "json", "yaml", or "raw" for only the bytes
	Fields []string // each a layer's name and a path within it; none means everything
	At     *Offset  // in place of Fields, the field that holds a byte
	All    bool     // unfold the tree; give the bytes of payloads in JSON and YAML
	Hex    bool     // add each field's bytes
	Ranges bool     // add each field's range, and the gaps, to JSON and YAML
	Refs   bool     // add what each reference points to, to JSON and YAML
	Colour bool
	// ToTerminal has raw bytes that would act on one written as %XX.
	ToTerminal bool
}

// An Offset is a byte of a layer. Without a name, that is the first layer.
type Offset struct {
	Layer string
	Byte  int64
}

// A part is what a dump shows of one layer.
type part struct {
	*tree.Layer
	paths []tree.Path // an empty one is the whole layer
	gap   tree.Range  // the one that holds DumpOptions.At, if there are no paths
}

func (p part) isWhole() bool {
	return slices.ContainsFunc(p.paths, func(path tree.Path) bool { return len(path) == 0 })
}

// A dumpPrinter writes one file's dump in one format.
type dumpPrinter interface {
	begin()
	part(part)
	// missingLayer notes a layer that cannot be had.
	missingLayer(l *tree.Layer, err error)
	end()
}

// dumper is the state of one file's dump.
type dumper struct {
	DumpOptions
	ctx    context.Context
	out    *bufio.Writer
	tree   *tree.Tree
	name   string
	faults []error // that the library has found
	err    error   // the first fault
}

// Dump writes a tree under the name of its file. If that is damaged, it writes
// what could be read and returns the first fault.
func Dump(ctx context.Context, out *bufio.Writer, t *tree.Tree, name string, options DumpOptions) error {
	d := &dumper{DumpOptions: options, ctx: ctx, out: out, tree: t, name: name}
	var printer dumpPrinter
	switch options.Format {
	case "tree":
		printer = newTreePrinter(d)
	case "raw":
		printer = rawPrinter{d}
	default:
		printer = newDataPrinter(d)
	}
	if d.isOfEverything() {
		return d.writeEverything(printer)
	}
	// Nothing is printed unless all that was asked for is there.
	parts, err := d.chosenParts()
	if err != nil {
		return fault.InFile(err, name)
	}
	printer.begin()
	for _, p := range parts {
		printer.part(p)
	}
	printer.end()
	return d.err
}

func (d *dumper) isOfEverything() bool { return len(d.Fields) == 0 && d.At == nil }

func (d *dumper) writeEverything(printer dumpPrinter) error {
	d.faults = d.tree.Faults()
	printer.begin()
	for l, err := range d.tree.Layers() {
		if d.ctx.Err() != nil {
			return d.ctx.Err()
		}
		d.note(err)
		if err == nil {
			printer.part(part{Layer: l, paths: []tree.Path{nil}})
		} else if l != nil {
			printer.missingLayer(l, err)
		}
	}
	d.note(cmp.Or(d.faults...))
	printer.end()
	return d.err
}

// chosenParts gives a part for each field, but JSON and YAML get one for each layer.
func (d *dumper) chosenParts() (parts []part, err error) {
	if d.At != nil {
		p, err := d.partAt(*d.At)
		return []part{p}, err
	}
	for _, field := range d.Fields {
		name, path := tree.ParsePath(field)
		l, err := d.tree.Layer(name)
		if wrong, ok := errors.AsType[*tree.PathError](err); ok {
			err = fmt.Errorf("no layer %q; --field starts with one of: %s", name, strings.Join(wrong.Layers, ", "))
		} else if err == nil {
			_, err = l.Find(path)
		}
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(parts, func(p part) bool { return p.Name == name })
		if i >= 0 && (d.Format == "json" || d.Format == "yaml") {
			parts[i].paths = append(parts[i].paths, path)
		} else {
			parts = append(parts, part{Layer: l, paths: []tree.Path{path}})
		}
	}
	return parts, nil
}

func (d *dumper) partAt(at Offset) (part, error) {
	l, err := d.tree.Layer(cmp.Or(at.Layer, d.tree.FirstLayer()))
	if err != nil {
		return part{}, err
	}
	leaf, gap, err := l.At(at.Byte)
	if leaf == nil {
		return part{Layer: l, gap: gap}, err
	}
	return part{Layer: l, paths: []tree.Path{leaf.Path()}}, err
}

// walk reads a part, and finds where it is damaged.
func (d *dumper) walk(p part, v tree.Visitor) {
	if len(p.paths) == 0 {
		// Data may be in no field only because parsing stopped before it.
		if !d.isPadding(p.Layer, p.gap) {
			d.note(p.Walk(tree.Visitor{}, nil))
		}
		return
	}
	err := p.Walk(v, p.paths...)
	d.tree.PointOut(p.Layer, d.faults)
	d.note(cmp.Or(err, p.Damage()))
}

func (d *dumper) note(err error) { d.err = cmp.Or(d.err, fault.InFile(err, d.name)) }
