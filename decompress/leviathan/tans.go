package leviathan

// tansStates is the number of interleaved states. One window holds the bits
// for a step of each.
const tansStates = windowBits / maxStateBits

// decodeTANS decodes a tANS (table-based asymmetric numeral system) array.
func (d *decoder) decodeTANS(dst, src []byte) error {
	const (
		errTable = corrupt("a tANS table is invalid")
		errData  = corrupt("tANS data does not match its size")
	)
	if len(dst) < tansStates {
		return errData
	}
	r := bitReader{buf: src}
	if r.bits(1) != 0 {
		return errTable
	}
	stateBits := 8 + r.bits(2)
	var weights tansWeights
	var ok bool
	if dense := r.bits(1) == 1; dense {
		ok = weights.readDense(&r, stateBits)
	} else {
		ok = weights.readSparse(&r, stateBits)
	}
	src, inside := r.rest()
	if !ok || !inside {
		return errTable
	}
	d.tans.build(&weights, stateBits)

	body, tail := dst[:len(dst)-tansStates], dst[len(dst)-tansStates:]
	s := tansStream{dst: body, src: src}
	s.start(uint(stateBits))
	if d.assembly {
		tansAsm(&s, &d.tans)
	} else {
		s.decodeRounds(&d.tans)
	}
	s.decodeRest(&d.tans)
	// The final states are the last bytes of the output.
	for i, state := range s.states {
		if state > 255 {
			return errData
		}
		tail[i] = byte(state)
	}
	if !meet(src, s.forward, s.backward) {
		return errData
	}
	return nil
}

// tansStream is the data of a tANS array, which is read from both ends in turn.
type tansStream struct {
	dst, src          []byte
	done              int  // bytes of dst decoded, a multiple of tansRound
	forward, backward uint // bit positions
	states            [tansStates]uint32
}

// tansRound is the output of one window from each end.
const tansRound = 2 * tansStates

// start reads the initial states.
func (s *tansStream) start(stateBits uint) {
	windows := [2]uint64{lowForward(s.src, 0), lowBackward(s.src, 0)}
	for i := range s.states {
		s.states[i] = uint32(windows[i&1]) & (1<<stateBits - 1)
		windows[i&1] >>= stateBits
	}
	s.forward, s.backward = 3*stateBits, 2*stateBits
}

// decodeRounds decodes whole rounds for as long as both windows lie inside s.src.
func (s *tansStream) decodeRounds(t *tansTable) {
	last := len(s.src) - 8
	s0, s1, s2, s3, s4 := s.states[0], s.states[1], s.states[2], s.states[3], s.states[4]
	for s.done+tansRound <= len(s.dst) && int(max(s.forward, s.backward)>>3) <= last {
		out := (*[tansRound]byte)(s.dst[s.done:])
		w := load64(s.src, int(s.forward>>3))>>(s.forward&7) | marker
		s0, w = t.step(s0, w, &out[0])
		s1, w = t.step(s1, w, &out[1])
		s2, w = t.step(s2, w, &out[2])
		s3, w = t.step(s3, w, &out[3])
		s4, w = t.step(s4, w, &out[4])
		s.forward += consumed(w)
		w = load64BE(s.src, last-int(s.backward>>3))>>(s.backward&7) | marker
		s0, w = t.step(s0, w, &out[5])
		s1, w = t.step(s1, w, &out[6])
		s2, w = t.step(s2, w, &out[7])
		s3, w = t.step(s3, w, &out[8])
		s4, w = t.step(s4, w, &out[9])
		s.backward += consumed(w)
		s.done += tansRound
	}
	s.states = [tansStates]uint32{s0, s1, s2, s3, s4}
}

// decodeRest fills the rest of s.dst, wherever the readers have got to.
func (s *tansStream) decodeRest(t *tansTable) {
	for dst := s.dst[s.done:]; len(dst) > 0; {
		n := min(len(dst), tansStates)
		s.forward += s.decodeWindow(t, dst[:n], lowForward(s.src, s.forward))
		dst = dst[n:]
		n = min(len(dst), tansStates)
		s.backward += s.decodeWindow(t, dst[:n], lowBackward(s.src, s.backward))
		dst = dst[n:]
	}
}

// decodeWindow advances one state for each byte of out, and returns the number
// of bits that took.
func (s *tansStream) decodeWindow(t *tansTable, out []byte, window uint64) uint {
	window |= marker
	for i := range out {
		s.states[i], window = t.step(s.states[i], window, &out[i])
	}
	return consumed(window)
}

// step decodes one symbol and returns the next state and what is left of the
// window.
func (t *tansTable) step(state uint32, window uint64, out *byte) (uint32, uint64) {
	e := t[state&tansMask]
	*out = byte(e >> 8)
	return e>>16 + uint32(window)&lowMasks[e&15], window >> (e & 63)
}

// lowMasks[n] has its low n bits set. On amd64 a load beats a variable shift.
var lowMasks = [16]uint32{0, 1, 3, 7, 15, 31, 63, 127, 255, 511, 1023, 2047}
