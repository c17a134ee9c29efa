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
}

// A Pointer is one that the offset table lists.
type Pointer struct {
	At int
	To uint64
	// IsString says that it leads into the string table, to Text.
	IsString bool
	Text     string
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
	return &File{Body: frame.Body, Trailer: data[frame.LenFile:], frame: frame}, nil
}

// Pointers returns the listed pointers in ascending order of position. With an
// error, it returns those before the damage.
func (f *File) Pointers() ([]Pointer, error) {
	listed := f.frame.OffsetTable.Pointers
	pointers := make([]Pointer, 0, len(listed))
	texts := map[uint64]string{}
	free := 0 // the end of the previous pointer
	for i, entry := range listed {
		if isPadding, _ := entry.IsPadding(); isPadding { // a comparison cannot fail
			continue
		}
		p, err := f.pointer(entry, free, texts)
		if err != nil {
			return pointers, fault.At(err, fmt.Sprintf("offset_table.pointers.%d", i), -1)
		}
		pointers, free = append(pointers, p), p.At+PointerSize
	}
	return pointers, nil
}

// pointer reads each string once, however many pointers share it.
func (f *File) pointer(entry *fragment.BinaFile_Pointer, free int, texts map[uint64]string) (p Pointer, err error) {
	at, _ := entry.Position() // nor can a sum
	if at < int64(free) || at%PointerSize != 0 || at+PointerSize > int64(len(f.Body)) {
		return p, fault.Corrupt("found a pointer at 0x%X, but expected a new multiple of 8 within the body", HeaderSize+at)
	}
	p.At = int(at)
	if p.To, err = entry.OfsTarget(); err != nil {
		return p, err
	}
	if p.IsString, err = entry.IsString(); err != nil || !p.IsString {
		return p, err
	}
	var isKnown bool
	if p.Text, isKnown = texts[p.To]; !isKnown {
		p.Text, err = entry.String()
		texts[p.To] = p.Text
	}
	return p, err
}
