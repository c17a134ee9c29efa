package leviathan

const errHuffmanData = corrupt("Huffman data does not match its size")

// decodeHuffman decodes a Huffman array: a table, then one or two groups.
func (d *decoder) decodeHuffman(dst, src []byte, twoGroups bool) error {
	r := bitReader{buf: src}
	var lengths codeLengths
	var ok bool
	switch form := r.bits(2); form {
	case 0:
		n := r.bits(8)
		if n == 1 {
			fill(dst, byte(r.bits(8)))
			if bytesUsed(r.pos) != len(src) {
				return errHuffmanData
			}
			return nil
		}
		ok = lengths.readSparse(&r, n)
	case 1:
		ok = lengths.readOlder(&r)
	case 2:
		ok = lengths.readNewer(&r)
	}
	src, inside := r.rest()
	if !ok || !inside || !d.huffman.build(&lengths) {
		return errHuffmanTable
	}

	if !twoGroups {
		return d.decodeGroup(dst, src)
	}
	if len(src) < 3 || le24(src) > len(src)-3 {
		return errHuffmanData
	}
	split, middle := 3+le24(src), (len(dst)+1)/2
	if err := d.decodeGroup(dst[:middle], src[3:split]); err != nil {
		return err
	}
	return d.decodeGroup(dst[middle:], src[split:])
}

// huffmanGroup is three bit streams that yield output bytes in turn. A comes
// first in src; C follows it, and B runs backward from the end to meet C.
type huffmanGroup struct {
	dst, src []byte
	done     int  // bytes of dst decoded, a multiple of 3
	a, b, c  uint // bit positions: a and c from the start of src, b from its end
}

// huffmanRound is the output of one window from each stream.
const huffmanRound = 3 * (windowBits / maxCodeLength)

// decodeGroup decodes one group: the size of stream A, then the streams.
func (d *decoder) decodeGroup(dst, src []byte) error {
	if len(src) < 2 {
		return errHuffmanData
	}
	sizeA := le16(src)
	g := huffmanGroup{dst: dst, src: src[2:], c: 8 * uint(sizeA)}
	if d.assembly {
		huffmanAsm(&g, &d.huffman)
	} else {
		g.decodeRounds(&d.huffman)
	}
	g.decodeRest(&d.huffman)
	if bytesUsed(g.a) != sizeA || !meet(g.src, g.c, g.b) {
		return errHuffmanData
	}
	return nil
}

// decodeRest fills the rest of g.dst, wherever the streams have got to.
func (g *huffmanGroup) decodeRest(t *huffmanTable) {
	for dst := g.dst[g.done:]; len(dst) > 0; {
		round := dst[:min(len(dst), huffmanRound)]
		g.a += t.decodeStream(round, 0, lowForward(g.src, g.a))
		g.b += t.decodeStream(round, 1, lowBackward(g.src, g.b))
		g.c += t.decodeStream(round, 2, lowForward(g.src, g.c))
		dst = dst[len(round):]
	}
}

// decodeStream decodes every third byte of round, from first on, and returns
// the number of bits that took.
func (t *huffmanTable) decodeStream(round []byte, first int, window uint64) uint {
	window |= marker
	for i := first; i < len(round); i += 3 {
		window = t.step(window, &round[i])
	}
	return consumed(window)
}

// decodeRounds decodes whole rounds for as long as all three windows lie
// inside g.src.
func (g *huffmanGroup) decodeRounds(t *huffmanTable) {
	src := g.src
	last := len(src) - 8
	for g.done+huffmanRound <= len(g.dst) && int(max(g.a, g.b, g.c)>>3) <= last {
		a := load64(src, int(g.a>>3))>>(g.a&7) | marker
		b := load64BE(src, last-int(g.b>>3))>>(g.b&7) | marker
		c := load64(src, int(g.c>>3))>>(g.c&7) | marker
		out := (*[huffmanRound]byte)(g.dst[g.done:])
		a, b, c = t.step(a, &out[0]), t.step(b, &out[1]), t.step(c, &out[2])
		a, b, c = t.step(a, &out[3]), t.step(b, &out[4]), t.step(c, &out[5])
		a, b, c = t.step(a, &out[6]), t.step(b, &out[7]), t.step(c, &out[8])
		a, b, c = t.step(a, &out[9]), t.step(b, &out[10]), t.step(c, &out[11])
		a, b, c = t.step(a, &out[12]), t.step(b, &out[13]), t.step(c, &out[14])
		g.a += consumed(a)
		g.b += consumed(b)
		g.c += consumed(c)
		g.done += huffmanRound
	}
}

// step decodes one symbol and returns what is left of the window.
func (t *huffmanTable) step(window uint64, out *byte) uint64 {
	e := t[window&huffmanMask]
	*out = byte(e >> 8)
	return window >> (e & 63)
}
