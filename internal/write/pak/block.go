package pak

import (
	"bytes"
	"sync"

	"github.com/andybalholm/brotli"
)

// Higher qualities take several times as long to save a few percent. The window
// is the smallest that spans a block.
var compressors = sync.Pool{New: func() any {
	return brotli.NewWriterOptions(nil, brotli.WriterOptions{Quality: 5, LGWin: 17})
}}

// appendShorter appends plain as Brotli if that is shorter, or else as it is.
func appendShorter(out, plain []byte) (_ []byte, shrank bool) {
	w := compressors.Get().(*brotli.Writer)
	defer compressors.Put(w)
	buffer := bytes.NewBuffer(out)
	w.Reset(buffer)
	_, err := w.Write(plain)
	if err == nil && w.Close() == nil && buffer.Len()-len(out) < len(plain) {
		return buffer.Bytes(), true
	}
	return append(buffer.Bytes()[:len(out)], plain...), false
}

// appendBlock pads a short block that does not shrink to a whole one, since
// readers disagree on how to read it otherwise.
func appendBlock(out, block []byte) (_ []byte, padding int) {
	packed, shrank := appendShorter(out, block)
	if shrank || len(block) == blockSize {
		return packed, 0
	}
	whole := make([]byte, blockSize)
	copy(whole, block)
	packed, _ = appendShorter(packed[:len(out)], whole)
	return packed, blockSize - len(block)
}
