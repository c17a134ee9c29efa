package gedit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
)

// sameRotation is how far a quaternion may be off after a trip through another program: about 0.005 degrees.
const sameRotation = 5e-5

// An importer turns HSON into edits of what differs, because HSON cannot hold all of a member.
type importer struct {
	*stage
	*hsonFile
	// New objects come first, since the others may refer to them, and then the parents, on which positions depend.
	additions, parents, values []doc.Edit
	origin                     doc.Origin
}

func (h *hsonFile) edits(ctx context.Context, f *doc.File) ([]doc.Edit, error) {
	if len(h.objects) == 0 {
		return nil, nil
	}
	part, err := h.target(ctx, f)
	if err != nil {
		return nil, err
	}
	opened, err := open(ctx, part)
	if err != nil {
		return nil, part.Locate(err)
	}
	im := &importer{stage: opened.(*stage), hsonFile: h}
	isListed := map[structs.ID]bool{}
	for i, given := range h.objects {
		im.origin = doc.Origin{File: h.name, Line: given.line}
		o, err := im.match(given, i)
		if err == nil && isListed[o.id] {
			err = fmt.Errorf("%v is listed twice", o)
		}
		if err == nil {
			isListed[o.id], err = true, im.compare(o, given)
		}
		if err != nil {
			return nil, im.origin.Locate(err)
		}
	}
	var absent []string
	for _, o := range im.stage.objects {
		if !isListed[o.id] {
			absent = append(absent, o.String())
		}
	}
	if len(absent) > 0 {
		structs.WarnOnce(part, fmt.Errorf("%s lacks %s, which are kept, since converters drop the types that they do not know: %s",
			h.name, plural.Count(len(absent), "object"), plural.Some(absent)))
	}
	return slices.Concat(im.additions, im.parents, im.values), nil
}

func (im *importer) set(path doc.Path, value string) doc.Edit {
	return doc.Edit{Op: doc.OpSet, Address: doc.Address{Member: im.part.Name(), Path: path}, Value: value, Origin: im.origin}
}

// match returns the object as it is before the values of the HSON are set, and adds it if it is new.
func (im *importer) match(given *hsonObject, index int) (*object, error) {
	id, hasID := structs.ParseID(given.ID)
	o := im.byID[id]
	if !hasID {
		id = im.newID(im.seed, strconv.Itoa(index))
		if named := im.named(*cmp.Or(given.Name, new(""))); len(named) == 1 && named[0].typeName == given.Type {
			o = named[0]
		}
	}
	switch {
	case o != nil && cmp.Or(given.Type, o.typeName) == o.typeName:
		return o, nil
	case given.Type == "":
		return nil, errors.New(`a new object needs a "type"`)
	}
	path := doc.Path(id.String())
	if o != nil { // it has another type now, so it is made anew under its id
		im.additions = append(im.additions, doc.Edit{Op: doc.OpUnset, Address: doc.Address{Member: im.part.Name(), Path: path}, Origin: im.origin})
	}
	if im.canCreate(given.Type) {
		im.additions = append(im.additions, im.set(path.Join(typeStep), given.Type))
		return im.blank(id, given.Type), im.riskZeros(given)
	}
	o, err := im.model(given.Type)
	if err != nil {
		return nil, err
	}
	o.id, o.name, o.parent, o.world, o.local = id, "", structs.ID{}, transform{}, transform{}
	addition := im.set(path, "")
	addition.Node = newObjectNode(im.stage, o)
	im.additions = append(im.additions, addition)
	return o, nil
}

// riskZeros refuses a new object that leaves parameters out: templates have no default values.
func (im *importer) riskZeros(given *hsonObject) error {
	var absent []string
	for _, f := range im.template.Objects[given.Type].Fields {
		if _, isGiven := given.Parameters[f.Name]; !isGiven && !f.IsRepeat() {
			absent = append(absent, f.Name)
		}
	}
	if len(absent) == 0 {
		return nil
	}
	return im.part.File.Risk("the new %s lacks the parameters %s, which would be zero", given.Type, plural.Some(absent))
}

// model returns a clone of an object of a type that no template describes.
func (im *importer) model(typeName string) (*object, error) {
	var first *object
	for _, o := range im.stage.objects {
		if o.typeName != typeName {
			continue
		}
		if first = cmp.Or(first, o); !first.parameters.IsSame(o.parameters) {
			return first.clone(), im.part.File.Risk("no template fits %s, so the new one would get the parameters of %v, though others have different ones", typeName, first)
		}
	}
	if first == nil {
		return nil, fmt.Errorf("the member has no %s to clone: %w", typeName, im.whyUnnamed(typeName))
	}
	return first.clone(), nil
}

func (im *importer) compare(o *object, given *hsonObject) error {
	path := doc.Path(o.id.String())
	if given.Name != nil && *given.Name != asUTF8(o.name) {
		im.values = append(im.values, im.set(path.Join(nameStep), *given.Name))
	}
	if given.Scale != nil && slices.ContainsFunc(given.Scale[:], func(s float64) bool { return math.Abs(s-1) > 1e-4 }) {
		if err := im.part.File.Risk("%v has the scale %v, for which a .gedit has no place", o, *given.Scale); err != nil {
			return err
		}
	}
	if err := im.comparePlace(path, o, given); err != nil {
		return err
	}
	parameters := maps.Clone(given.Parameters)
	if tags, ok := parameters["tags"]; ok {
		delete(parameters, "tags")
		if err := im.compareValue(path.Join(tagsStep), doc.Find(newObjectNode(im.stage, o), doc.Path(tagsStep)), tags); err != nil {
			return err
		}
	}
	switch {
	case len(parameters) == 0:
		return nil
	case o.layout == nil && im.part.File.Anyway:
		structs.WarnOnce(im.part, fmt.Errorf("the parameters that %s gives for %s are left out: %w", im.hsonFile.name, o.typeName, im.whyUnnamed(o.typeName)))
		return nil
	case o.layout == nil:
		return fault.With(fmt.Errorf("its parameters cannot be compared: %w", im.whyUnnamed(o.typeName)), fault.WayOut{Option: "anyway", Does: "takes all else"})
	}
	return im.compareValue(path.Join(parametersStep), o.parameters.Node(parametersStep, o.layout, im.stage), parameters)
}

// comparePlace takes an absent parent, position or rotation for none, as HSON does.
func (im *importer) comparePlace(path doc.Path, o *object, given *hsonObject) error {
	parentText := *cmp.Or(given.ParentID, new(""))
	parent, ok := structs.ParseID(parentText)
	if !ok && parentText != "" {
		return fmt.Errorf("the parentId %.60q is no id", parentText)
	}
	isReparented := parent != o.parent
	if isReparented {
		im.parents = append(im.parents, im.set(path.Join(parentStep), parent.String()))
	}
	positionAt, rotationAt := path.Join(localPositionStep), path.Join(localRotationStep)
	if parent == (structs.ID{}) {
		positionAt, rotationAt = path.Join(positionStep), path.Join(rotationStep)
	}
	place := im.placement(o)
	for i, wanted := range cmp.Or(given.Position, &[3]float64{}) {
		if isReparented || float32(wanted) != place.position[i] {
			im.values = append(im.values, im.set(positionAt.Join(axisSteps[i]), strconv.FormatFloat(wanted, 'g', -1, 64)))
		}
	}
	q := quaternion(*cmp.Or(given.Rotation, &[4]float64{3: 1}))
	length := q.length()
	if !(length > 1e-3 && length < 1e3) {
		return fmt.Errorf("the rotation %v is no quaternion x, y, z, w", q)
	}
	for i := range q {
		q[i] /= length
	}
	if own := quaternionOf(place.rotation); isReparented || !q.isNear(own, sameRotation) && !math.IsNaN(own.length()) {
		for i, angle := range q.angles() {
			im.values = append(im.values, im.set(rotationAt.Join(axisSteps[i]), structs.SpellFloat(angle)))
		}
	}
	return nil
}
