package tree

import (
	"io"
	"slices"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// maxPathText keeps a hostile chain of long names from being joined over and over.
const maxPathText = 4096

// A resolver follows the -kdump-ref and -kdump-path keys of the specs.
type resolver struct {
	file   *decompress.File
	limits decompress.Limits
	layers map[string]otherLayer
}

// otherLayer is a layer that references lead into. Its stream is nil if it cannot be had.
type otherLayer struct {
	spec   string
	stream *kaitai.Stream
}

// text returns the name of what n refers to, if it refers to anything.
func (r *resolver) text(n *node) (string, bool) {
	target := r.target(n)
	if target == nil {
		return "", false
	}
	return r.name(target), true
}

func (r *resolver) target(n *node) *node {
	if n == nil || n.field == nil || n.field.Ref == nil {
		return nil
	}
	ref := n.field.Ref
	index, ok := n.integer()
	list := ref.List
	switch {
	case !ok:
		return nil
	case ref.Layer != "":
		return r.inLayer(ref, index)
	case ref.Negative != "" && index < 0:
		list, index = ref.Negative, -index-1
	case ref.Negative != "":
		index--
	}
	for scope := n.parent; scope != nil && index >= 0; scope = scope.parent {
		if scope.typ != nil && scope.typ.Index(list) >= 0 {
			if items := scope.child(list); items != nil && index < int64(items.length()) {
				return items.item(int(index))
			}
			break
		}
	}
	return nil
}

func (r *resolver) inLayer(ref *schema.Ref, offset int64) *node {
	other, known := r.layers[ref.Layer]
	if !known {
		other = r.open(ref.Layer)
	}
	if other.stream == nil {
		return nil
	}
	typ := schema.Lookup(other.spec + "." + ref.Type)
	if _, err := other.stream.Seek(offset, io.SeekStart); err != nil {
		return nil
	}
	value, err := typ.Parse(other.stream)
	if err != nil {
		return nil
	}
	return &node{index: -1, value: value, typ: typ}
}

func (r *resolver) open(name string) (other otherLayer) {
	for source, err := range r.file.Layers() {
		if err == nil && source.Name == name {
			// A target is read again for each row that shows it.
			options := stream.Bounded(4*source.Size, r.limits.Tables, r.limits.Count)
			options.Record = true
			other = otherLayer{source.Spec, stream.New(source, source.Size, options)}
			break
		}
	}
	if r.layers == nil {
		r.layers = map[string]otherLayer{}
	}
	r.layers[name] = other
	return other
}

// name returns a value's path if its type has one, and otherwise its label.
func (r *resolver) name(n *node) string {
	if n.typ == nil || n.typ.Path == nil {
		return label(n)
	}
	separator := n.typ.Path.Separator
	var parts []string
	for size := 0; n != nil; n = r.target(n.child(n.typ.Path.Outer)) {
		if int64(len(parts)) > r.limits.Depth || size > maxPathText {
			parts = append(parts, "(cut)")
			break
		}
		part := label(n.child(n.typ.Path.Name))
		parts, size = append(parts, part), size+len(part)
	}
	slices.Reverse(parts)
	return strings.Join(parts, separator)
}
