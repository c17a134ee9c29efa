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

// literals writes exactly out[pos:] as one run of literals.
func (z *lzState) literals(out []byte, pos int) {
	if pos == len(out) {
		return
	}
	distance := int(z.recent[0])
	switch z.mode {
	case modePlain:
		z.literalPos[0] += uint32(copy(out[pos:], z.strings[z.literalPos[0]:]))
	case modeDeltaFirst:
		out[pos] = z.nextLiteral(1) + out[pos-distance]
		pos++
		fallthrough
	case modeDelta:
		from := z.strings[z.literalPos[0]:]
		z.literalPos[0] += uint32(len(out) - pos)
		i := 0
		for ; distance >= 8 && pos+8 <= len(out); i, pos = i+8, pos+8 {
			store64(out, pos, addBytes(load64(from, i), load64(out, pos-distance)))
		}
		for ; pos < len(out); i, pos = i+1, pos+1 {
			out[pos] = from[i] + out[pos-distance]
		}
	case modeContext:
		for previous := out[pos-1]; pos < len(out); pos++ {
			previous = z.nextLiteral(int(previous >> 4))
			out[pos] = previous
		}
	default:
		for mask := literalStrings[z.mode] - 1; pos < len(out); pos++ {
			out[pos] = z.nextLiteral(pos&mask) + out[pos-distance]
		}
	}
}

// nextLiteral takes a byte from literal string i.
func (z *lzState) nextLiteral(i int) byte {
	pos := &z.literalPos[i&(maxLiteralStrings-1)]
	*pos++
	return z.strings[(*pos-1)&(stringSpace-1)]
}
