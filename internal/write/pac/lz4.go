package pac

import (
	"slices"

	"example.com/kdump/internal/write/feed"
)

const chunkSize = feed.BlockSize

func encodeLZ4(b *feed.Batch, keep []span, _ bool) encoded {
	e := encoded{bytes: b.Packed}
	offset := b.Offset
	for chunk, stored := range b.Blocks() {
		before, bounds := len(e.bytes), span{offset, offset + int64(len(chunk))}
		switch keep := clip(keep, bounds); {
		case stored != nil:
			e.bytes = append(e.bytes, stored...)
		case keep != nil:
			e.spliceLZ4(chunk, bounds, keep)
		default:
			e.bytes = appendLZ4(e.bytes, chunk)
		}
		e.chunks, offset = append(e.chunks, int32(len(e.bytes)-before)), bounds.to
	}
	b.Packed = e.bytes
	return e
}

// spliceLZ4 makes one block in which the spans to keep are literals that no match
// refers to. It compresses the stretches around them one by one. Each of those
// blocks starts and ends with literals, which merge with the span between.
func (e *encoded) spliceLZ4(chunk []byte, bounds span, keep []span) {
	written := bounds.from
	literalsUpTo := func(end int64, matchNibble byte) {
		e.bytes = appendToken(e.bytes, int(end-written), matchNibble)
		for _, s := range clip(keep, span{written, end}) {
			e.verbatim = append(e.verbatim, verbatim{s, int64(len(e.bytes)) + s.from - written})
		}
		e.bytes = append(e.bytes, chunk[written-bounds.from:end-bounds.from]...)
	}
	from := bounds.from
	for _, kept := range append(slices.Clip(keep), span{bounds.to, bounds.to}) {
		if from < kept.from {
			block := appendLZ4(nil, chunk[from-bounds.from:kept.from-bounds.from])
			if leading, at := readLength(block, 1, block[0]>>4); at+leading < len(block) {
				last, trailing := lastSequence(block)
				literalsUpTo(from+int64(leading), block[0]&0xF)
				e.bytes, written = append(e.bytes, block[at+leading:last]...), kept.from-int64(trailing)
			}
		}
		from = kept.to
	}
	literalsUpTo(bounds.to, 0)
}

// readLength adds to a token's nibble the bytes that extend it, from block[at].
func readLength(block []byte, at int, nibble byte) (length, next int) {
	length = int(nibble)
	for more := nibble == 15; more; at++ {
		length, more = length+int(block[at]), block[at] == 255
	}
	return length, at
}

// lastSequence finds the sequence that ends a block, which has only literals.
func lastSequence(block []byte) (start, literals int) {
	for {
		literals, at := readLength(block, start+1, block[start]>>4)
		if at+literals == len(block) {
			return start, literals
		}
		_, start = readLength(block, at+literals+2, block[start]&0xF)
	}
}
