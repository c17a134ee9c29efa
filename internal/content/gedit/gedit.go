// Package gedit is the kind of Sonic's .gedit members: the objects that are placed in a stage.
package gedit

import (
	"context"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/content/templates"
)

// Kind is for the table of kinds.
var Kind = &doc.Kind{Name: "stage", Holds: holds, Open: open, Forms: []*doc.Form{hsonForm}}

const extension = ".gedit"

// holds knows a renamed file by its name, as in "area01.gedit.bak", or by its list of objects, which every tool puts first.
func holds(p doc.Part) bool {
	if p.HasExtension(extension) {
		return true
	}
	const listAt = 16
	start := string(make([]byte, listAt)) + string([]byte{worldSize, 7: 0})
	body := structs.LooseBody(p, len(start))
	return body != nil && (string(body) == start || strings.Contains(strings.ToLower(p.FileName()), extension))
}

// A stage is the document of one member.
type stage struct {
	part doc.Part
	// data is a copy of the member, which edits patch where they can.
	data    []byte
	trailer []byte
	// unwritable says why the member cannot be laid out anew.
	unwritable error
	isShared   bool

	objects []*object
	byID    map[structs.ID]*object
	// byName and children are nil until they are needed.
	byName   map[string][]*object
	children map[structs.ID][]*object

	choice
}

type object struct {
	flags          uint64
	typeName, name string
	id, parent     structs.ID
	world, local   transform
	tags           []tag
	header         *structs.Header
	parameters     *structs.Block
	// hasNullParameters tells a null pointer from one to an empty struct.
	hasNullParameters bool
	// layout is nil if the parameters go by offset.
	layout *templates.Type
	// record is its bytes in the member, and nil for a new object.
	record []byte
}

const (
	hasHeaderFlag = 4
	rangeTag      = "RangeSpawning"
)

type tag struct {
	name string
	// storedSize is kept as it is: HedgeSet writes 0.
	storedSize uint64
	// A RangeSpawning has ranges, with their bytes in the member. Any other tag has data.
	ranges [2]float32
	record []byte
	data   *structs.Block
}

func open(ctx context.Context, part doc.Part) (doc.Doc, error) {
	s, err := read(ctx, part)
	if err != nil {
		return nil, err
	}
	if err := s.choose(); err != nil {
		return nil, err
	}
	return s, nil
}

// clone returns a copy that is in no member yet.
func (o *object) clone() *object {
	c := *o
	c.record, c.parameters, c.tags = nil, o.parameters.Clone(), slices.Clone(o.tags)
	for i, t := range o.tags {
		c.tags[i] = t.clone()
	}
	return &c
}

func (t tag) clone() tag {
	if t.record = nil; t.data != nil {
		t.data = t.data.Clone()
	}
	return t
}

// String names the object in a message.
func (o *object) String() string {
	if o.name == "" {
		return o.typeName + " " + o.id.String()
	}
	return o.name
}
