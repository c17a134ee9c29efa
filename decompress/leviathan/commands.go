package leviathan

// A command is one byte that outputs a run of literals and then a match:
//
//	bits 0-2  the match length less minMatch, or longMatch
//	bits 3-4  the number of literals, or longLiterals
//	bits 5-7  which recent distance to use, or newDistance
const (
	minMatch      = 2
	longMatch     = 7 // longMatchBase plus a length from the back of the list
	longMatchBase = 6
	longLiterals  = 3 // a length from the front of the list
	newDistance   = 7

	errLists = corrupt("commands do not use exactly the literals, lengths and distances given")
)

// runCommands fills the rest of out from the lists in d.lz.
func (d *decoder) runCommands(out []byte) error {
	z := &d.lz
	if d.assembly {
		commandsAsm(z, out)
	}
	if err := z.commands(out); err != nil {
		if z.overran() {
			// What went wrong next depends on leftovers in the buffers.
			return errLists
		}
		return err
	}
	z.literals(out, z.pos, len(out), int(z.recent[0]))
	if !z.usedUp() {
		return errLists
	}
	return nil
}

// commands runs all the commands that are left. Of z.recent, it keeps only the
// first entry up to date.
func (z *lzState) commands(out []byte) error {
	pos, distance := z.pos, int(z.recent[0])
	recent := z.recent
	order := initialOrder
	for range z.commandsLeft {
		next := &z.commandPos[0]
		if z.commandMask != 0 {
			next = &z.commandPos[pos&(commandStrings-1)]
		}
		command := int(z.strings[*next&(stringSpace-1)])
		*next++

		// Which lengths are long is too irregular for branches, so masks of
		// all ones or all zeros choose.
		literals, length := command>>3&3, command&7
		long := (longLiterals - 1 - literals) >> 8
		literals += (int(z.lengths[z.lengthFront]) - longLiterals) & long
		z.lengthFront -= long
		long = (longMatch - 1 - length) >> 8
		length += minMatch + (int(z.lengths[z.lengthBack-1])+longMatchBase-longMatch-minMatch)&long
		z.lengthBack += long
		if z.lengthFront > z.lengthBack {
			return errLists
		}
		room := len(out) - pos - literals - length
		if room < 0 {
			return corrupt("a command runs past the end of its half block")
		}

		// A short run is one 8-byte store, whose excess is overwritten later.
		switch {
		case literals > 8 || literals > distance || room < 8 || z.mode > modeDelta4:
			z.literals(out, pos, pos+literals, distance)
		case z.mode == modePlain:
			store64(out, pos, z.takeLiterals(0, literals))
		case z.mode == modeDelta:
			store64(out, pos, addBytes(z.takeLiterals(0, literals), load64(out, pos-distance)))
		case z.mode == modeDeltaFirst:
			first := (literals + 7) >> 3
			deltas := z.takeLiterals(1, first)&0xFF | z.takeLiterals(0, literals-first)<<8
			store64(out, pos, addBytes(deltas, load64(out, pos-distance)))
		default:
			store64(out, pos, addBytes(z.takeInterleaved(pos, literals), load64(out, pos-distance)))
		}
		pos += literals

		recent[order.last()] = z.distances[z.nextDistance]
		z.nextDistance += (command>>5 + 1) / (newDistance + 1)
		order = order.moveToFront(command >> 5)
		distance = int(recent[order.first()])
		if uint(distance-1) >= uint(pos) {
			return errDistance
		}

		if length <= 32 && length <= distance && room >= 32 {
			copy32(out, pos, pos-distance)
		} else {
			copyMatch(out[:pos+length], pos, distance)
		}
		pos += length
	}
	z.pos, z.recent[0] = pos, uint32(distance)
	return nil
}

// recentOrder lists the indexes of eight distances, 4 bits each and the latest
// lowest. Reordering this one word is cheaper than moving the distances.
type recentOrder uint32

const initialOrder recentOrder = 0x76543210

func (o recentOrder) first() int { return int(o & 7) }
func (o recentOrder) last() int  { return int(o >> 28 & 7) }

func (o recentOrder) moveToFront(i int) recentOrder {
	shift := 4 * i & 31
	moved := recentOrder(16)<<shift - 1
	return o&^moved | o<<4&moved | o>>shift&7
}

// copyMatch writes exactly out[pos:] from distance bytes back.
func copyMatch(out []byte, pos, distance int) {
	// When the match overlaps itself, each pass doubles what there is to copy.
	for from := pos - distance; pos < len(out); {
		pos += copy(out[pos:], out[from:pos])
	}
}
