package tree

import (
	"context"
	"fmt"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// A layer is a layer of the file, parsed with marks.
type layer struct {
	*decompress.Layer
	top *node
	// textLeft caps the strings that instances compute, which cost no input.
	textLeft, textLimit int64
}

func (d *dumper) parse(source *decompress.Layer) *layer {
	options := stream.Bounded(source.Size, d.Limits.Tables, d.Limits.Count)
	options.Record = true
	typ := schema.Lookup(source.Spec)
	value, _ := typ.Parse(stream.New(source, source.Size, options)) // the marks keep the error
	return &layer{source, &node{index: -1, value: value, typ: typ}, d.Limits.Tables, d.Limits.Tables}
}

// findFlaw evaluates everything below start, so that a fault is found even where
// the tree is folded. It reports whether there is one.
func (l *layer) findFlaw(ctx context.Context, start *node) bool {
	at, err := l.firstFailure(ctx, start)
	if err != nil {
		l.top.flaw = &flaw{at.keys(), fault.InLayer(err, l.Name), true}
	}
	return err != nil
}

func (l *layer) firstFailure(ctx context.Context, n *node) (*node, error) {
	if n.index%1024 == 0 && ctx.Err() != nil {
		return n, ctx.Err()
	}
	if text, ok := n.value.(string); ok && n.field.Computed {
		if l.textLeft -= int64(len(text)); l.textLeft < 0 {
			return n, fault.At(fault.OverLimit("tables", l.textLimit, "its names take too many bytes"), n.path(), -1)
		}
	}
	if !n.isLeaf() {
		for child := range n.children() {
			if at, err := l.firstFailure(ctx, child); err != nil {
				return at, err
			}
		}
	}
	if n.failed != nil {
		return n, fault.At(n.failed, n.parent.path(), -1)
	}
	return nil, nil
}

// pointOut marks the field that one of the library's errors names, if it is in this layer.
func (l *layer) pointOut(damage error) {
	if damage == nil {
		return
	}
	e := fault.From(damage)
	at, rest := l.top.descend(strings.Split(e.Field, "."))
	if e.Layer != l.Name || len(rest) > 0 {
		return
	}
	if e.Offset < 0 && at.hasSpan {
		e.Offset = at.span.Start
	}
	e.File = ""
	l.top.flaw = &flaw{at.keys(), e, false}
}

// explainMissing says why n has no child of the given key.
func (l *layer) explainMissing(n *node, key string) error {
	var keys []string
	failed := n
	if !n.isList() {
		for child := range n.children() {
			if keys = append(keys, child.key()); child.failed != nil && n.typ.Index(key) >= 0 {
				failed = child
			}
		}
	}
	path := strings.TrimSuffix(l.Name+"."+n.path(), ".")
	switch {
	case failed.failed != nil:
		return fault.InLayer(fault.At(failed.failed, failed.parent.path(), -1), l.Name)
	case n.isList() && n.length() == 0:
		return &PathError{fmt.Sprintf("%s has no item %q; it is empty", path, key)}
	case n.isList():
		return &PathError{fmt.Sprintf("%s has no item %q; it has items 0 to %d", path, key, n.length()-1)}
	case n.isLeaf():
		return &PathError{fmt.Sprintf("%s has no field %q; it is a single value", path, key)}
	}
	return &PathError{fmt.Sprintf("%s has no field %q; it has: %s", path, key, strings.Join(keys, ", "))}
}
