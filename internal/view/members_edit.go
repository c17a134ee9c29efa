package view

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/view/pending"
	"example.com/kdump/internal/write/draft"
)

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
