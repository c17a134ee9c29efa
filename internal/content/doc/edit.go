package doc

import (
	"errors"
	"fmt"
	"io/fs"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/write/draft"
)

// An Op is what an edit does.
type Op string

// These go to the document that the edit's path is in.
const (
	// OpSet gives the node at the path the edit's Node or, without one, its Value. What
	// is missing is added if the kind allows it, and so is the item just past a list's end.
	OpSet Op = "set"
	// OpUnset removes a field, an item or a key. Later items of a list move up.
	OpUnset Op = "unset"
	// OpInsert is OpSet for a new item of a list, before the one at the path.
	OpInsert Op = "insert"
	// OpPaint puts the picture in Content into a texture. Value names a face or a layer, or is empty.
	OpPaint Op = "paint"
)

// These go to the file's container, but for a copy with a path.
const (
	// OpReplace gives a member the edit's Content, or that of its From, and adds it if need be.
	OpReplace Op = "replace"
	OpRemove  Op = "remove"
	// OpCopy clones the member or the item at the address, under the name in Value
	// if that is not empty. With a From, the address is in that file.
	OpCopy Op = "copy"
	// OpNew adds an export of the class in Value.
	OpNew Op = "new"
)

// An Edit is one change that somebody asks for.
type Edit struct {
	Op Op
	Address
	Value string
	// Type is that of the value, if a row gave it. It can type a value that is new.
	Type string
	// Node is a value of another document of the kind, with all its parts. Merging
	// sets it, and Value to its Text. It is that kind's own node and never a
	// wrapper, so it can bring along what its parts do not show. With OpUnset it is
	// the root that the edits lead to, which is only for reading.
	Node    Node
	Content draft.Content
	// From is the part in another file that is taken. A caller may give its File
	// alone, and [File.Apply] then finds the member by the address.
	From Part
	// Seed is drawn when a copy is asked for. A new id that comes from it differs
	// between two mods, and is the same each time that the edit is made again.
	Seed   uint64
	Origin Origin
}

// An Origin says where an edit or its Content came from. It may be empty.
type Origin struct {
	File string
	Line int
}

// Locate puts the origin before an error.
func (o Origin) Locate(err error) error {
	if err == nil || o.Line == 0 {
		return err
	}
	return fmt.Errorf("%s: line %d: %w", o.File, o.Line, err)
}

// A Refusal is why an edit is not made.
type Refusal struct {
	Edit Edit
	Err  error
}

func (r *Refusal) Error() string {
	err := r.Err
	if where := r.Edit.Address.String(); where != "" {
		err = fmt.Errorf("%.200s: %w", where, err)
	}
	return r.Edit.Origin.Locate(err).Error()
}

func (r *Refusal) Unwrap() error { return r.Err }

// Refuse returns err as the refusal of this edit, which adds its address and
// origin to the message. It returns nil for nil. Several may be joined.
func (e Edit) Refuse(err error) error {
	if _, isRefusal := errors.AsType[*Refusal](err); err == nil || isRefusal {
		return err
	}
	return &Refusal{e, err}
}

// Refusef is Refuse with a new error.
func (e Edit) Refusef(format string, args ...any) error { return e.Refuse(fmt.Errorf(format, args...)) }

// RefuseOp is the refusal of a kind that has no use for the edit's Op there.
func (e Edit) RefuseOp() error {
	return e.Refusef("%s", map[Op]string{
		OpSet: "cannot be changed", OpUnset: "cannot be removed", OpInsert: "takes no new item there",
		OpPaint: "is no texture", OpReplace: "cannot be replaced", OpRemove: "cannot be removed",
		OpCopy: "cannot be copied", OpNew: "only a Mass Effect package takes new objects",
	}[e.Op])
}

// RefuseUnknown is the refusal of a path that leads nowhere.
func (e Edit) RefuseUnknown() error {
	return e.Refuse(fault.WithCommand(fault.Mark("there is no such value", fs.ErrNotExist), "props --rows", "lists those that there are"))
}
