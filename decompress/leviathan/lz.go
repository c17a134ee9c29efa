package leviathan

const (
	// firstBytes is how much of a stream's output is stored plainly before its
	// first command. It is also the initial value of every recent distance,
	// which therefore never points before the output.
	firstBytes = 8

	maxCommands  = halfSize / 2
	maxDistances = halfSize / 3
	maxLengths   = halfSize / 5

	commandStrings    = 8
	maxLiteralStrings = 16

	// stringSpace is as far as a string position can get: literals start in
	// the first halfSize bytes and are at most halfSize, commands start
	// within maxCommands after those and are at most maxCommands.
	stringSpace = 2 * halfSize
	// overshoot is how far a wide load or store may pass the bytes it is for.
	overshoot = 64

	errLZCut = corrupt("LZ data is cut short")
)

// lzState holds the decoded lists of one half, and how far its commands have
// got in each.
//
// The command loop does not compare positions in strings or distances with
// their ends. Those buffers are large enough for the worst overrun, and usedUp
// finds it afterwards.
type lzState struct {
	mode          literalMode
	pos           int // in the stream's output
	commandsLeft  int
	commandMask   int // selects a command string from pos
	nextDistance  int
	distanceCount int
	// The unread lengths are lengths[lengthFront:lengthBack]. Literal runs take
	// them from the front and matches from the back.
	lengthFront, lengthBack int

	// recent holds seven distances, the latest first. The last slot is for the
	// next new distance, so that a command picks any of the eight alike.
	recent [8]uint32

	// Positions in strings.
	literalPos, literalEnd [maxLiteralStrings]uint32
	commandPos, commandEnd [commandStrings]uint32

	strings   [stringSpace + overshoot]byte
	distances [maxCommands + 1]uint32
	// A spare entry at each end lets the command loop read before it checks.
	lengths [1 + maxLengths + 1]uint32
}

// decodeLZ decodes the LZ data src into out[start:].
func (d *decoder) decodeLZ(out []byte, start int, src []byte, mode literalMode) (err error) {
	if mode >= literalModes {
		return corrupt("LZ data has an unknown literal mode")
	}
	z := &d.lz
	z.mode, z.pos = mode, start
	size := len(out) - start
	if start == 0 {
		if len(src) < firstBytes {
			return errLZCut
		}
		z.pos = copy(out, src[:firstBytes])
		src = src[firstBytes:]
	}

	var codes matchCodes
	if src, err = d.readMatchCodes(&codes, src, size); err != nil {
		return err
	}
	if src, err = d.readLiterals(src, size); err != nil {
		return err
	}
	if src, err = d.readCommands(src, size); err != nil {
		return err
	}
	if err = d.unpackMatches(&codes, src); err != nil {
		return err
	}
	for i := range z.recent {
		z.recent[i] = firstBytes
	}
	return d.runCommands(out)
}

// readMatchCodes decodes the distance and length arrays for a half of size bytes.
func (d *decoder) readMatchCodes(c *matchCodes, src []byte, size int) (rest []byte, err error) {
	if len(src) > 0 && src[0] >= 0x80 {
		c.scale = int(src[0]) - 127
		src = src[1:]
	}
	if c.distances, src, err = d.tempArray(src, size/3, 0); err != nil {
		return nil, err
	}
	if c.scale > 1 {
		if c.remainders, src, err = d.tempArray(src, size/3, 0); err != nil {
			return nil, err
		}
		if len(c.remainders) != len(c.distances) {
			return nil, corrupt("distances and their remainders differ in number")
		}
	}
	c.lengths, src, err = d.tempArray(src, size/5, 0)
	return src, err
}

// readLiterals decodes the literal strings for a half of size bytes.
func (d *decoder) readLiterals(src []byte, size int) (rest []byte, err error) {
	z := &d.lz
	var buf [maxLiteralStrings]int
	ends := buf[:literalStrings[z.mode]]
	if rest, err = d.readStrings(z.strings[:size], ends, src); err != nil {
		return nil, err
	}
	placeStrings(z.literalPos[:], z.literalEnd[:], 0, ends)
	return rest, nil
}

// readCommands decodes the command strings for a half of size bytes.
func (d *decoder) readCommands(src []byte, size int) (rest []byte, err error) {
	const eightStrings = 0x83
	z := &d.lz
	var buf [commandStrings]int
	ends := buf[:1]
	if len(src) > 0 && src[0] >= 0x80 {
		if src[0] != eightStrings {
			return nil, corrupt("commands have an unknown layout")
		}
		ends, src = buf[:], src[1:]
	}
	if rest, err = d.readStrings(z.strings[halfSize:halfSize+size/2], ends, src); err != nil {
		return nil, err
	}
	placeStrings(z.commandPos[:], z.commandEnd[:], halfSize, ends)
	z.commandsLeft, z.commandMask = ends[len(ends)-1], len(ends)-1
	return rest, nil
}

// readStrings decodes one string from an array, or several from a multi-array.
func (d *decoder) readStrings(dst []byte, ends []int, src []byte) (rest []byte, err error) {
	if len(ends) == 1 {
		return d.joinArrays(dst, ends, src, 0)
	}
	return d.multiArray(dst, ends, src, 0)
}

// placeStrings sets the bounds of strings that lie one after another from
// origin, and makes the unused ones empty.
func placeStrings(pos, end []uint32, origin int, ends []int) {
	clear(pos)
	clear(end)
	start := origin
	for i, e := range ends {
		pos[i], end[i] = uint32(start), uint32(origin+e)
		start = origin + e
	}
}

// usedUp reports whether every list and string has been read exactly to its end.
func (z *lzState) usedUp() bool {
	return z.nextDistance == z.distanceCount && z.lengthFront == z.lengthBack &&
		z.literalPos == z.literalEnd && z.commandPos == z.commandEnd
}

// overran reports whether a command or a distance came from past the end of
// its list.
func (z *lzState) overran() bool {
	for i, pos := range z.commandPos {
		if pos > z.commandEnd[i] {
			return true
		}
	}
	return z.nextDistance > z.distanceCount
}
