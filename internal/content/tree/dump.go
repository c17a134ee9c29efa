// Package tree shows every field of every layer of a file. It knows no format:
// it walks the generated parsers' values by the descriptors of package schema.
package tree

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
)

// Options say what a dump holds and how it looks.
type Options struct {
	Format string // "tree", "json" or "yaml"
	Field  string // a layer's name and a path within it, or "" for everything
	All    bool   // unfold the tree; give the bytes of payloads in JSON and YAML
	Ranges bool   // add each field's bytes to JSON and YAML
	Refs   bool   // add what each reference points to, to JSON and YAML
	Colour bool
	Limits decompress.Limits
}

// A printer writes one file's dump in one format.
type printer interface {
	begin(name, format string)
	// layer prints the part of l at and below target.
	layer(l *layer, target *node)
	// missingLayer notes a layer that cannot be had.
	missingLayer(l *decompress.Layer, err error)
	end()
}

// dumper is the state of one file's dump.
type dumper struct {
	Options
	ctx     context.Context
	file    *decompress.File
	name    string
	printer printer
	refs    *resolver
	err     error // the first fault
}

// Write dumps file under the given name. If the file is damaged, it writes what
// could be read and returns the first fault.
func Write(ctx context.Context, out *bufio.Writer, file *decompress.File, name string, options Options) error {
	d := &dumper{Options: options, ctx: ctx, file: file, name: name}
	d.refs = &resolver{file: file, limits: options.Limits}
	if d.printer = newDataPrinter(d, out); options.Format == "tree" {
		d.printer = newTreePrinter(d, out)
	}
	if options.Field != "" {
		return d.writeField()
	}
	// The library finds what the specs cannot: loops, and references out of range.
	archive, damage := file.ReadTables()
	if damage == nil {
		damage = archive.Problems().Err()
	}
	d.printer.begin(name, file.Format)
	for source, err := range file.Layers() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			if d.note(err); source != nil {
				d.printer.missingLayer(source, err)
			}
			continue
		}
		l := d.parse(source)
		if !l.findFlaw(ctx, l.top) {
			l.pointOut(damage)
		}
		d.print(l, l.top)
	}
	d.note(damage)
	d.printer.end()
	return d.err
}

func (d *dumper) note(err error) { d.err = cmp.Or(d.err, fault.InFile(err, d.name)) }

func (d *dumper) print(l *layer, target *node) {
	if l.top.flaw != nil {
		d.note(l.top.flaw.err)
	}
	d.printer.layer(l, target)
}

// writeField prints nothing unless the field is there.
func (d *dumper) writeField() error {
	keys := strings.FieldsFunc(d.Field, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
	source, err := d.findLayer(cmp.Or(append(keys, d.Field)...))
	if err != nil {
		return fault.InFile(err, d.name)
	}
	l := d.parse(source)
	target, rest := l.top.descend(keys[1:])
	if len(rest) > 0 {
		return fault.InFile(l.explainMissing(target, rest[0]), d.name)
	}
	if l.findFlaw(d.ctx, target) {
		target, _ = l.top.descend(keys[1:]) // again, to be on the flaw's path
	}
	d.printer.begin(d.name, d.file.Format)
	d.print(l, target)
	d.printer.end()
	return d.err
}

func (d *dumper) findLayer(name string) (*decompress.Layer, error) {
	var names []string
	for source, err := range d.file.Layers() {
		if source == nil || source.Name == name {
			return source, err
		}
		names = append(names, source.Name)
	}
	return nil, &PathError{fmt.Sprintf("no layer %q; --field starts with one of: %s", name, strings.Join(names, ", "))}
}

// A PathError says that --field names nothing, and what it could name.
type PathError struct{ text string }

func (e *PathError) Error() string { return e.text }
