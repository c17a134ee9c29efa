package leviathan

import (
	"fmt"
	"sync"
)

// MaxExpansion is the most output bytes that one input byte can give: the
// densest block turns 6 bytes into 256 KiB. Callers can use it to refuse a
// claimed decoded size before they allocate for it.
const MaxExpansion = 43691

const (
	blockSize = 256 << 10
	halfSize  = blockSize / 2

	codecLeviathan = 12
)

var decoders = sync.Pool{New: func() any { return &decoder{assembly: haveAssembly} }}

// Decode decodes the stream src into dst. The stream must yield exactly
// len(dst) bytes and end exactly at the end of src. The two must not overlap.
//
// An error wraps [ErrCorrupt] or [ErrUnsupported], and leaves dst with
// unspecified contents, which may include bytes from earlier calls.
//
// Decode touches nothing beyond len(dst) and len(src), is safe for concurrent
// use, and allocates only while its pool of scratch memory warms up.
func Decode(dst, src []byte) error {
	d := decoders.Get().(*decoder)
	err := d.stream(dst, src)
	decoders.Put(d)
	return err
}

// decoder is the reusable working memory for one stream at a time. It keeps no
// reference to the caller's buffers.
type decoder struct {
	assembly bool // use the assembly loops

	scratch scratch
	budget  int // bytes that the arrays of the current half may still decode to

	huffman huffmanTable
	tans    tansTable
	lz      lzState
}

func (d *decoder) stream(dst, src []byte) error {
	for start := 0; start < len(dst); {
		end := start + min(blockSize, len(dst)-start)
		var err error
		if src, err = d.block(dst[:end], start, src); err != nil {
			return err
		}
		start = end
	}
	if len(src) != 0 {
		return corrupt("input is left over after the output is full")
	}
	return nil
}

// block decodes one block into out[start:] and returns the input after it.
// out[:start] is the earlier output, which matches may copy from.
func (d *decoder) block(out []byte, start int, src []byte) (rest []byte, err error) {
	const (
		errCut = corrupt("the input ends before the output is full")

		storedFlag   = 0x40 // in byte 0
		checksumFlag = 0x80 // in byte 1
		checksumSize = 3
		sizeMask     = 0x3FFFF
		fillHeader   = 0x7FFFF
	)
	if len(src) < 2 {
		return nil, errCut
	}
	if src[0]&0x3F != 0x0C {
		return nil, corrupt("a block does not start with an Oodle header")
	}
	stored, hasChecksum := src[0]&storedFlag != 0, src[1]&checksumFlag != 0
	// A stored block is the same whichever codec gave up on it.
	if codec := src[1] &^ checksumFlag; codec != codecLeviathan && !stored {
		return nil, unsupportedCodec(codec)
	}
	src = src[2:]
	dst := out[start:]

	bodySize := len(dst)
	if !stored {
		if len(src) < 4 {
			return nil, errCut
		}
		header := be24(src)
		src = src[3:]
		if header == fillHeader {
			fill(dst, src[0])
			return src[1:], nil
		}
		bodySize = header&sizeMask + 1
		if header&sizeMask == sizeMask || bodySize > len(dst) {
			return nil, corrupt("a block is larger than its output")
		}
		if hasChecksum {
			if len(src) < checksumSize {
				return nil, errCut
			}
			src = src[checksumSize:]
		}
	}
	if len(src) < bodySize {
		return nil, errCut
	}
	body, rest := src[:bodySize], src[bodySize:]
	if bodySize == len(dst) {
		copy(dst, body)
		return rest, nil
	}

	for start < len(out) {
		end := start + min(halfSize, len(out)-start)
		if body, err = d.half(out[:end], start, body); err != nil {
			return nil, err
		}
		start = end
	}
	if len(body) != 0 {
		return nil, corrupt("a block has bytes left over")
	}
	return rest, nil
}

func unsupportedCodec(codec byte) error {
	var name string
	switch codec {
	case 5:
		name = "LZNA"
	case 6:
		name = "Kraken"
	case 10:
		name = "Mermaid or Selkie"
	case 11:
		name = "BitKnit"
	default:
		name = fmt.Sprintf("number %d", codec)
	}
	return fmt.Errorf("%w: %s (only Leviathan is supported)", ErrUnsupported, name)
}

// half decodes one half of a block into out[start:] and returns the input
// after it.
func (d *decoder) half(out []byte, start int, src []byte) (rest []byte, err error) {
	const errCut = corrupt("a block ends before its output is full")
	dst := out[start:]
	d.scratch.release(0)
	d.budget = 16*len(dst) + 64<<10

	if len(src) < 3 {
		return nil, errCut
	}
	if src[0] < 0x80 {
		n, rest, err := d.array(dst, src, 0)
		if err == nil && n != len(dst) {
			err = corrupt("an array is shorter than the half block it stands for")
		}
		return rest, err
	}

	header := be24(src)
	mode, size := literalMode(header>>19&15), header&0x7FFFF
	src = src[3:]
	switch {
	case size > len(src):
		return nil, errCut
	case size < len(dst):
		return src[size:], d.decodeLZ(out, start, src[:size], mode)
	case size > len(dst) || mode != 0:
		return nil, corrupt("a compressed half block is no smaller than its output")
	}
	copy(dst, src)
	return src[size:], nil
}
