// Package codec gives every block codec one strict form: all of the input must
// decode to exactly the size that the archive's table declares.
package codec

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/anchore/go-lzo"
	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zlib"
	"github.com/pierrec/lz4/v4"

	"example.com/kdump/decompress/leviathan"
	"example.com/kdump/internal/base/fault"
)

// A Codec decodes blocks that stand alone.
type Codec struct {
	Name string
	// Decode fills dst from src. It is safe for concurrent use.
	Decode func(dst, src []byte) error
	// MaxExpansion is the most that one input byte can give.
	MaxExpansion int64
}

// DeflateExpansion is MaxExpansion for deflate and zlib.
const DeflateExpansion = 1032

// The codecs of the archives.
var (
	LZ4    = &Codec{"lz4", decodeLZ4, 256}
	Zlib   = &Codec{"zlib", decodeZlib, DeflateExpansion}
	LZO    = &Codec{"lzo", decodeLZO, 256}
	Oodle  = &Codec{"oodle", decodeOodle, leviathan.MaxExpansion}
	Brotli = &Codec{"brotli", decodeBrotli, 1 << 22}
)

func wrongSize(codec string, got, want int) error {
	return fault.Corrupt("%s block gives %d bytes, the table says %d", codec, got, want)
}

func decodeLZ4(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst)
	if err != nil {
		return fault.Corrupt("LZ4 block is malformed, or gives more than the %d bytes that the table says", len(dst))
	}
	if n != len(dst) {
		return wrongSize("LZ4", n, len(dst))
	}
	return nil
}

func decodeLZO(dst, src []byte) error {
	n, err := lzo.Decompress(src, dst)
	if err != nil {
		return fault.Corrupt("LZO block is malformed: %s", strings.TrimPrefix(err.Error(), "lzo: "))
	}
	if n != len(dst) {
		return wrongSize("LZO", n, len(dst))
	}
	return nil
}

func decodeOodle(dst, src []byte) error {
	err := leviathan.Decode(dst, src)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, leviathan.ErrUnsupported):
		return fault.Unsupported("%w", err)
	}
	return fault.Corrupt("%w", err)
}

var zlibReaders sync.Pool

func decodeZlib(dst, src []byte) error {
	var err error
	in := bytes.NewReader(src)
	r, ok := zlibReaders.Get().(io.ReadCloser)
	if ok {
		err = r.(zlib.Resetter).Reset(in, nil)
	} else {
		r, err = zlib.NewReader(in)
	}
	if err != nil {
		return fault.Corrupt("zlib block is malformed: %v", err)
	}
	defer zlibReaders.Put(r)
	return readExactly("zlib", dst, r, in, 0)
}

type brotliReader struct {
	brotli.Reader
	in bytes.Reader
}

var brotliReaders = sync.Pool{New: func() any { return new(brotliReader) }}

func decodeBrotli(dst, src []byte) error {
	r := brotliReaders.Get().(*brotliReader)
	defer brotliReaders.Put(r)
	r.in.Reset(src)
	if err := r.Reset(&r.in); err != nil {
		return err
	}
	return readExactly("Brotli", dst, &r.Reader, &r.in, 0)
}

// readExactly fills dst from the decoder r, which must then end, as must its
// input, but for slack bytes. Only the read past the end brings out a bad checksum.
func readExactly(codec string, dst []byte, r io.Reader, in *bytes.Reader, slack int) error {
	var spare [1]byte
	var err error
	filled := 0
	for err == nil && filled <= len(dst) {
		into := dst[filled:]
		if len(into) == 0 {
			into = spare[:]
		}
		var n int
		n, err = r.Read(into)
		filled += n
	}
	switch {
	case filled > len(dst):
		return fault.Corrupt("%s block gives more than the %d bytes that the table says", codec, len(dst))
	case err != io.EOF:
		return fault.Corrupt("%s block is malformed: %v", codec, err)
	case filled < len(dst):
		return wrongSize(codec, filled, len(dst))
	case in.Len() > slack:
		return fault.Corrupt("%s block ends %d bytes before the table says", codec, in.Len())
	}
	return nil
}
