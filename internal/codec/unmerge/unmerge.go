// Package unmerge makes a BINA file of a member that PACx 201 keeps without its
// header, strings and offset table. The result is what HedgeArcPack extracts.
package unmerge

import "encoding/binary"

const headerSize = 0x40

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// A File is all of a BINA file but its body.
type File struct {
	order       byteOrder
	magic       string
	bodySize    int64
	pointers    []pointer
	offsetTable []byte
	strings     []string
	stringsSize int64
}

// A pointer's position and target count from the start of the body.
type pointer struct{ position, target uint32 }

// New returns a file without pointers or strings.
func New(bodySize int64, bigEndian bool) *File {
	if bigEndian {
		return &File{order: binary.BigEndian, magic: "BINA200B", bodySize: bodySize}
	}
	return &File{order: binary.LittleEndian, magic: "BINA200L", bodySize: bodySize}
}

// AddString appends a string, and returns the target that points to it.
func (f *File) AddString(text string) uint32 {
	target := f.bodySize + f.stringsSize
	f.strings = append(f.strings, text)
	f.stringsSize += int64(len(text)) + 1
	return uint32(target)
}

// AddPointer sets a pointer that lies within the body, after those added before.
func (f *File) AddPointer(position, target uint32) {
	step := position / 4
	if len(f.pointers) > 0 {
		step -= f.pointers[len(f.pointers)-1].position / 4
	}
	f.pointers = append(f.pointers, pointer{position, target})
	// The top two bits of a step give its length.
	switch {
	case step < 1<<6:
		f.offsetTable = append(f.offsetTable, 1<<6|byte(step))
	case step < 1<<14:
		f.offsetTable = binary.BigEndian.AppendUint16(f.offsetTable, 2<<14|uint16(step))
	default:
		f.offsetTable = binary.BigEndian.AppendUint32(f.offsetTable, 3<<30|step)
	}
}

// Size returns the size of the whole file.
func (f *File) Size() int64 { return f.offsetTableStart() + padded(int64(len(f.offsetTable))) }

func (f *File) offsetTableStart() int64 { return padded(headerSize + f.bodySize + f.stringsSize) }

func padded(size int64) int64 { return (size + 3) &^ 3 }

// Build fills dst, which has the file's Size, around the stored body. It has the
// form of a codec, and never fails.
func (f *File) Build(dst, body []byte) error {
	clear(dst)
	size, tableStart := f.Size(), f.offsetTableStart()
	header := f.order.AppendUint32(append(dst[:0], f.magic...), uint32(size))
	header = f.order.AppendUint16(header, 1) // the count of blocks
	header = append(header, "\x00\x00DATA"...)
	for _, n := range []int64{size - 16, f.bodySize, tableStart - headerSize - f.bodySize, size - tableStart} {
		header = f.order.AppendUint32(header, uint32(n))
	}
	f.order.PutUint16(dst[len(header):], 0x18) // the padding before the body

	at := headerSize + copy(dst[headerSize:], body)
	for _, p := range f.pointers {
		f.order.PutUint32(dst[headerSize+int64(p.position):], p.target)
	}
	for _, text := range f.strings {
		at += copy(dst[at:], text) + 1
	}
	copy(dst[tableStart:], f.offsetTable)
	return nil
}
