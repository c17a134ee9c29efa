package leviathan

import "math/bits"

// highBits writes fields with their most significant bit first.
type highBits struct {
	bytes   []byte
	pending uint64
	count   int
}

func (w *highBits) reset() { *w = highBits{bytes: w.bytes[:0]} }

// put writes a value in up to 48 bits.
func (w *highBits) put(value uint32, width int) {
	w.pending = w.pending<<width | uint64(value)
	for w.count += width; w.count >= 8; w.count -= 8 {
		w.bytes = append(w.bytes, byte(w.pending>>(w.count-8)))
	}
}

func (w *highBits) putUnary(n int) { w.put(1, n+1) }

// putLead writes in unary by how much the bits below a value's first exceed minWidth, and then those.
func (w *highBits) putLead(value uint32, minWidth int) {
	w.put(value, 2*bits.Len32(value)-1-minWidth)
}

func (w *highBits) finish() []byte {
	w.put(0, -w.count&7)
	return w.bytes
}
