package specdoc

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/write/draft"
)

// longBytes is the size above which bytes are summed up, and not spelled in hex.
const longBytes = 256

// A place is a value with those around it.
type place struct {
	parsed.Value
	outer *place
}

// owner returns the record of which the value, or its list, is a field.
func (p *place) owner() *place {
	if p.Index >= 0 {
		return p.outer.outer
	}
	return p.outer
}

type node struct {
	place
	// whole is the place itself, or the inline record that it stands for.
	whole *place
	doc   *Doc
	step  doc.Step
	leaf  *Leaf

	// Of a record, or a list with keys.
	parts   []*node
	byKey   map[doc.Step]*node
	isBuilt bool
	variant *schema.Type // the case of a switch whose fields a record has taken in
}

// A blob is a node that is one value with a size.
type blob struct{ *node }

func (b blob) Content() draft.Content { return bytes.NewReader(b.content()) }

func (n *node) content() []byte {
	if data, ok := n.Any.([]byte); ok {
		return data
	}
	return n.doc.bytesOf(n.Range)
}

func (d *Doc) newNode(outer *place, v parsed.Value, step doc.Step) *node {
	n := &node{place: place{v, outer}, doc: d, step: step, leaf: d.spell(v)}
	n.whole = &n.place
	for n.leaf == nil && n.IsRecord() && n.Value.Type.Inline && !n.Field.Bulk {
		sole := soleField(n.Value)
		if !sole.Exists() {
			break
		}
		record := n.place
		if n.whole == &n.place {
			n.whole = &record
		}
		n.place, n.leaf = place{sole, &record}, d.spell(sole)
	}
	return n
}

func isShown(f *schema.Field) bool { return f.Role != schema.Storage && f.Role != schema.Rest }

// soleField returns the value of a record's shown field, if its type has just one.
func soleField(record parsed.Value) parsed.Value {
	sole := -1
	for i := range record.Type.Fields {
		if isShown(&record.Type.Fields[i]) {
			if sole >= 0 {
				return parsed.Value{}
			}
			sole = i
		}
	}
	if sole < 0 {
		return parsed.Value{}
	}
	return record.FieldAt(sole)
}

// shown returns the node as a document has it.
func (n *node) shown() doc.Node {
	switch {
	case n.leaf != nil && n.leaf.Node != nil:
		return n.leaf.Node(n.step)
	case n.isBlob():
		return blob{n}
	}
	return n
}

func (n *node) isBlob() bool {
	data, _ := n.Any.([]byte)
	return n.leaf == nil && n.Field != nil && (n.Field.Bulk || len(data) > longBytes && !n.IsList())
}

func (n *node) Source() (*Doc, parsed.Value) { return n.doc, n.whole.Value }
func (n *node) Step() doc.Step               { return n.step }
func (n *node) Parts() iter.Seq[doc.Node]    { return doc.PartsOf(n) }
func (n *node) At(i int) doc.Node            { return n.part(i).shown() }

func (n *node) isLeaf() bool { return n.leaf != nil || n.isBlob() || !n.IsRecord() && !n.IsList() }

func (n *node) Shape() doc.Shape {
	switch {
	case n.isLeaf():
		return doc.Leaf
	case n.Field != nil && n.Field.Whole && n.Index < 0:
		return doc.Whole
	case n.IsRecord():
		return doc.Record
	case n.Field.List.Key == "_":
		return doc.Set
	case n.build().byKey != nil:
		return doc.Keyed
	}
	return doc.List
}

func (n *node) Type() string {
	switch {
	case n.leaf != nil:
		return n.leaf.Type
	case n.isBlob():
		return "bytes"
	case n.IsRecord():
		id := cmp.Or(n.build().variant, n.Value.Type).ID
		return id[strings.LastIndexByte(id, '.')+1:]
	case n.IsList():
		return "list"
	}
	return scalarType(n.Value)
}

func (n *node) Text() string {
	switch {
	case n.leaf != nil:
		return n.leaf.Text
	case n.isBlob():
		return plural.Count(len(n.content()), "byte")
	case n.isLeaf():
		return scalarText(n.Value)
	}
	return ""
}

func (n *node) About() (about doc.About) {
	if n.Field == nil {
		return about
	}
	if n.leaf != nil {
		about = n.leaf.About
	} else {
		_, about.IsText = n.Any.(string)
		if names := schema.EnumOf(n.Any); names != nil {
			about.Choices = inOrder(names)
		}
	}
	if about.Description == "" {
		about.Description = n.Field.Doc
	}
	about.IsDerived = about.IsDerived || n.Field.Computed
	about.IsReadOnly = about.IsReadOnly || n.isLeaf() && n.checkWritable(false) != nil
	return about
}

func inOrder(enum map[int64]string) (names []string) {
	for _, number := range slices.Sorted(maps.Keys(enum)) {
		names = append(names, enum[number])
	}
	return names
}

func (n *node) Len() int {
	switch {
	case n.isLeaf():
		return 0
	case n.IsList():
		return n.Value.Len()
	}
	return len(n.build().parts)
}

func (n *node) part(i int) *node {
	if n.build().parts != nil {
		return n.parts[i]
	}
	return n.doc.newNode(&n.place, n.Item(i), doc.Index(i))
}

func (n *node) build() *node {
	if n.isBuilt {
		return n
	}
	if n.isBuilt = true; n.IsRecord() {
		n.parts = make([]*node, 0, len(n.Value.Type.Fields))
		n.addFields(&n.place)
	} else if key := n.Field.List.Key; key != "" && key != "_" {
		n.keyItems(key)
	}
	return n
}

func (n *node) addFields(record *place) {
	for i := range record.Type.Fields {
		field := &record.Type.Fields[i]
		if !isShown(field) {
			continue
		}
		v := record.FieldAt(i)
		if !v.Exists() || field.Computed && scalarType(v) == "" { // a second way to a record or a list
			continue
		}
		part := n.doc.newNode(record, v, doc.Step(field.ID))
		if !part.isLeaf() && part.IsRecord() && (field.Inline || part.Value.Type.Inline) {
			if field.Switches {
				n.variant = v.Type
			}
			n.addFields(&part.place)
		} else {
			n.parts = append(n.parts, part)
		}
	}
}

// keyItems names a list's items by a field of theirs. If two share a name, they all go by position.
func (n *node) keyItems(key string) {
	parts, byKey := make([]*node, n.Value.Len()), map[doc.Step]*node{}
	for i := range parts {
		parts[i] = n.doc.newNode(&n.place, n.Item(i), "")
		name := parts[i].key(key)
		if name == nil || byKey[doc.Name(name.Text())] != nil {
			return
		}
		parts[i].step = doc.Name(name.Text())
		byKey[parts[i].step] = parts[i]
	}
	n.parts, n.byKey = parts, byKey
}

// key returns the field by which an item is named, or nil.
func (n *node) key(id string) *node {
	if v := n.whole.Get(id); v.Exists() {
		return n.doc.newNode(n.whole, v, "")
	}
	return nil
}

// child returns the part at a step, or nil. Case matters only where it tells parts apart.
func (n *node) child(step doc.Step) *node {
	if n.isLeaf() {
		return nil
	}
	if i, ok := step.Index(); ok && n.IsList() && i < n.Len() {
		return n.part(i)
	}
	if part := n.build().byKey[step]; part != nil {
		return part
	}
	for _, part := range n.parts {
		if strings.EqualFold(string(part.step), string(step)) {
			return part
		}
	}
	return nil
}
