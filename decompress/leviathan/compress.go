package leviathan

import (
	"bytes"
	"sync"
)

// The games decode with Oodle itself, which may assume more than [Decode] checks.
// So the encoder keeps to these bounds, which every real stream does.
const (
	minDistance = 8
	// A match starts at least matchMargin before the end of its half, and ends at least lastLiterals before it.
	matchMargin, lastLiterals = 17, 8
	minLZHalf                 = 350
	// An array is coded only from minCoded bytes on, and has six streams above maxHuffman3.
	minCoded, maxHuffman3 = 33, 4301
	// maxWorkPercent bounds the lists of a half, as a decoder holds them, by the size of the half.
	maxWorkPercent = 168
)

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// Compress appends a stream that yields src to dst, and returns the result. The
// same src always gives the same stream. It is safe for concurrent use.
//
// Each block is decoded again, and stored as it is if it does not come back or has
// not shrunk. So the stream is at most 2 bytes longer than src for each 256 KiB.
func Compress(dst, src []byte) []byte {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	const restart, stored = 0x80, 0x40
	for start := 0; start < len(src); start += blockSize {
		block, header := src[start:min(start+blockSize, len(src))], byte(0x0C)
		if start == 0 {
			header |= restart
		}
		if body := e.block(block, start == 0); body != nil {
			dst = append(append24(append(dst, header, codecLeviathan), len(body)-1), body...)
		} else {
			dst = append(append(dst, header|stored, codecLeviathan), block...)
		}
	}
	return dst
}

// encoder is the reusable working memory for one block at a time.
type encoder struct {
	parser
	lists
	huffman huffmanEncoder
	body    []byte
	// check has some bytes of an earlier block, and then room for this one.
	check [checkOrigin + blockSize]byte
}

// checkOrigin is a place after the start of a stream that selects strings as the start of a block does.
const checkOrigin = maxLiteralStrings

// block returns the body of a block, or nil if it is to be stored. A block refers to
// no other, so that only the first bytes of the first are special.
func (e *encoder) block(src []byte, isFirst bool) []byte {
	const quantumHeader = 3
	e.parser.reset()
	e.body = e.body[:0]
	for start := 0; start < len(src); start += halfSize {
		e.half(src[:min(start+halfSize, len(src))], start, isFirst)
	}
	if quantumHeader+len(e.body) >= len(src) || !e.comesBack(src, isFirst) {
		return nil
	}
	return e.body
}

// half appends src[start:] to the body: as LZ data if that is smaller and within the bounds, or else stored.
func (e *encoder) half(src []byte, start int, isFirst bool) {
	const isHalf = 1 << 23
	plain, at := src[start:], len(e.body)
	if len(plain) >= minLZHalf {
		e.body = append24(e.body, 0)
		mode, ok := e.appendLZ(src, start, isFirst)
		if size := len(e.body) - at - 3; ok && size < len(plain) {
			append24(e.body[:at], isHalf|int(mode)<<19|size)
			return
		}
	}
	e.body = append(append24(e.body[:at], isHalf|len(plain)), plain...)
}

func (e *encoder) comesBack(src []byte, isFirst bool) bool {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	origin, body := checkOrigin, e.body
	if isFirst {
		origin = 0
	}
	out := e.check[:origin+len(src)]
	for start := origin; start < len(out); start += halfSize {
		var err error
		if body, err = d.half(out[:min(start+halfSize, len(out))], start, body); err != nil {
			return false
		}
	}
	return len(body) == 0 && bytes.Equal(out[origin:], src)
}

func append24(dst []byte, v int) []byte { return append(dst, byte(v>>16), byte(v>>8), byte(v)) }
