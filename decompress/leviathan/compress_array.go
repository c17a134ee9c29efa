package leviathan

import (
	"encoding/binary"
	"math"
	"slices"
)

// A histogram counts each value of a byte.
type histogram [256]int32

func countBytes(data []byte) *histogram {
	var h histogram
	for _, b := range data {
		h[b]++
	}
	return &h
}

func (h *histogram) add(other *histogram, sign int32) {
	for i, n := range other {
		h[i] += sign * n
	}
}

// log2 is exact to about 0.005, and gives the same on every processor, which package math does not promise.
func log2(n int32) int64 {
	raw := math.Float32bits(float32(n))
	fraction := int64(raw>>7) & 0xFFFF
	return int64(raw>>23-127)<<16 + fraction + (fraction*(1<<16-fraction)>>16)*22713>>16
}

// estimate returns about how many bytes an array with these counts takes.
func estimate(h *histogram) int {
	const header, tableBits, oneBit = 5, 5, 1 << 16
	var total int32
	for _, n := range h {
		total += n
	}
	var size, symbols int64
	all := log2(total)
	for _, n := range h {
		if n > 0 {
			size, symbols = size+int64(n)*max(all-log2(n), oneBit), symbols+1
		}
	}
	return min(header+4+int((size>>16+symbols*tableBits)/8), 3+int(total))
}

// appendArray appends data in the smallest kind of array. It always takes the longer
// form of header, whose first bit cannot be taken for a flag of what holds the array.
func (e *huffmanEncoder) appendArray(dst, data []byte) []byte {
	const rawHeader, codedHeader = 3, 5
	at := len(dst)
	if len(data) >= minCoded {
		dst = append(dst, make([]byte, codedHeader)...)
		kind, counts := kindRLE, countBytes(data)
		if int(counts[data[0]]) == len(data) {
			dst = append(dst, data[0])
		} else {
			dst, kind = e.appendHuffman(dst, data, counts)
		}
		// What saves next to nothing is not worth its time to decode.
		if size := len(dst) - at; size+len(data)/64 < rawHeader+len(data) {
			header := uint64(kind)<<36 | uint64(len(data)-1)<<18 | uint64(size-codedHeader)
			dst[at] = byte(header >> 32)
			binary.BigEndian.PutUint32(dst[at+1:], uint32(header))
			return dst
		}
	}
	return append(append24(dst[:at], len(data)), data...)
}

func (e *huffmanEncoder) appendHuffman(dst, data []byte, counts *histogram) (_ []byte, kind int) {
	e.build(counts)
	dst = append(dst, e.table()...)
	if len(data) <= maxHuffman3 {
		return e.appendGroup(dst, data), kindHuffman3
	}
	at, middle := len(dst), (len(data)+1)/2
	dst = e.appendGroup(append(dst, 0, 0, 0), data[:middle])
	size := len(dst) - at - 3
	dst[at], dst[at+1], dst[at+2] = byte(size), byte(size>>8), byte(size>>16)
	return e.appendGroup(dst, data[middle:]), kindHuffman6
}

// appendGroup appends the size of stream A, then A, C, and B backward.
func (e *huffmanEncoder) appendGroup(dst, data []byte) []byte {
	at := len(dst)
	dst = e.appendStream(append(dst, 0, 0), data)
	binary.LittleEndian.PutUint16(dst[at:], uint16(len(dst)-at-2))
	dst = e.appendStream(dst, data[2:])
	at = len(dst)
	dst = e.appendStream(dst, data[1:])
	slices.Reverse(dst[at:])
	return dst
}

// appendStream appends the codes of every third byte, with their first bit lowest.
func (e *huffmanEncoder) appendStream(dst, data []byte) []byte {
	const perWord = 5
	at := len(dst)
	dst = slices.Grow(dst, len(data)/2+16)
	out := dst[:cap(dst)]
	var pending uint64
	var count uint
	for i := 0; i < len(data); {
		for end := min(i+3*perWord, len(data)); i < end; i += 3 {
			code := e.codes[data[i]]
			pending |= uint64(code>>4) << (count & 63)
			count += uint(code & 15)
		}
		store64(out, at, pending)
		at, pending, count = at+int(count>>3), pending>>(count&^7&63), count&7
	}
	return out[:at+bytesUsed(count)]
}
