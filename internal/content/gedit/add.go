package gedit

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
)

func (ed *editor) add(o *object) {
	ed.name(o)
	ed.objects, ed.byID[o.id] = append(ed.objects, o), o
	ed.byName, ed.children, ed.MustRewrite = nil, nil, true
}

// newID returns an id that is as random as the seed, and that no object has.
func (s *stage) newID(seed uint64, salt string) structs.ID {
	for sum := sha256.Sum256(binary.LittleEndian.AppendUint64([]byte(salt), seed)); ; sum = sha256.Sum256(sum[:]) {
		if id := structs.ID(sum[:]); !s.Has(id) {
			return id
		}
	}
}

// freeName returns name or, if that is taken, the first free one with a higher number at its end.
func (s *stage) freeName(name string) string {
	stem := strings.TrimRight(name, "0123456789")
	for n, _ := strconv.Atoi(name[len(stem):]); len(s.named(name)) > 0; {
		n++
		name = stem + strconv.Itoa(n)
	}
	return name
}

// copy clones an object under a new id. From another archive it also takes the
// parents and the objects that the clone refers to, unless they are here already.
func (ed *editor) copy(what string, e doc.Edit) error {
	source, isHere := ed.stage, e.From.File == nil || e.From.File == ed.part.File && e.From.Member == ed.part.Member
	if !isHere {
		var err error
		if source, err = read(ed.ctx, e.From); err != nil {
			return e.From.Locate(err)
		}
	}
	original, err := source.find(what)
	if err != nil {
		return err
	}
	if len(ed.named(e.Value)) > 0 {
		return fmt.Errorf("an object is named %s already", e.Value)
	}
	clone := original.clone()
	clone.id, clone.name = ed.newID(e.Seed, original.id.String()+e.Value), e.Value
	if e.Value == "" {
		clone.name = ed.freeName(original.name)
	}
	copies := []*object{clone}
	if !isHere && e.From.File != ed.part.File {
		copies = ed.withNeeded(clone, original.id, source)
	}
	for _, o := range copies {
		if !isHere {
			if err := ed.riskForeign(o); err != nil {
				return err
			}
		}
		ed.add(o)
	}
	ed.finishCopies(copies, original, isHere)
	return structs.CheckString(clone.name)
}

// withNeeded returns a clone and copies of all that it refers to, directly or not.
// Those keep their ids, so that a second clone shares them.
func (ed *editor) withNeeded(clone *object, originalID structs.ID, source *stage) []*object {
	copies, isTaken := []*object{clone}, map[structs.ID]bool{}
	for i := 0; i < len(copies); i++ {
		for id := range copies[i].references() {
			if *id == originalID {
				*id = clone.id
			} else if source.Has(*id) && !ed.Has(*id) && !isTaken[*id] {
				if _, isInArchive := ed.elsewhere(*id); !isInArchive {
					copies, isTaken[*id] = append(copies, source.byID[*id].clone()), true
				}
			}
		}
	}
	return copies
}

func (ed *editor) finishCopies(copies []*object, original *object, isHere bool) {
	clone := copies[0]
	for id := range clone.references() {
		if *id == original.id {
			*id = clone.id
		}
	}
	var names []string
	for _, o := range copies[1:] {
		if len(ed.named(o.name)) > 1 {
			o.name, ed.byName = ed.freeName(o.name), nil
		}
		names = append(names, o.String())
	}
	note := fmt.Sprintf("the copy of %v is %s %v", original, clone.name, clone.id)
	if len(names) > 0 {
		note += ", and takes along " + plural.Some(names)
	}
	for _, o := range copies {
		switch {
		case isHere || o.parent == structs.ID{}:
		case ed.Has(o.parent):
			ed.placeByLocal(o)
		default:
			ed.detach(o)
			note += fmt.Sprintf("; %v has no parent here, and stays where it was", o)
		}
	}
	ed.part.File.Note(note)
}

// riskForeign refuses an object whose parameters are laid out unlike those of this stage.
func (ed *editor) riskForeign(o *object) error {
	const so = "so it is probably from another game or version"
	file, isTypeHere, hasHeaders := ed.part.File, false, false
	for own := range ed.all() {
		hasHeaders = hasHeaders || own.header != nil
		if own.typeName != o.typeName {
			continue
		}
		isTypeHere = true
		if own.parameters.PaddedSize() != o.parameters.PaddedSize() || own.header != nil && o.header != nil && own.header.Hash != o.header.Hash {
			return file.Risk("the parameters of %v are not laid out as those of %v here, %s", o, own, so)
		}
	}
	if ed.template != nil && len(ed.misfits) == 0 && len(ed.byID) > 0 {
		if err := misfit(ed.template, o); err != nil {
			return file.Risk("%s fits this stage but not %v (%v), %s", ed.template.Path, o, err, so)
		}
	}
	if o.header != nil && !hasHeaders && !isTypeHere && len(ed.byID) > 0 {
		return file.Risk("%v has a REF2 header, as in Shadow Generations, and no object here has one, %s", o, so)
	}
	return nil
}

// create adds an object whose values are all zero, for the rows or the HSON that go on to set them.
func (ed *editor) create(id structs.ID, typeName string) error {
	switch {
	case id == structs.ID{}:
		return errors.New("an object's id cannot be zero")
	case !ed.canCreate(typeName):
		err := fmt.Errorf("there is no such object, and making one takes a template that fits %s", typeName)
		return fault.WithOption(err, "copy", "clones an object without one")
	}
	if err := ed.riskNames(); err != nil {
		return err
	}
	ed.add(ed.blank(id, typeName))
	return nil
}

// blank returns an object of a type that canCreate.
func (s *stage) blank(id structs.ID, typeName string) *object {
	layout := s.template.Objects[typeName]
	o := &object{id: id, typeName: typeName, layout: layout, parameters: structs.Zero(layout, 1),
		tags: []tag{{name: rangeTag, storedSize: rangeSize, ranges: usualRanges}}}
	if i := slices.IndexFunc(s.objects, func(own *object) bool { return own.typeName == typeName }); i >= 0 {
		o.flags, o.header = s.objects[i].flags, s.objects[i].header
	}
	return o
}

// usualRanges are those of a new object, which with none would never appear.
var usualRanges = [2]float32{500, 20}

// maxNewParameters is far more than a real object has, and far less than a template may claim.
const maxNewParameters = 1 << 20

func (s *stage) canCreate(typeName string) bool {
	if s.template == nil || s.misfits[typeName] != nil {
		return false
	}
	layout := s.template.Objects[typeName]
	return layout != nil && layout.Size <= maxNewParameters
}
