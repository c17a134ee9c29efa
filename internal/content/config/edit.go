package config

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/format/coalesced"
)

func (d *document) Apply(_ context.Context, edits []doc.Edit) error {
	var refusals []error
	for _, e := range edits {
		refusals = append(refusals, e.Refuse(d.edit(e)))
	}
	if err := errors.Join(refusals...); err != nil || !d.isChanged {
		return err
	}
	data, err := d.config.Write()
	if err == nil {
		d.part.Store(data)
	}
	return err
}

func (d *document) edit(e doc.Edit) error {
	at, err := d.find(e.Path)
	switch {
	case err != nil:
		return err
	case e.Op == doc.OpUnset:
		return d.unset(at, e)
	case e.Op != doc.OpSet && e.Op != doc.OpInsert, e.Op == doc.OpInsert && at.index < 0:
		return e.RefuseOp()
	case e.Node != nil && e.Node.Shape() != doc.Leaf:
		return d.setBranch(at, e.Node)
	case at.files == nil:
		return fmt.Errorf("the config has no file %s", at.file)
	case at.depth < 3:
		return errPath
	}
	slots := at.slots()
	switch {
	case at.index < 0 && e.Node != nil:
		return d.setKey(at, e.Node)
	case at.index < 0 && len(slots) > 1:
		return fmt.Errorf("the key has %d values; name one by its index, or add one as [%d]", len(slots), len(slots))
	case at.index > len(slots):
		return fmt.Errorf("the key has %d values, so the next is [%d]", len(slots), len(slots))
	}
	return d.put(&at, max(at.index, 0), e.Op == doc.OpInsert, e.Type, e.Value)
}

func (d *document) unset(at place, e doc.Edit) error {
	slots := at.slots()
	switch {
	case at.depth == 1 && at.files != nil:
		d.config.Files = slices.DeleteFunc(d.config.Files, func(f *coalesced.File) bool { return slices.Contains(at.files, f) })
	case at.depth == 2 && at.sections != nil:
		for _, f := range at.files {
			f.Sections = slices.DeleteFunc(f.Sections, func(s *coalesced.Section) bool { return slices.Contains(at.sections, s) })
		}
	case at.depth < 3 || max(at.index, 0) >= len(slots):
		return e.RefuseUnknown()
	case at.index >= 0:
		slots[at.index].remove()
	default:
		for _, s := range slices.Backward(slots) {
			s.remove()
		}
	}
	d.isChanged = true
	return nil
}

// setBranch takes a file, a section or a key from another config.
func (d *document) setBranch(at place, n doc.Node) error {
	if at.depth == 3 {
		return d.setKey(at, n)
	}
	file, isFile := n.(fileNode)
	switch {
	case isFile && at.depth == 1 && at.files == nil:
		at.files = []*coalesced.File{d.config.File(file.path)}
	case !isFile && at.depth == 2 && at.files != nil && at.sections == nil:
		at.sections = []*coalesced.Section{d.addSection(at)}
	default:
		return errors.New("a whole file or section can only be added")
	}
	d.isChanged = true
	for part := range n.Parts() {
		below := at
		below.depth++
		if name, _ := part.Step().Name(); isFile {
			below.section = name
		} else {
			below.key = name
		}
		if err := d.setBranch(below, part); err != nil {
			return err
		}
	}
	return nil
}

// setKey gives a key the values of a node, in the places of its old ones as far as they go.
func (d *document) setKey(at place, n doc.Node) error {
	values := []doc.Node{n}
	if n.Shape() != doc.Leaf {
		values = slices.Collect(n.Parts())
	}
	for i, value := range values {
		if err := d.put(&at, i, false, value.Type(), value.Text()); err != nil {
			return err
		}
	}
	for _, s := range slices.Backward(at.slots()[len(values):]) {
		s.remove()
		d.isChanged = true
	}
	return nil
}

// put sets or inserts value i of a key, or adds it after the last. typeName may be empty.
func (d *document) put(at *place, i int, inserts bool, typeName, value string) error {
	slots := at.slots()
	isNew := inserts || i == len(slots)
	action := d.usualAction(slots)
	if !isNew {
		action = slots[i].entry().Action
	}
	if named := slices.Index(types, typeName); named >= 0 {
		action = coalesced.Action(named)
	} else if typeName != "" {
		return fmt.Errorf("the type %s is none of %s", typeName, strings.Join(types, ", "))
	}
	entry := coalesced.Entry{Key: at.key, Action: action, Value: value}
	if !isNew && sameEntry(*slots[i].entry(), entry) {
		return nil
	}
	if err := d.config.CanStore(at.section, entry); err != nil {
		return err
	}
	if d.config.Format == coalesced.Game3 && slots == nil {
		at.key = strings.ToLower(at.key)
		entry.Key = at.key
	}
	if at.sections == nil {
		at.sections = []*coalesced.Section{d.addSection(*at)}
	}
	switch {
	case !isNew:
		*slots[i].entry() = slots[i].entry().With(action, value)
	case i < len(slots):
		slots[i].section.Insert(slots[i].i, entry)
	case slots != nil:
		slots[i-1].section.Add(entry)
	default:
		at.sections[len(at.sections)-1].Add(entry)
	}
	d.isChanged = true
	return nil
}

// usualAction is that of a new value. In a DLC's config, a key's only value replaces
// the game's, as BioWare's do, and a further one is added as the last was.
func (d *document) usualAction(slots []slot) coalesced.Action {
	switch {
	case d.config.Format != coalesced.Game3:
	case slots == nil && strings.HasPrefix(strings.ToLower(d.part.FileName()), "default_"):
		return coalesced.Replace
	case slots != nil && slots[len(slots)-1].entry().Action >= coalesced.AddUnique:
		return coalesced.AddUnique
	}
	return coalesced.Add
}

func (d *document) addSection(at place) *coalesced.Section {
	section := &coalesced.Section{Name: at.section}
	if d.config.Format == coalesced.Game3 {
		section.Name = strings.ToLower(section.Name)
	}
	at.files[0].Sections = append(at.files[0].Sections, section)
	return section
}
