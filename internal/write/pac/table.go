package pac

import "encoding/binary"

var le = binary.LittleEndian

func align(n, to int64) int64 { return (n + to - 1) &^ (to - 1) }

// A table is built front to back, and notes its pointers and strings on the way.
type table struct {
	bytes []byte

	// offsets lists where the pointers are, in the form that the game relocates from.
	offsets     []byte
	lastPointer int

	stringBase int64 // where strings will stand
	strings    []byte
	stringAt   map[string]int64
}

func (t *table) size() int64   { return int64(len(t.bytes)) }
func (t *table) u16(v uint16)  { t.bytes = le.AppendUint16(t.bytes, v) }
func (t *table) u32(v int64)   { t.bytes = le.AppendUint32(t.bytes, uint32(v)) }
func (t *table) u64(v int64)   { t.bytes = le.AppendUint64(t.bytes, uint64(v)) }
func (t *table) zeros(n int64) { t.bytes = append(t.bytes, make([]byte, n)...) }

func padded(b []byte, to int64) []byte {
	return append(b, make([]byte, align(int64(len(b)), to)-int64(len(b)))...)
}

// pointer writes an offset, which is 0 for none.
func (t *table) pointer(to int64) {
	if to != 0 {
		switch step := (len(t.bytes) - t.lastPointer) / 4; {
		case step < 1<<6:
			t.offsets = append(t.offsets, 0x40|byte(step))
		case step < 1<<14:
			t.offsets = binary.BigEndian.AppendUint16(t.offsets, 0x8000|uint16(step))
		default:
			t.offsets = binary.BigEndian.AppendUint32(t.offsets, 0xC000_0000|uint32(step))
		}
		t.lastPointer = len(t.bytes)
	}
	t.u64(to)
}

// text writes a pointer to s, which is stored once.
func (t *table) text(s string) {
	at, stored := t.stringAt[s]
	if !stored {
		if t.stringAt == nil {
			t.stringAt = map[string]int64{}
		}
		at = t.stringBase + int64(len(t.strings))
		t.stringAt[s], t.strings = at, append(append(t.strings, s...), 0)
	}
	t.pointer(at)
}

// optionalText is text, but writes no pointer for an empty string.
func (t *table) optionalText(s string) {
	if s == "" {
		t.pointer(0)
	} else {
		t.text(s)
	}
}
