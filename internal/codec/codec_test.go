package codec

import (
	"errors"
	"testing"

	"example.com/kdump/internal/base/fault"
)

func TestOnlyTheExactSizePasses(t *testing.T) {
	// Each stream is "hi\n", worked out from its format's definition.
	for c, stream := range map[*Codec]string{
		LZ4:    "\x30hi\n",
		LZO:    "\x14hi\n\x11\x00\x00",
		Zlib:   "\x78\x01\x01\x03\x00\xfc\xffhi\n\x02\x17\x00\xdc",
		Brotli: "\x0b\x01\x80hi\n\x03",
		Oodle:  "\xcc\x0chi\n",
	} {
		for _, wrong := range []struct {
			name, stream string
			size         int
		}{
			{"a smaller size", stream, 2}, {"a larger size", stream, 4}, {"no input", "", 3},
			{"cut input", stream[:len(stream)-1], 3}, {"more input", stream + "\x01", 3},
		} {
			if err := c.Decode(make([]byte, wrong.size), []byte(wrong.stream)); !errors.Is(err, fault.ErrCorrupt) {
				t.Errorf("%s with %s: %v", c.Name, wrong.name, err)
			}
			// The decoders are reused, also after an error.
			dst := make([]byte, 3)
			if err := c.Decode(dst, []byte(stream)); err != nil || string(dst) != "hi\n" {
				t.Errorf("%s after %s: %q, %v", c.Name, wrong.name, dst, err)
			}
		}
	}
}
