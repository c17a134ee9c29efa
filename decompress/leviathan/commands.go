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
	z.literals(out, z.pos)
	if !z.usedUp() {
		return errLists
	}
	return nil
}

// commands runs all the commands that are left.
func (z *lzState) commands(out []byte) error {
	pos := z.pos
	for range z.commandsLeft {
		next := &z.commandPos[pos&z.commandMask&(commandStrings-1)]
		command := int(z.strings[*next&(stringSpace-1)])
		*next++

		literals, length := command>>3&3, command&7+minMatch
		if literals == longLiterals {
			literals = int(z.lengths[z.lengthFront])
			z.lengthFront++
		}
		if length == longMatch+minMatch {
			z.lengthBack--
			length = int(z.lengths[z.lengthBack]) + longMatchBase
		}
		if z.lengthFront > z.lengthBack {
			return errLists
		}
		if literals+length > len(out)-pos {
			return corrupt("a command runs past the end of its half block")
		}
		z.literals(out[:pos+literals], pos)
		pos += literals

		z.recent[newDistance] = z.distances[z.nextDistance]
		slot := command >> 5
		z.nextDistance += (slot + 1) >> 3
		distance := z.recent[slot]
		copy(z.recent[1:], z.recent[:slot])
		z.recent[0] = distance
		if distance == 0 || uint(distance) > uint(pos) {
			return errDistance
		}
		copyMatch(out[:pos+length], pos, int(distance))
		pos += length
	}
	z.pos = pos
	return nil
}

// copyMatch writes exactly out[pos:] from distance bytes back.
func copyMatch(out []byte, pos, distance int) {
	// When the match overlaps itself, each pass doubles what there is to copy.
	for from := pos - distance; pos < len(out); {
		pos += copy(out[pos:], out[from:pos])
	}
}
