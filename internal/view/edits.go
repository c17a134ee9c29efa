package view

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/view/outline"
	"example.com/kdump/internal/view/pending"
	"example.com/kdump/internal/write"
)

type stepRecord struct {
	// Changed is false if the file holds as much already.
	Changed bool      `json:"changed"`
	Notes   []problem `json:"notes"`
	// To is what the step has added or renamed.
	To *place `json:"to"`
	// ID is the step's, and Rows counts its edits.
	ID   int64 `json:"id"`
	Rows int   `json:"rows"`
}

// take makes one step of edits.
func (r *request) take(edits ...pending.Edit) (any, error) {
	return r.takeStep(&pending.Step{Edits: edits})
}

func (r *request) takeStep(s *pending.Step) (record stepRecord, err error) {
	if err := write.Can(r.archive); err != nil || len(s.Edits) == 0 {
		return record, err
	}
	s.Anyway = r.Has(wayAnyway)
	var warnings []error
	record.Changed, warnings, err = r.push(s)
	e := s.Edits[0]
	if err != nil || !record.Changed {
		r.journal.Discard(e.Content)
		return record, err
	}
	record.Notes, record.ID, record.Rows = r.problems(warnings), s.ID, len(s.Edits)
	if len(e.Made) > 0 {
		record.To = &place{Member: e.Made[0], Key: string(e.Path)}
	} else if e.Op != doc.OpUnset && !e.Old.Exists && e.Path != "" {
		record.To = &place{Member: e.Member, Key: string(cmp.Or(e.Item, e.Path))}
	}
	return record, nil
}

// body reads all of a request's body, which is to be held in memory.
func (r *request) body() ([]byte, error) {
	limit := r.server.options.Reading.Limits.WithDefaults().Tables
	data, err := io.ReadAll(http.MaxBytesReader(r.out, r.http.Body, limit))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return nil, fmt.Errorf("%w: a text may have %d bytes", errTooLarge, limit)
	}
	return data, err
}

// edit begins one at the member and the "key" of a request.
func (r *request) edit(op doc.Op) pending.Edit {
	return pending.Edit{Op: op, Address: doc.Address{Member: r.memberName(), Path: doc.Path(r.Get("key"))}}
}

// set gives the value at "key" the request's body. With "name", it sets a part of that, and with "append" a new item.
func (s *Server) set(r *request) (any, error) {
	value, err := r.body()
	if err != nil {
		return nil, err
	}
	e := r.edit(doc.OpSet)
	e.Value = string(value)
	switch name := r.Get("name"); {
	case name != "":
		e.Path = e.Path.Join(doc.Step(name)) // it may have several steps, as Location.X does
	case r.Has("append"):
		err = r.withNode(e.Path, func(list doc.Node) error {
			count, _ := outline.Parts(list)
			e.Path = e.Path.Join(doc.Index(count))
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	return r.take(e)
}

// remove takes away the value at "key", or without one the member.
func (s *Server) remove(r *request) (any, error) {
	if r.Get("key") != "" {
		return r.take(r.edit(doc.OpUnset))
	}
	if err := r.mayOverwrite(); err != nil {
		return nil, err
	}
	return r.take(r.edit(doc.OpRemove))
}

// move puts the item at "key" at "x" and "z" on the map.
func (s *Server) move(r *request) (any, error) {
	var edits []pending.Edit
	for _, axis := range []string{"x", "z"} {
		e := r.edit(doc.OpSet)
		e.Path, e.Value = e.Path.Join(outline.PositionStep).Join(doc.Name(axis)), r.Get(axis)
		edits = append(edits, e)
	}
	return r.take(edits...)
}

// clone copies the member or the item at "key", under the new "name" if there is one.
// An item that its kind does not copy is set again value by value.
func (s *Server) clone(r *request) (any, error) {
	e := r.edit(doc.OpCopy)
	e.Value, e.Seed = r.Get("name"), rand.Uint64()
	if e.Path == "" {
		return r.take(e)
	}
	list := pending.ParentOf(e.Path)
	target := list.Join(doc.Name(e.Value))
	var isByPosition, isTaken bool
	err := r.withNode(list, func(n doc.Node) error {
		if isByPosition = n.Shape().IsByPosition(); isByPosition {
			count, _ := outline.Parts(n)
			target = list.Join(doc.Index(count))
		}
		isTaken = !isByPosition && e.Value != "" && doc.Find(n, doc.Path(doc.Name(e.Value))) != nil
		return nil
	})
	if err != nil {
		return nil, err
	}
	if isTaken {
		return nil, fmt.Errorf("there is an item %s already", e.Value)
	}
	if !isByPosition {
		reply, err := r.take(e)
		if isRefused := err != nil && strings.HasSuffix(err.Error(), errNoCopy.Error()); !isRefused {
			return reply, err
		} else if e.Value == "" {
			return nil, errors.New("the copy needs a name")
		}
	}
	var edits []pending.Edit
	err = r.withNode(e.Path, func(item doc.Node) error {
		for c := range doc.Walk(target, item) {
			if about := doc.AboutOf(c.Node); !about.IsReadOnly && !about.IsDerived {
				edits = append(edits, pending.Edit{Op: doc.OpSet, Address: doc.Address{Member: e.Member, Path: c.Path()}, Value: c.Text(), Type: c.Type()})
			}
		}
		return nil
	})
	if err != nil || len(edits) == 0 {
		return nil, cmp.Or(err, errNoCopy)
	}
	return r.take(edits...)
}

var errNoCopy = errors.Unwrap(doc.Edit{Op: doc.OpCopy}.RefuseOp())

// chooseStruct settles which struct the file's parameters are read as.
func (s *Server) chooseStruct(r *request) (any, error) {
	return struct{}{}, r.amend(func(h *pending.History) { h.Struct = r.Get("name") })
}
