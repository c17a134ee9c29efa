package decompress

import (
	"fmt"
	"io"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/blocks"
	"example.com/kdump/internal/parse/stream"
)

// bounds holds a parser of tables that take size bytes to the limits.
func (f *File) bounds(size int64) stream.Options {
	return stream.Bounded(size, f.options.Limits.Tables, f.options.Limits.Count)
}

func (l *Layer) stream() *kaitai.Stream { return stream.New(l.source, l.Size, l.file.bounds(l.Size)) }

// seek moves a stream to an offset that is not negative, and returns it.
func seek(s *kaitai.Stream, offset int64) *kaitai.Stream {
	_, _ = s.Seek(offset, io.SeekStart) // only a negative one fails
	return s
}

// checkCount holds the count of the table at offset to its limit, and moves s there.
func checkCount(s *kaitai.Stream, field string, offset, count int64) error {
	return fault.At(stream.CheckCount(seek(s, offset), count), field, offset)
}

// eachItem parses the table at offset into one value, an item at a time, and calls
// visit with each. The whole table would take ten times the memory of what is kept.
func eachItem[Item, Parent, Root any, Parser interface {
	*Item
	Read(*kaitai.Stream, Parent, Root) error
}](s *kaitai.Stream, field string, offset, count int64, parent Parent, root Root, visit func(int, Parser) error) error {
	if err := checkCount(s, field, offset, count); err != nil {
		return err
	}
	item := Parser(new(Item))
	for i := range int(count) {
		*item = *new(Item)
		err := item.Read(seek(s, offset), parent, root)
		if err == nil {
			offset, _ = stream.Pos(s) // visit may move the stream
			err = visit(i, item)
		}
		if err != nil {
			return fault.At(err, fmt.Sprint(field, ".", i), -1)
		}
	}
	return nil
}

func (f *File) checkTableSize(size int64) error {
	if limit := f.options.Limits.Tables; size > limit {
		return fault.OverLimit("tables", limit, "its tables take %d bytes", size)
	}
	return nil
}

// checkMembers holds the count of members, and the bytes of their names, to the limits.
func (f *File) checkMembers(count, nameBytes int64) error {
	switch limits := f.options.Limits; {
	case count > limits.Count:
		return fault.OverLimit("count", limits.Count, "has at least %d members", count)
	case nameBytes > limits.Tables:
		return fault.OverLimit("tables", limits.Tables, "its members' names take at least %d bytes", nameBytes)
	}
	return nil
}

// checkDepth holds the folders of a stored path to their limit.
func (f *File) checkDepth(path string) error {
	path = strings.TrimLeft(path, `/\`)
	if depth, limit := strings.Count(path, "/")+strings.Count(path, `\`), f.options.Limits.Depth; int64(depth) > limit {
		return fault.OverLimit("depth", limit, "the name %.40q is %d folders deep", path, depth)
	}
	return nil
}

// checkExpansion refuses stored bytes that claim to decode to too much. Blocks
// that are already known to be unreadable decode to nothing.
func (f *File) checkExpansion(sources ...*blocks.Source) error {
	var plain int64
	for _, source := range sources {
		plain += source.Size()
		for _, lost := range source.Unreadable() {
			plain -= lost.Size
		}
	}
	return f.checkPlainSize(plain)
}

func (f *File) checkPlainSize(plain int64) error {
	if limit := f.options.Limits.Expansion; plain > freeExpansion && plain/f.size >= limit {
		return fault.OverLimit("expansion", limit, "decodes to %d bytes, %d times its size", plain, plain/f.size)
	}
	return nil
}

// cutShort is the error of all blocks that lie beyond the end of the file.
func (f *File) cutShort(needed int64) error {
	return fault.InLayer(fault.Corrupt("cut short: its tables call for %d bytes, and it has %d", needed, f.size), "file")
}
