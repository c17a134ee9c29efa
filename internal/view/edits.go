package view

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/view/outline"
	"example.com/kdump/internal/view/pending"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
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

// mayOverwrite asks before a member goes with the values that were changed in it.
func (r *request) mayOverwrite() error {
	count := 0
	for _, s := range r.steps() {
		for _, e := range s.Edits {
			if e.Member == r.memberName() && e.Path != "" {
				count++
			} else if e.Member == r.memberName() && e.Op == doc.OpReplace {
				count = 0
			}
		}
	}
	if count == 0 || r.Has(wayOverwrite) {
		return nil
	}
	return fault.WithOption(fmt.Errorf("%s has %s, which would be lost", path.Base(r.memberName()), plural.Count(count, "changed value")), wayOverwrite, "")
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

// create adds an export with a "name" and a "class".
func (s *Server) create(r *request) (any, error) {
	return r.take(pending.Edit{Op: doc.OpNew, Address: doc.Address{Member: r.Get("name")}, Value: r.Get("class")})
}

// borrow copies the member "what" of the file "from". It keeps the bytes, so the step needs that file no longer.
func (s *Server) borrow(r *request) (any, error) {
	e := pending.Edit{Op: doc.OpCopy, Value: r.Get("name"), Seed: rand.Uint64()}
	err := r.about(r.Get("from"), r.Get("what"), s.withPresent(func(donor *request) (any, error) {
		m := donor.member
		e.Member, e.Origin.File = donor.memberName(), donor.home
		if e.IsFromMember = m != nil && !donor.archive.IsPackage(); e.IsFromMember {
			e.Value = cmp.Or(e.Value, m.Name)
		} else {
			m = nil
		}
		content, err := draft.New(donor.archive).Open(m)
		if err == nil {
			e.Content, err = r.journal.Keep(io.NewSectionReader(content, 0, content.Size()), content.Size())
		}
		return nil, err
	}))
	if err != nil {
		return nil, err
	}
	return r.take(e)
}

// replace takes a file with a "name": as a picture for a texture, as a member's bytes
// or, if no member is named, as a new one.
func (s *Server) replace(r *request) (_ any, err error) {
	giveBack, err := s.scratch.reserve(r.http)
	if err != nil {
		return nil, err
	}
	defer giveBack() // it is kept among the settings
	e, body := r.edit(doc.OpReplace), bufio.NewReader(r.http.Body)
	e.Origin.File = r.Get("name")
	head, _ := body.Peek(4)
	isExtracted := r.member != nil && strings.EqualFold(path.Ext(e.Origin.File), path.Ext(r.member.Name))
	switch {
	case r.isTexture(r.member) && !(isExtracted && r.archive.IsPackage()):
		if e.Op = doc.OpPaint; string(head) != "DDS " {
			e.Value = r.partToPaint()
		}
	case r.member == nil && r.archive.HasMembers():
		e.Member = e.Origin.File
		if _, err := r.findMember(e.Member); err == nil {
			return nil, fmt.Errorf("the archive has %s already; open that member to replace it", e.Member)
		}
	case r.member == nil:
		return nil, errNoMember
	case r.archive.IsPackage() && !isExtracted:
		return nil, fmt.Errorf("an export takes only its raw bytes, in a file that ends in %s as its download does", path.Ext(r.member.Name))
	default:
		if err := r.mayOverwrite(); err != nil {
			return nil, err
		}
	}
	if e.Content, err = r.journal.Keep(body, r.http.ContentLength); err != nil {
		return nil, err
	}
	return r.take(e)
}

// partToPaint returns the face, layer or slice that is shown, which is the first until another is chosen.
func (r *request) partToPaint() string {
	t, err := r.readTexture(r.member, texture.Header)
	if err != nil || !slices.ContainsFunc([]int{t.Full.Depth, t.Full.Layers}, func(n int) bool { return n > 1 }) {
		return ""
	}
	return cmp.Or(r.Get("part"), "0")
}

// chooseStruct settles which struct the file's parameters are read as.
func (s *Server) chooseStruct(r *request) (any, error) {
	return struct{}{}, r.amend(func(h *pending.History) { h.Struct = r.Get("name") })
}
