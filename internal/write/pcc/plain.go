package pcc

import (
	"bytes"
	"io"
	"sort"
)

// A piece is a run of the new plain package.
type piece struct {
	offset, size int64
	// origin is where the run, or what it replaces, lies in the original's plain package.
	origin int64
	// content is nil for a run that is copied from there.
	content io.ReaderAt
}

// plainPackage is the new package, uncompressed. Most of it only points into
// the original, so it takes little memory.
type plainPackage struct {
	original io.ReaderAt
	pieces   []piece
	size     int64
}

// copy appends a run of the original.
func (p *plainPackage) copy(origin, size int64) {
	if n := len(p.pieces); n > 0 {
		if last := &p.pieces[n-1]; last.content == nil && last.origin+last.size == origin {
			last.size += size
			p.size += size
			return
		}
	}
	p.add(origin, size, nil)
}

// put appends new bytes.
func (p *plainPackage) put(origin int64, data []byte) {
	p.add(origin, int64(len(data)), bytes.NewReader(data))
}

func (p *plainPackage) add(origin, size int64, content io.ReaderAt) {
	if size > 0 {
		p.pieces = append(p.pieces, piece{p.size, size, origin, content})
		p.size += size
	}
}

// from returns the pieces from the one that holds offset.
func (p *plainPackage) from(offset int64) []piece {
	return p.pieces[sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].offset+p.pieces[i].size > offset }):]
}

// read fills buffer, which must end within the package.
func (p *plainPackage) read(buffer []byte, offset int64) error {
	for _, piece := range p.from(offset) {
		if len(buffer) == 0 {
			break
		}
		source, at := piece.content, offset-piece.offset
		part := buffer[:min(int64(len(buffer)), piece.size-at)]
		if source == nil {
			source, at = p.original, at+piece.origin
		}
		if err := readAt(source, part, at); err != nil {
			return err
		}
		buffer, offset = buffer[len(part):], offset+int64(len(part))
	}
	return nil
}

// originOf returns where a range would lie in the original, and whether it is a mere copy from there.
func (p *plainPackage) originOf(offset, size int64) (origin int64, isCopy bool) {
	first := p.from(offset)[0]
	return first.origin + offset - first.offset, first.content == nil && offset+size <= first.offset+first.size
}

func readAt(source io.ReaderAt, buffer []byte, offset int64) error {
	_, err := io.ReadFull(io.NewSectionReader(source, offset, int64(len(buffer))), buffer)
	return err
}
