package leviathan

// An array is a self-delimiting coded run of bytes. Its header gives its kind,
// the size of its payload and the size it decodes to.
const (
	kindRaw = iota
	kindTANS
	kindHuffman3
	kindRLE
	kindHuffman6
	kindComposite
)

// maxDepth limits how deep arrays nest within run-length and composite arrays.
const maxDepth = 8

// codedArray is an array whose header has been read and checked.
type codedArray struct {
	kind    byte
	size    int // decoded
	payload []byte
}

// openArray reads the header of the array that starts src and may decode to
// limit bytes at most. depth is the number of arrays around it.
func (d *decoder) openArray(src []byte, limit, depth int) (a codedArray, rest []byte, err error) {
	const errCut = corrupt("an array is cut short")
	if len(src) < 2 {
		return a, nil, errCut
	}
	a.kind = src[0] >> 4 & 7
	short := src[0] >= 0x80

	var headerSize, payloadSize int
	switch {
	case a.kind > kindComposite:
		return a, nil, corrupt("an array is of an unknown kind")
	case a.kind == kindRaw && short:
		headerSize, payloadSize = 2, int(src[0]&15)<<8|int(src[1])
		a.size = payloadSize
	case len(src) < 3:
		return a, nil, errCut
	case a.kind == kindRaw:
		headerSize, payloadSize = 3, be24(src)
		a.size = payloadSize
	case short:
		v := be24(src)
		headerSize, payloadSize = 3, v&0x3FF
		a.size = payloadSize + v>>10&0x3FF + 1
	case len(src) < 5:
		return a, nil, errCut
	default:
		headerSize, payloadSize = 5, be24(src[2:])&0x3FFFF
		a.size = be24(src)>>2&0x3FFFF + 1
		if payloadSize >= a.size {
			return a, nil, corrupt("a coded array is no smaller than its contents")
		}
	}

	src = src[headerSize:]
	switch {
	case payloadSize > len(src):
		return a, nil, errCut
	case a.size > limit:
		return a, nil, corrupt("an array is too long for its place")
	case depth >= maxDepth:
		return a, nil, corrupt("arrays are nested too deeply")
	case a.size > d.budget:
		return a, nil, corrupt("the arrays of a half block hold far more than its output")
	}
	d.budget -= a.size
	a.payload = src[:payloadSize]
	return a, src[payloadSize:], nil
}

// array decodes the array that starts src into the start of dst, which it must
// fit, and returns its size and the input after it.
func (d *decoder) array(dst, src []byte, depth int) (n int, rest []byte, err error) {
	a, rest, err := d.openArray(src, len(dst), depth)
	if err != nil {
		return 0, nil, err
	}
	return a.size, rest, d.decodeArray(dst[:a.size], a, depth)
}

// tempArray is like array, but returns read-only data that lies in the scratch
// stack or, if the array is raw, in src.
func (d *decoder) tempArray(src []byte, limit, depth int) (data, rest []byte, err error) {
	a, rest, err := d.openArray(src, limit, depth)
	if err != nil || a.kind == kindRaw {
		return a.payload, rest, err
	}
	data = d.scratch.take(a.size)
	return data, rest, d.decodeArray(data, a, depth)
}

// decodeArray decodes a into dst, which has its exact size.
func (d *decoder) decodeArray(dst []byte, a codedArray, depth int) error {
	if a.kind == kindRaw {
		copy(dst, a.payload)
		return nil
	}
	if len(a.payload) == 0 {
		return corrupt("a coded array has no data")
	}
	switch a.kind {
	case kindTANS:
		return d.decodeTANS(dst, a.payload)
	case kindRLE:
		return d.decodeRLE(dst, a.payload, depth+1)
	case kindComposite:
		return d.decodeComposite(dst, a.payload, depth+1)
	default:
		return d.decodeHuffman(dst, a.payload, a.kind == kindHuffman6)
	}
}
