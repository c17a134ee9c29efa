// Package bina reads and writes the frame that many members of a PACx archive
// share: a body, the strings that it points to, and a table of its pointers.
package bina

import (
	"fmt"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
)

const (
	// HeaderSize is where the body starts. Pointers count from there.
	HeaderSize = 64
	// PointerSize is the size of a pointer, and its alignment.
	PointerSize = 8
)

// A File is the frame of a member.
type File struct {
	// Body is a slice of the bytes that Read was given.
	Body []byte
	// Trailer is what some tools leave after the end.
	Trailer []byte

	frame *fragment.BinaFile
	texts map[uint64]string
}

// A Pointer is one that the offset table lists.
type Pointer struct {
	At int
	To uint64
	// IsString says that it leads into the string table.
	IsString bool

	index int // in the table
}

// Read parses the frame of a member with 64-bit pointers.
func Read(data []byte, bounds stream.Options) (*File, error) {
	frame := fragment.NewBinaFile()
	if err := frame.Read(stream.FromBytes(data, bounds), nil, frame); err != nil {
		return nil, err
	}
	if frame.Version != "210L" {
		return nil, fault.At(fault.Unsupported("found BINA%s, but only the content of BINA210L is known", frame.Version), "version", 4)
	}
	return &File{Body: frame.Body, Trailer: data[frame.LenFile:], frame: frame, texts: map[uint64]string{}}, nil
}

// Pointers returns the listed pointers in ascending order of position. With an
// error, it returns those before the damage.
func (f *File) Pointers() ([]Pointer, error) {
	listed := f.frame.OffsetTable.Pointers
	pointers := make([]Pointer, 0, len(listed))
	free := 0 // the end of the previous pointer
	for i, entry := range listed {
		if isPadding, _ := entry.IsPadding(); isPadding { // a comparison cannot fail
			continue
		}
		p, err := f.pointer(i, free)
		if err != nil {
			return pointers, atPointer(err, i)
		}
		pointers, free = append(pointers, p), p.At+PointerSize
	}
	return pointers, nil
}

func (f *File) pointer(index, free int) (p Pointer, err error) {
	entry := f.frame.OffsetTable.Pointers[index]
	at, _ := entry.Position() // a sum cannot fail
	if at < int64(free) || at%PointerSize != 0 || at+PointerSize > int64(len(f.Body)) {
		return p, fault.Corrupt("found a pointer at 0x%X, but expected a new multiple of 8 within the body", HeaderSize+at)
	}
	p.At, p.index = int(at), index
	if p.To, err = entry.OfsTarget(); err == nil {
		p.IsString, err = entry.IsString()
	}
	return p, err
}

// Text returns the string that a pointer leads to. It reads each once, however many pointers share it.
func (f *File) Text(p Pointer) (text string, err error) {
	text, isKnown := f.texts[p.To]
	if isKnown {
		return text, nil
	}
	if text, err = f.frame.OffsetTable.Pointers[p.index].String(); err != nil {
		return "", atPointer(err, p.index)
	}
	f.texts[p.To] = text
	return text, nil
}

func atPointer(err error, index int) error {
	return fault.At(err, fmt.Sprintf("offset_table.pointers.%d", index), -1)
}
