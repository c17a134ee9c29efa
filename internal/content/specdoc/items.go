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
		data, err = list.blankItem(i)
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

// blankItem returns the item that zeros make.
func (n *node) blankItem(i int) ([]byte, error) {
	s := stream.FromBytes(zeros[:], n.doc.in.Options)
	if n.Field.List.Read(n.outer.Any, s, &schema.Item{Index: i}) != nil {
		return nil, errors.New("an item of this list cannot be made from nothing")
	}
	size, err := stream.Pos(s)
	return zeros[:size], err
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
