package gedit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/format/bina"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
)

// The sizes of the records.
const (
	worldSize  = 48
	objectSize = 152
	tagSize    = 32
	rangeSize  = 8
)

// A reader goes over the records twice: first to learn where everything starts,
// which alone gives the size of the parameters, and then to take them.
type reader struct {
	*stage
	splitter *structs.Splitter
	// uses says of each 4 bytes of the body what they are part of.
	uses    []use
	records []span
}

type span struct {
	at   uint64
	size int
}

type use uint8

const (
	inRecord use = 1 + iota
	startsTagData
)

// read parses a member without regard to templates.
func read(ctx context.Context, part doc.Part) (*stage, error) {
	data, err := part.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	s := &stage{part: part, data: slices.Clone(data)}
	bounds := structs.Bounds(part.File, data)
	frame, err := bina.Read(s.data, bounds)
	if err != nil {
		return nil, err
	}
	r := &reader{stage: s, uses: make([]use, len(frame.Body)/4+1)}
	if r.splitter, err = structs.NewSplitter(frame); err != nil {
		return nil, err
	}
	r.splitter.HasEmptyArrays, s.trailer = true, frame.Trailer
	world := fragment.NewGeditWorld()
	if err := world.Read(stream.FromBytes(s.data, bounds), nil, world); err != nil {
		return nil, err
	}
	if err := r.readObjects(ctx, world); err != nil {
		return nil, err
	}
	s.isShared, s.unwritable = r.splitter.IsShared, cmp.Or(s.unwritable, r.splitter.Leftover())
	if o := s.tooDeep(); o != nil {
		return nil, fault.Corrupt("%v is its own ancestor, or has more than %d", o, maxAncestors)
	}
	return s, nil
}

func (r *reader) readObjects(ctx context.Context, world *fragment.GeditWorld) error {
	refs, err := world.Objects()
	if err != nil {
		return err
	}
	r.mark(0, worldSize)
	r.markList(world.List, len(refs))
	r.expectZero(structs.IsZero(world.Reserved), 0)
	for i, ref := range refs {
		if err := cmp.Or(ctx.Err(), r.markObject(ref)); err != nil {
			return fault.At(err, fmt.Sprintf("objects.%d", i), -1)
		}
	}
	r.splitter.FindArrays(func(at int) bool { return r.useAt(uint64(at)) == inRecord })
	for _, list := range r.records {
		if _, err := r.splitter.Record(list.at, list.size); err != nil {
			return err
		}
	}
	r.objects, r.byID = make([]*object, len(refs)), make(map[structs.ID]*object, len(refs))
	for i, ref := range refs {
		o, err := r.object(ref)
		if err == nil && (r.byID[o.id] != nil || o.id == structs.ID{}) {
			err = fault.Corrupt("%v has the id %v, which is zero or that of another object", o, o.id)
		}
		if err != nil {
			return fault.At(err, fmt.Sprintf("objects.%d", i), -1)
		}
		r.objects[i], r.byID[o.id] = o, o
	}
	return nil
}

func (r *reader) useAt(at uint64) use { return r.uses[min(at/4, uint64(len(r.uses)-1))] }

// markBytes notes bytes that a spec reads. Those outside the body are refused when they are taken.
func (r *reader) markBytes(at uint64, size int, as use) {
	r.splitter.Start(at)
	for i := at / 4; i < min((at+uint64(size))/4, uint64(len(r.uses)-1)); i++ {
		r.uses[i] = as
	}
}

// mark is markBytes for a record that no edit patches.
func (r *reader) mark(at uint64, size int) {
	if size > 0 {
		r.markBytes(at, size, inRecord)
		r.records = append(r.records, span{at, size})
	}
}

func (r *reader) markList(list *fragment.GeditWorld_Array, count int) {
	r.mark(list.OfsItems, count*bina.PointerSize)
	r.expectZero(list.Reserved == 0, list.OfsItems)
}

func (r *reader) expectZero(isZero bool, near uint64) {
	if !isZero && r.unwritable == nil {
		r.unwritable = fault.Unsupported("cannot be rewritten without loss: a reserved field of the record or list at 0x%X is not zero", bina.HeaderSize+near)
	}
}

func (r *reader) markObject(ref *fragment.GeditWorld_ObjectRef) error {
	stored, err := ref.Object()
	if err != nil {
		return err
	}
	tags, err := stored.Tags()
	if err != nil {
		return err
	}
	r.markBytes(ref.OfsObject, objectSize, inRecord)
	r.markList(stored.TagList, len(tags))
	r.splitter.Start(stored.OfsParameters)
	if stored.Flags&hasHeaderFlag != 0 && stored.OfsParameters >= structs.HeaderSize {
		r.markBytes(stored.OfsParameters-structs.HeaderSize, structs.HeaderSize, inRecord)
	}
	for _, ref := range tags {
		t, err := ref.Tag()
		if err != nil {
			return err
		}
		r.mark(ref.OfsTag, tagSize)
		r.expectZero(t.Reserved == 0, ref.OfsTag)
		if r.useAt(t.OfsData) != inRecord {
			r.markBytes(t.OfsData, 4, startsTagData)
		}
	}
	return nil
}

func (r *reader) object(ref *fragment.GeditWorld_ObjectRef) (*object, error) {
	stored, _ := ref.Object() // markObject has read it, and its tags
	tags, _ := stored.Tags()
	o := &object{flags: stored.Flags, id: structs.ID(stored.Id), parent: structs.ID(stored.ParentId),
		world: transformOf(stored.World), local: transformOf(stored.Local),
		parameters: &structs.Block{}, hasNullParameters: stored.OfsParameters == 0}
	var errs [4]error
	o.record, errs[0] = r.splitter.Record(ref.OfsObject, objectSize)
	o.typeName, errs[1] = stored.TypeName.Value()
	o.name, errs[2] = stored.Name.Value()
	if r.useAt(stored.OfsParameters) == 0 { // empty ones start where something else does
		o.parameters, errs[3] = r.splitter.Block(stored.OfsParameters)
	}
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if o.flags&hasHeaderFlag != 0 {
		data, _ := r.splitter.Record(stored.OfsParameters-structs.HeaderSize, structs.HeaderSize)
		if o.header = structs.ReadHeader(data); o.header == nil {
			return nil, fault.Corrupt("the flags of %v promise a REF2 header before its parameters, but there is none", o)
		}
	}
	for _, ref := range tags {
		stored, _ := ref.Tag()
		t, err := r.tag(stored)
		if err == nil && o.tag(t.name) != nil {
			err = fault.Unsupported("%v has two tags named %q", o, t.name)
		}
		if err != nil {
			return nil, err
		}
		o.tags = append(o.tags, t)
	}
	return o, nil
}

func (r *reader) tag(stored *fragment.GeditWorld_Tag) (t tag, err error) {
	t.storedSize = stored.LenData
	if t.name, err = stored.Name.Value(); err != nil {
		return t, err
	}
	ranges, err := stored.RangeSpawning()
	switch {
	case err != nil:
	case ranges != nil:
		t.ranges = [2]float32{ranges.RangeIn, ranges.RangeOut}
		t.record, err = r.splitter.Record(stored.OfsData, rangeSize)
	case r.useAt(stored.OfsData) == inRecord:
		t.data = &structs.Block{}
	default:
		t.data, err = r.splitter.Block(stored.OfsData)
	}
	return t, err
}

func transformOf(t *fragment.GeditWorld_Transform) transform {
	return transform{vector{t.Position.X, t.Position.Y, t.Position.Z}, vector{t.Rotation.X, t.Rotation.Y, t.Rotation.Z}}
}
