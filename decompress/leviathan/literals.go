package leviathan

// literalMode says which string a literal comes from, and whether it is a
// delta: a difference from the output byte at the latest match distance.
type literalMode int

const (
	modeDelta      literalMode = iota // one string
	modePlain                         // one string, no delta
	modeDeltaFirst                    // string 1 for the first literal of a run, else string 0
	modeDelta4                        // the string is the position modulo 4
	modeContext                       // the string is the top 4 bits of the previous byte; no delta
	modeDelta16                       // the string is the position modulo 16
	literalModes
)

// literalStrings is the number of strings in each mode.
var literalStrings = [literalModes]int{1, 1, 2, 4, 16, 16}

// positionMask turns a position into a string number in the delta modes.
var positionMask = [literalModes]int{modeDelta4: 3, modeDelta16: 15}

// literals writes a run of literals to out[pos:end], after a match at the given
// distance. It may overwrite the rest of out.
func (z *lzState) literals(out []byte, pos, end, distance int) {
	if pos == end {
		return
	}
	// Deltas go 8 at a time while a word starts before wideEnd.
	wideEnd := min(end, len(out)-7)
	if distance < 8 {
		wideEnd = 0
	}
	switch z.mode {
	case modePlain:
		z.literalPos[0] += uint32(copy(out[pos:end], z.strings[z.literalPos[0]:]))
		return
	case modeContext:
		for previous := out[pos-1]; pos < end; pos++ {
			previous = z.nextLiteral(int(previous >> 4))
			out[pos] = previous
		}
		return
	case modeDeltaFirst:
		out[pos] = z.nextLiteral(1) + out[pos-distance]
		pos++
		fallthrough
	case modeDelta:
		for ; pos < wideEnd; pos += 8 {
			store64(out, pos, addBytes(z.takeLiterals(0, min(8, end-pos)), load64(out, pos-distance)))
		}
	case modeDelta4:
		for ; pos < wideEnd; pos += 8 {
			store64(out, pos, addBytes(z.takeInterleaved(pos, min(8, end-pos)), load64(out, pos-distance)))
		}
	}
	for mask := positionMask[z.mode]; pos < end; pos++ {
		out[pos] = z.nextLiteral(pos&mask) + out[pos-distance]
	}
}

// takeLiterals takes n bytes, at most 8, from literal string i and returns them
// as the low bytes of a word.
func (z *lzState) takeLiterals(i, n int) uint64 {
	next := &z.literalPos[i&(maxLiteralStrings-1)]
	word := load64(z.strings[:], int(*next&(stringSpace-1)))
	*next += uint32(n)
	return word
}

// takeInterleaved is takeLiterals for the bytes from position pos in modeDelta4.
func (z *lzState) takeInterleaved(pos, n int) uint64 {
	// Each string gives two bytes, four apart.
	spread := func(w uint64) uint64 { return w&0xFF | w&0xFF00<<24 }
	return spread(z.takeLiterals(pos&3, (n+3)>>2)) |
		spread(z.takeLiterals((pos+1)&3, (n+2)>>2))<<8 |
		spread(z.takeLiterals((pos+2)&3, (n+1)>>2))<<16 |
		spread(z.takeLiterals((pos+3)&3, n>>2))<<24
}

// nextLiteral takes a byte from literal string i.
func (z *lzState) nextLiteral(i int) byte {
	pos := &z.literalPos[i&(maxLiteralStrings-1)]
	*pos++
	return z.strings[(*pos-1)&(stringSpace-1)]
}
