package specdoc

import (
	"errors"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// zeros is more than any blank item takes.
var zeros [1 << 16]byte

// add makes the item that a path needs, and then sets the path.
func (ed *editor) add(steps []doc.Step, e doc.Edit) error {
	depth, list := 0, ed.root
	for ; depth < len(steps)-1 && list.child(steps[depth]) != nil; depth++ {
		list = list.child(steps[depth])
	}
	if list.isLeaf() || !list.IsList() {
		return e.RefuseUnknown()
	}
	i, isIndex := steps[depth].Index()
	key, isKey := steps[depth].Name()
	if isKey && list.build().byKey != nil && list.child(steps[depth]) == nil {
		i = list.Len()
	} else if !isIndex || i > list.Len() {
		return e.RefuseUnknown()
	}
	if !ed.options.MayResize {
		return errFixed
	}
	at := list.End
	if i < list.Len() {
		at = list.Item(i).Start
	}
	source, isCarried := e.Node.(Sourced)
	isCarried = isCarried && depth == len(steps)-1
	var data []byte
	var err error
	if isCarried {
		data, err = ed.carry(source, at)
	} else {
		data, err = ed.blankItem(&list.place, i, zeros[:])
	}
	if err == nil {
		err = ed.splice(&list.place, schema.Range{Start: at, End: at}, data, 1)
	}
	if err != nil || isCarried {
		return err
	}
	steps = slices.Clone(steps)
	steps[depth] = doc.Index(i)
	if err := ed.fillBlank(steps[:depth+1]); err != nil {
		return err
	}
	if isKey {
		item := steps[:depth+1]
		if err := ed.setAndSettle(ed.find(item).key(list.Field.List.Key), item, key); err != nil {
			return err
		}
	}
	switch n := ed.find(steps); {
	case n == nil:
		return ed.add(steps, e)
	case !n.isLeaf() && (e.Value == "" || e.Value == "{}" || e.Value == "[]"):
		return nil
	}
	return ed.set(steps, e)
}

// blankItem returns the item of a list that some bytes start with, which are mostly zeros.
func (ed *editor) blankItem(list *place, i int, blank []byte) ([]byte, error) {
	s := stream.FromBytes(blank, ed.in.Options)
	if list.Field.List.Read(list.outer.Any, s, &schema.Item{Index: i}) != nil {
		return nil, errors.New("such an item of this list cannot be made from nothing")
	}
	size, err := stream.Pos(s)
	return blank[:size], err
}

// isBlankChoice reports whether a value decides the layout of an item that has only zeros after it, as a new one does.
func (ed *editor) isBlankChoice(n *node) bool {
	if !ed.options.MayResize || !n.isLeaf() || n.Field.Role != schema.Shaping || n.owner().Index < 0 {
		return false
	}
	return !slices.ContainsFunc(ed.data[n.End:n.owner().End], func(b byte) bool { return b != 0 })
}

// choose sets such a value, and makes the rest of the item anew.
func (ed *editor) choose(n *node, text string) error {
	item := n.owner()
	data, err := n.encode(text, ed.data[n.Start:n.End])
	if err == nil {
		data, err = ed.blankItem(item.outer, item.Index, slices.Concat(ed.data[item.Start:n.Start], data, zeros[:]))
	}
	if err != nil {
		return err
	}
	return ed.splice(item, item.Range, data, 0)
}

// fillBlank gives each leaf of a new item its Empty.
func (ed *editor) fillBlank(steps []doc.Step) error {
	n := ed.find(steps)
	if n.leaf != nil && n.leaf.Empty != "" {
		return ed.setAndSettle(n, steps, n.leaf.Empty)
	}
	for i := range n.Len() {
		if err := ed.fillBlank(append(slices.Clip(steps), n.part(i).step)); err != nil {
			return err
		}
	}
	return nil
}

func (ed *editor) setAndSettle(n *node, steps []doc.Step, text string) error {
	if err := ed.setText(n, steps, text); err != nil {
		return err
	}
	return ed.settle()
}
