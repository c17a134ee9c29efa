package feed

import "example.com/kdump/decompress"

// Blocks are those of an original's stream that a new stream can take over compressed.
type Blocks struct {
	file     *decompress.Layer
	byOffset map[int64]decompress.Block
}

// BlocksOf returns the blocks of a layer that have the size which is written.
// file is the layer that stores them.
func BlocksOf(layer, file *decompress.Layer) *Blocks {
	b := &Blocks{file, map[int64]decompress.Block{}}
	for _, block := range layer.Blocks() {
		if block.Size == BlockSize {
			b.byOffset[block.Offset] = block
		}
	}
	return b
}

// A Placing says how parts are laid out, one after the other.
//
// Blocks have a fixed size, so a part that grows by a byte would change every
// block after it. Zeros before a run of kept parts can make up for that: a run
// that moves by whole blocks keeps them.
type Placing struct {
	// Align is a power of two that each part's offset is a multiple of.
	Align int64
	// LongRun is the size from which a run is worth those zeros.
	LongRun int64
	// Old is nil if no block can be kept.
	Old *Blocks
}

// Place sets the parts' offsets, and returns their stream.
func (p Placing) Place(parts []Part) Stream {
	s := Stream{Parts: parts, stored: map[int64]Range{}}
	for len(parts) > 0 {
		count, size := p.run(parts)
		start, origin := p.aligned(s.Size), parts[0].Origin
		if size >= p.LongRun {
			start += (origin - start) & (BlockSize - 1)
		}
		for old := (origin + BlockSize - 1) &^ (BlockSize - 1); old+BlockSize <= origin+size; old += BlockSize {
			if block, ok := p.Old.byOffset[old]; ok && (start-origin)%BlockSize == 0 {
				s.stored[old+start-origin] = Range{p.Old.file, block.StoredOffset, block.StoredSize}
			}
		}
		s.Size = start
		for i := range parts[:count] {
			parts[i].Offset = p.aligned(s.Size)
			s.Size = parts[i].Offset + parts[i].Size
		}
		parts = parts[count:]
	}
	return s
}

// run measures the first parts that the original has back to back as well. If
// the first is not kept, that is a run of one, with no size.
func (p Placing) run(parts []Part) (count int, size int64) {
	origin := parts[0].Origin
	if p.Old == nil || len(p.Old.byOffset) == 0 || !parts[0].Kept || origin != p.aligned(origin) {
		return 1, 0
	}
	for _, part := range parts {
		if part.Size > 0 {
			if !part.Kept || part.Origin != p.aligned(origin+size) {
				break
			}
			size = part.Origin + part.Size - origin
		}
		count++
	}
	return count, size
}

func (p Placing) aligned(offset int64) int64 { return (offset + p.Align - 1) &^ (p.Align - 1) }
