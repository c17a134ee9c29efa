package leviathan

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// This file builds streams, for the cases that no compressor writes.

func cat(parts ...[]byte) []byte { return slices.Concat(parts...) }

func put24(v int) []byte { return []byte{byte(v >> 16), byte(v >> 8), byte(v)} }

// blockOf wraps halves as a block.
func blockOf(halves ...[]byte) []byte {
	body := cat(halves...)
	return cat([]byte{0x8C, codecLeviathan}, put24(len(body)-1), body)
}

// lzHalf wraps LZ data as a half.
func lzHalf(mode literalMode, parts ...[]byte) []byte {
	payload := cat(parts...)
	return cat(put24(1<<23|int(mode)<<19|len(payload)), payload)
}

func rawArray(data ...byte) []byte { return cat(put24(len(data)), data) }

// arrayOf wraps a payload as a coded array of size bytes.
func arrayOf(kind, size int, payload ...byte) []byte {
	return cat(put24(kind<<20|(size-1)<<2|len(payload)>>16), put24(len(payload))[1:], payload)
}

// stringsOf codes one string as an array and several as a multi-array.
func stringsOf(strings [][]byte) (coded []byte) {
	if len(strings) > 1 {
		coded = []byte{0x80}
	}
	for _, s := range strings {
		coded = append(coded, rawArray(s...)...)
	}
	return coded
}

// bitWriter writes what a forward bitReader reads.
type bitWriter struct {
	buf []byte
	pos int
}

// put writes the low n bits of v.
func (w *bitWriter) put(v, n int) {
	for i := n - 1; i >= 0; i-- {
		if w.pos%8 == 0 {
			w.buf = append(w.buf, 0)
		}
		w.buf[w.pos/8] |= byte(v>>i&1) << (7 - w.pos%8)
		w.pos++
	}
}

// putGamma writes v as a unary class and a lead field of class+minWidth bits.
func (w *bitWriter) putGamma(v, minWidth int) {
	v += 1 << minWidth
	w.put(v, 2*bits.Len(uint(v))-1-minWidth)
}

// bitString packs the 0 and 1 characters of s, and ignores its spaces.
func bitString(s string) []byte {
	var w bitWriter
	for _, c := range s {
		if c != ' ' {
			w.put(int(c-'0'), 1)
		}
	}
	return w.buf
}

// lzWriter makes up the commands of one half and works out their output a byte
// at a time, sharing no code with the decoder.
type lzWriter struct {
	rng   *rand.Rand
	mode  literalMode
	scale int

	out                        []byte
	recent                     []int
	literals, commands         [][]byte
	distances                  []int
	frontLengths, matchLengths []int
}

// randomLZ returns a stream of one LZ half, of at least 500 bytes, and its
// output. Short distances and overlapping matches are common in it.
func randomLZ(seed uint64, mode literalMode, commandStrings, scale, size int) (stream, out []byte) {
	w := lzWriter{
		rng: rand.New(rand.NewPCG(seed, 0)), mode: mode, scale: scale,
		out:      []byte("8 bytes."),
		recent:   []int{8, 8, 8, 8, 8, 8, 8},
		literals: make([][]byte, []int{1, 1, 2, 4, 16, 16}[mode]),
		commands: make([][]byte, commandStrings),
	}
	// A long first match keeps the stream smaller than its output.
	w.command(0, 300)
	end := size - w.rng.IntN(3)*w.rng.IntN(20)
	for end-len(w.out) >= 2 {
		room := end - len(w.out)
		literals := min(w.length(4, 4, 10, 20, 70), room-2)
		w.command(literals, min(2+w.length(7, 7, 40, 100, 400), room-literals))
	}
	w.putLiterals(size - len(w.out))
	return blockOf(w.half()), w.out
}

// length returns a number below one of limits.
func (w *lzWriter) length(limits ...int) int {
	return w.rng.IntN(limits[w.rng.IntN(len(limits))])
}

func (w *lzWriter) command(literals, length int) {
	slot := min(w.rng.IntN(12), 7)
	s := &w.commands[len(w.out)%len(w.commands)]
	*s = append(*s, byte(slot<<5|min(literals, 3)<<3|min(length-2, 7)))
	if literals >= 3 {
		w.frontLengths = append(w.frontLengths, literals)
	}
	if length >= 9 {
		w.matchLengths = append(w.matchLengths, length-6)
	}
	w.putLiterals(literals)

	var distance int
	if slot == 7 {
		distance = min(1+w.length(8, 40, 300, 2*len(w.out)), len(w.out))
		if w.scale == 0 {
			distance = max(distance, 8) // the least that classic codes can say
		}
		w.distances = append(w.distances, distance)
		slot = 6
	} else {
		distance = w.recent[slot]
	}
	w.recent = slices.Insert(slices.Delete(w.recent, slot, slot+1), 0, distance)
	for range length {
		w.out = append(w.out, w.out[len(w.out)-distance])
	}
}

func (w *lzWriter) putLiterals(n int) {
	for i := range n {
		pos, x := len(w.out), byte(w.rng.Uint32())
		s := 0
		switch {
		case w.mode == modeDeltaFirst && i == 0:
			s = 1
		case w.mode == modeDelta4 || w.mode == modeDelta16:
			s = pos % len(w.literals)
		case w.mode == modeContext:
			s = int(w.out[pos-1] >> 4)
		}
		w.literals[s] = append(w.literals[s], x)
		if w.mode != modePlain && w.mode != modeContext {
			x += w.out[pos-w.recent[0]]
		}
		w.out = append(w.out, x)
	}
}

func (w *lzWriter) half() []byte {
	slices.Reverse(w.matchLengths)
	var lengthCodes []byte
	var long []int
	for _, n := range slices.Concat(w.frontLengths, w.matchLengths) {
		lengthCodes = append(lengthCodes, byte(min(n-3, 255)))
		if n >= 258 {
			long = append(long, n-258)
		}
	}

	var extra [2]bitWriter
	extra[1].putGamma(len(long), 0)
	var codes, remainders []byte
	for i, distance := range w.distances {
		if w.scale == 0 {
			v := distance + 248
			width := bits.Len(uint(v)) - 5
			codes = append(codes, byte((width-4)<<4|v&15))
			extra[i%2].put(v>>4, width)
			continue
		}
		v := distance/w.scale + 8
		width := bits.Len(uint(v)) - 4
		codes = append(codes, byte(width<<3|v>>width&7))
		remainders = append(remainders, byte(distance%w.scale))
		extra[i%2].put(v, width)
	}
	for i, n := range long {
		extra[i%2].putGamma(n, 6)
	}
	slices.Reverse(extra[1].buf)

	distances := rawArray(codes...)
	if w.scale > 0 {
		distances = cat([]byte{byte(127 + w.scale)}, distances)
	}
	if w.scale > 1 {
		distances = cat(distances, rawArray(remainders...))
	}
	commands := stringsOf(w.commands)
	if len(w.commands) > 1 {
		commands = cat([]byte{0x83}, commands)
	}
	return lzHalf(w.mode, w.out[:8], distances, rawArray(lengthCodes...),
		stringsOf(w.literals), commands, extra[0].buf, extra[1].buf)
}
