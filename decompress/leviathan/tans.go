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
	}
	s.decode(&d.tans)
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

// decode fills the rest of s.dst.
func (s *tansStream) decode(t *tansTable) {
	for dst := s.dst[s.done:]; len(dst) > 0; {
		n := min(len(dst), tansStates)
		s.forward += s.step(t, dst[:n], lowForward(s.src, s.forward))
		dst = dst[n:]
		n = min(len(dst), tansStates)
		s.backward += s.step(t, dst[:n], lowBackward(s.src, s.backward))
		dst = dst[n:]
	}
}

// step advances one state for each byte of out, and returns the number of bits
// that took.
func (s *tansStream) step(t *tansTable, out []byte, window uint64) (used uint) {
	for i, state := range s.states[:len(out)] {
		e := t[state&tansMask]
		out[i] = byte(e >> 8)
		s.states[i] = e>>16 + uint32(window)&(1<<(e&31)-1)
		window >>= e & 63
		used += uint(e & 63)
	}
	return used
}
