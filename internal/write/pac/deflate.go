package pac

import (
	"bytes"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"example.com/kdump/internal/write/feed"
)

var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, 6) // it fails only for a level that does not exist
	return w
}}

// encodeDeflate gives blocks that end on a whole byte and refer to nothing before
// them, so the batches of an image join into one stream.
func encodeDeflate(b *feed.Batch, keep []span, last bool) encoded {
	e := encoded{bytes: b.Packed}
	from := int64(0)
	for _, kept := range keep {
		e.bytes = appendDeflate(e.bytes, b.Plain[from:kept.from-b.Offset])
		from = kept.to - b.Offset
		for block := range slices.Chunk(b.Plain[kept.from-b.Offset:from], math.MaxUint16) {
			e.bytes = appendStoredHeader(e.bytes, 0, uint16(len(block)))
			kept.to = kept.from + int64(len(block))
			e.verbatim = append(e.verbatim, verbatim{kept, int64(len(e.bytes))})
			e.bytes, kept.from = append(e.bytes, block...), kept.to
		}
	}
	e.bytes = appendDeflate(e.bytes, b.Plain[from:])
	if last {
		e.bytes = appendStoredHeader(e.bytes, 1, 0)
	}
	b.Packed = e.bytes
	return e
}

func appendDeflate(out, plain []byte) []byte {
	if len(plain) == 0 {
		return out
	}
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	buffer := bytes.NewBuffer(out)
	w.Reset(buffer)
	// Writing to memory cannot fail.
	_, _ = w.Write(plain)
	_ = w.Flush()
	return buffer.Bytes()
}

func appendStoredHeader(out []byte, final byte, size uint16) []byte {
	return le.AppendUint16(le.AppendUint16(append(out, final), size), ^size)
}
