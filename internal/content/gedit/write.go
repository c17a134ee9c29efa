package gedit

import (
	"encoding/binary"
	"math"

	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/format/bina"
)

// The offsets in the world, in an object and in a tag.
const (
	objectsAt = 0x10

	typeAt, nameAt, idAt, parentAt = 0x08, 0x10, 0x20, 0x30
	worldAt, localAt               = 0x40, 0x58
	tagsAt, parametersAt           = 0x70, 0x90

	tagNameAt, tagSizeAt, tagDataAt = 8, 16, 24
)

// patch puts into the member all that keeps its size. Parameters are slices of it already.
func (s *stage) patch() []byte {
	for _, o := range s.objects {
		o.putNumbers(o.record)
		for _, t := range o.tags {
			if t.data == nil {
				putFloats(t.record, t.ranges[:])
			}
		}
	}
	return s.data
}

func (o *object) putNumbers(record []byte) {
	binary.LittleEndian.PutUint64(record, o.flags)
	copy(record[idAt:], o.id[:])
	copy(record[parentAt:], o.parent[:])
	putFloats(putFloats(record[worldAt:], o.world.position[:]), o.world.rotation[:])
	putFloats(putFloats(record[localAt:], o.local.position[:]), o.local.rotation[:])
}

func putFloats(to []byte, floats []float32) (rest []byte) {
	for _, f := range floats {
		binary.LittleEndian.PutUint32(to, math.Float32bits(f))
		to = to[4:]
	}
	return to
}

// write lays the member out as the games and HedgeSet do.
func (s *stage) write() ([]byte, error) {
	if s.unwritable != nil {
		return nil, s.unwritable
	}
	w := &writer{}
	w.Body = make([]byte, 0, len(s.data))
	w.Reserve(worldSize)
	list := w.list(objectsAt, len(s.objects))
	records, tagRecords := make([]int, len(s.objects)), []int(nil)
	for i, o := range s.objects {
		records[i] = w.record(objectSize)
		w.Point(list+i*bina.PointerSize, records[i])
		tagRecords = w.object(o, records[i], tagRecords)
	}
	for i, o := range s.objects {
		w.parameters(o, records[i])
		for _, t := range o.tags {
			w.tagData(t, tagRecords[0])
			tagRecords = tagRecords[1:]
		}
	}
	data, err := w.Finish()
	return append(data, s.trailer...), err
}

type writer struct{ bina.Writer }

func (w *writer) record(size int) (at int) {
	w.Align(structs.Alignment)
	return w.Reserve(size)
}

// list adds room for pointers, and fills in the dynamic array that holds them.
func (w *writer) list(array, count int) (at int) {
	if count > 0 {
		at = w.record(count * bina.PointerSize)
		w.Point(array, at)
		w.PutUint64(array+8, uint64(count))
		w.PutUint64(array+16, uint64(count))
	}
	return at
}

func (w *writer) text(at int, text string) {
	if text != "" {
		w.PointToString(at, text)
	}
}

// object fills in a record, and appends to tagRecords where it has put its tags.
func (w *writer) object(o *object, at int, tagRecords []int) []int {
	o.putNumbers(w.Body[at:])
	w.text(at+typeAt, o.typeName)
	w.text(at+nameAt, o.name)
	list := w.list(at+tagsAt, len(o.tags))
	for i, t := range o.tags {
		record := w.record(tagSize)
		w.Point(list+i*bina.PointerSize, record)
		w.text(record+tagNameAt, t.name)
		w.PutUint64(record+tagSizeAt, t.storedSize)
		tagRecords = append(tagRecords, record)
	}
	return tagRecords
}

func (w *writer) parameters(o *object, record int) {
	if o.hasNullParameters {
		return
	}
	w.Align(structs.Alignment)
	if o.header != nil {
		w.Append(o.header.Data)
	}
	w.Point(record+parametersAt, o.parameters.Put(&w.Writer))
}

func (w *writer) tagData(t tag, record int) {
	if t.data != nil {
		w.Align(structs.Alignment)
		w.Point(record+tagDataAt, t.data.Put(&w.Writer))
		return
	}
	w.Point(record+tagDataAt, w.Align(4))
	var data [rangeSize]byte
	putFloats(data[:], t.ranges[:])
	w.Append(data[:])
}
