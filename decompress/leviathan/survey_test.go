package leviathan

import (
	"fmt"
	"testing"
)

// A survey walks sound streams. It collects the forms that they use, and the bounds that they break.
type survey struct {
	t       testing.TB
	decoder decoder
	forms   map[string]bool
	broken  map[string]bool
}

func newSurvey(t testing.TB) *survey {
	return &survey{t: t, forms: map[string]bool{}, broken: map[string]bool{}}
}

func (s *survey) form(format string, args ...any) { s.forms[fmt.Sprintf(format, args...)] = true }

func (s *survey) bound(holds bool, what string) {
	if !holds {
		s.broken[what] = true
	}
}

// stream takes one of a single block, and returns what it yields.
func (s *survey) stream(src []byte, size int) []byte {
	out := make([]byte, size)
	if err := Decode(out, src); err != nil {
		s.t.Fatal(err)
	}
	if s.form("block %X", src[:2]); src[0]&0x40 != 0 {
		return out
	}
	s.bound(be24(src[2:]) == len(src)-6 && len(src)-5 < size, "a body is smaller than its block, and has no flags")
	src = src[5:]
	for start := 0; start < size; start += halfSize {
		end := min(start+halfSize, size)
		rest, _ := s.decoder.half(out[:end], start, src)
		switch {
		case src[0] < 0x80:
			s.array("half", src)
		case be24(src)&0x7FFFF == end-start:
			s.form("stored half")
		default:
			s.lz(src[3:], literalMode(src[0]>>3&15), start, end)
		}
		src = rest
	}
	return out
}

// array notes the array that starts src, and returns its size and what follows it.
func (s *survey) array(place string, src []byte) (size int, rest []byte) {
	d := decoder{budget: blockSize}
	a, rest, _ := d.openArray(src, blockSize, 0)
	s.form("%s of kind %d", place, a.kind)
	s.form("kind %d, short header %t", a.kind, src[0] >= 0x80)
	s.bound(a.kind == kindRaw || a.size >= 33, "a coded array yields at least 33 bytes")
	s.bound(a.kind != kindHuffman3 || a.size <= 4301, "three Huffman streams yield at most 4,301 bytes")
	s.bound(a.kind != kindHuffman6 || a.size >= 3803, "six Huffman streams yield at least 3,803 bytes")
	switch a.kind {
	case kindHuffman3, kindHuffman6:
		s.form("Huffman table %d", a.payload[0]>>6)
		s.bound(le16([]byte{a.payload[1], a.payload[0]})>>6 != 1, "a Huffman table has several symbols")
	case kindRLE:
		s.form("run-length, one byte %t", len(a.payload) == 1)
	}
	return a.size, rest
}

func (s *survey) strings(place string, count int, src []byte) (rest []byte) {
	if count > 1 {
		if s.form("%s in pieces %t", place, src[0] != 0x80); src[0] != 0x80 {
			d := decoder{budget: 16 * blockSize}
			rest, _ = d.multiArray(make([]byte, halfSize), make([]int, count), src, 0)
			return rest
		}
		src = src[1:]
	}
	for range count {
		_, src = s.array(place, src)
	}
	return src
}

// lz goes over a half that the decoder has just decoded, and whose lists it still has.
func (s *survey) lz(src []byte, mode literalMode, start, end int) {
	s.form("mode %d", mode)
	pos := start
	if start == 0 {
		src, pos = src[firstBytes:], firstBytes
	}
	scale := max(int(src[0])-127, 0)
	s.form("scale %d", min(scale, 2))
	numDistances, src := s.array("distances", src[min(scale, 1):])
	if scale > 1 {
		_, src = s.array("remainders", src)
	}
	numLengths, src := s.array("lengths", src)
	src = s.strings("literals", literalStrings[mode], src)
	if s.form("eight command strings %t", src[0] == 0x83); src[0] == 0x83 {
		s.strings("commands", commandStrings, src[1:])
	} else {
		s.strings("commands", 1, src)
	}

	z := &s.decoder.lz
	next := [commandStrings]uint32{halfSize}
	copy(next[1:], z.commandEnd[:])
	numCommands, numLiterals := int(z.commandEnd[z.commandMask])-halfSize, int(z.literalEnd[literalStrings[mode]-1])
	lengths := z.lengths[1 : 1+numLengths]
	for range numCommands {
		command := z.strings[next[pos&z.commandMask]]
		next[pos&z.commandMask]++
		literals, length := int(command>>3&3), int(command&7)+minMatch
		if literals == longLiterals {
			literals, lengths = int(lengths[0]), lengths[1:]
		}
		if command&7 == longMatch {
			length, lengths = longMatchBase+int(lengths[len(lengths)-1]), lengths[:len(lengths)-1]
		}
		s.bound(pos+literals <= end-17, "a match starts at least 17 bytes before its half's end")
		pos += literals + length
	}
	for _, distance := range z.distances[:numDistances] {
		s.bound(distance >= 8, "a distance is at least 8")
	}
	s.bound(end-pos >= 8, "the last run of literals has at least 8 bytes")
	s.bound(end-start >= 350 && numCommands > 0, "an LZ half yields at least 350 bytes, and has a command")
	percent := 100 * (numLiterals + numCommands + 5*(numDistances+numLengths)) / (end - start)
	s.bound(percent <= 168, fmt.Sprintf("the lists take at most 168%% of their half, and not %d%%", percent))
}
