package feed

import (
	"io"
	"iter"
	"slices"
	"sort"
)

// A Part is a range of a stream, and where its bytes come from.
type Part struct {
	Offset, Size int64
	Content      io.ReaderAt
	// Kept is set if the original's stream has the same bytes, at Origin.
	Kept   bool
	Origin int64
}

// A Stream is its parts, in ascending order, with zeros between them.
type Stream struct {
	Parts []Part
	Size  int64

	// stored has, by their offsets, the blocks that the original holds compressed.
	stored map[int64]Range
}

// ReadAll has every block read from the parts, and none taken from the original.
func (s *Stream) ReadAll() { s.stored = nil }

// A Batch is a range of a stream.
type Batch struct {
	Offset int64
	// Plain and Pieces leave out the blocks that Blocks gives as stored.
	Plain  []byte
	Pieces []Piece
	// Packed starts empty, and is for the encoder's output.
	Packed []byte

	stored [BatchSize / BlockSize][]byte
}

// A Piece is as much of one part as was read at a stretch.
type Piece struct {
	Part  int
	First bool // it starts its part
	Bytes []byte
}

// Blocks yields the range of Plain for each block. If the original has the block
// compressed, it comes with those bytes, and the range has not been filled.
func (b *Batch) Blocks() iter.Seq2[[]byte, []byte] {
	return func(yield func(plain, stored []byte) bool) {
		i := 0
		for plain := range slices.Chunk(b.Plain, BlockSize) {
			stored := b.stored[i]
			if len(stored) == 0 {
				stored = nil
			}
			if !yield(plain, stored) {
				return
			}
			i++
		}
	}
}

func (b *Batch) read(s Stream, offset int64) error {
	size := min(BatchSize, s.Size-offset)
	b.Offset, b.Plain, b.Pieces, b.Packed = offset, resized(b.Plain, size), b.Pieces[:0], b.Packed[:0]
	unread := int64(0)
	for i := range b.stored {
		at := int64(i) * BlockSize
		old := s.stored[offset+at]
		b.stored[i] = resized(b.stored[i], old.Size)
		if old.Size == 0 {
			continue
		}
		if err := ReadAt(old.From, b.stored[i], old.Offset); err != nil {
			return err
		}
		if err := b.fill(s, unread, at); err != nil {
			return err
		}
		unread = at + BlockSize
	}
	return b.fill(s, unread, size)
}

func resized(buffer []byte, size int64) []byte { return slices.Grow(buffer[:0], int(size))[:size] }

// fill reads Plain[filled:end] from the parts.
func (b *Batch) fill(s Stream, filled, end int64) error {
	i := sort.Search(len(s.Parts), func(i int) bool { return s.Parts[i].Offset+s.Parts[i].Size > b.Offset+filled })
	for ; i < len(s.Parts) && s.Parts[i].Offset < b.Offset+end; i++ {
		part := s.Parts[i]
		start := part.Offset - b.Offset
		from, to := max(start, filled), min(start+part.Size, end)
		if from >= to {
			continue
		}
		clear(b.Plain[filled:from])
		if err := ReadAt(part.Content, b.Plain[from:to], from-start); err != nil {
			return err
		}
		b.Pieces, filled = append(b.Pieces, Piece{i, from == start, b.Plain[from:to]}), to
	}
	clear(b.Plain[filled:end])
	return nil
}
