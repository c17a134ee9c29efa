package leviathan

import "testing"

// FuzzDecode looks for crashes, stray accesses, and differences between the Go
// and the assembly loops.
func FuzzDecode(f *testing.F) {
	for _, v := range append(smallVectors(f), commandVectors()...) {
		f.Add(v.stream, uint32(v.size))
	}
	c := newChecker(f, smallLimit)
	f.Fuzz(func(t *testing.T, stream []byte, size uint32) {
		if len(stream) > smallLimit || size > smallLimit {
			t.Skip()
		}
		_, err := c.decode(t, stream, int(size))
		if err == nil && uint64(size) > MaxExpansion*uint64(len(stream)) {
			t.Errorf("%d bytes decoded to %d", len(stream), size)
		}
	})
}

// FuzzArray supplies the headers itself, so that mutations which change a
// payload's size still reach the entropy decoders.
func FuzzArray(f *testing.F) {
	const blockHeader = 5
	for _, v := range smallVectors(f) {
		if v.size > halfSize || len(v.stream) <= blockHeader || v.stream[blockHeader] >= 0x80 {
			continue
		}
		d := decoder{budget: halfSize}
		if a, _, err := d.openArray(v.stream[blockHeader:], v.size, 0); err == nil {
			f.Add(a.payload, a.kind, uint16(a.size))
		}
	}
	c := newChecker(f, halfSize)
	f.Fuzz(func(t *testing.T, payload []byte, kind byte, size uint16) {
		if len(payload) >= int(size) {
			t.Skip()
		}
		c.decode(t, blockOf(arrayOf(int(kind&7), int(size), payload...)), int(size))
	})
}
