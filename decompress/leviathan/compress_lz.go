package leviathan

import (
	"math/bits"
	"slices"
)

// lists are the parts of one half's LZ data, before their arrays are coded.
type lists struct {
	literals                  [4][]byte
	commands                  [commandStrings][]byte
	allCommands               []byte
	distances, lengths, backs []int32
	codes                     []byte
	extra                     [2]highBits // read forward and backward
}

// appendLZ appends src[start:] as LZ data to the body, unless it has no match or would break a bound.
func (e *encoder) appendLZ(src []byte, start int, isFirst bool) (_ literalMode, ok bool) {
	size, from := len(src)-start, max(start, firstBytes)
	if isFirst && start == 0 {
		e.body, start = append(e.body, src[:firstBytes]...), firstBytes
	}
	// The first bytes of a later block have nothing before them to be a delta from.
	canDelta := start == from
	e.parse(src, start, from)
	e.listCommands(start)
	mode := modePlain
	if canDelta {
		mode = e.chooseMode(src, start)
	}
	numLiterals := e.listLiterals(src, start, mode)
	work := numLiterals + len(e.sequences) + 5*(len(e.distances)+len(e.lengths))
	if len(e.sequences) == 0 || len(e.distances) > size/3 || len(e.lengths) > size/5 || 100*work > maxWorkPercent*size {
		return 0, false
	}
	e.extra[0].reset()
	e.extra[1].reset()
	longLengths := 0
	for _, length := range e.lengths {
		if length >= firstLongLength {
			longLengths++
		}
	}
	e.extra[1].putLead(uint32(longLengths)+1, 0)
	e.appendDistances()
	e.appendLengths()
	e.appendStrings(e.literals[:literalStrings[mode]])
	e.appendCommands()
	backward := e.extra[1].finish()
	slices.Reverse(backward)
	e.body = append(append(e.body, e.extra[0].finish()...), backward...)
	return mode, true
}

func (l *lists) resetCommands() {
	l.allCommands, l.distances, l.lengths, l.backs = l.allCommands[:0], l.distances[:0], l.lengths[:0], l.backs[:0]
	for i := range l.commands {
		l.commands[i] = l.commands[i][:0]
	}
}

// listCommands fills the lists of commands, distances and lengths.
func (e *encoder) listCommands(pos int) {
	e.resetCommands()
	for _, s := range e.sequences {
		literals, length := min(s.literals, longLiterals), min(s.length-minMatch, longMatch)
		if literals == longLiterals {
			e.lengths = append(e.lengths, s.literals)
		}
		if length == longMatch {
			e.backs = append(e.backs, s.length-longMatchBase)
		}
		if s.slot == newDistance {
			e.distances = append(e.distances, s.distance)
		}
		command := byte(s.slot<<5 | literals<<3 | length)
		e.allCommands = append(e.allCommands, command)
		e.commands[pos%commandStrings] = append(e.commands[pos%commandStrings], command)
		pos += int(s.literals + s.length)
	}
	slices.Reverse(e.backs)
	e.lengths = append(e.lengths, e.backs...)
}

// eachRun visits the runs of literals, each with the distance that its deltas are taken at.
func (e *encoder) eachRun(src []byte, pos int, visit func(pos, end, distance int)) {
	distance := firstBytes
	for _, s := range e.sequences {
		if s.literals > 0 {
			visit(pos, pos+int(s.literals), distance)
		}
		pos, distance = pos+int(s.literals+s.length), int(s.distance)
	}
	visit(pos, len(src), distance)
}

// chooseMode returns the one in which the literals take the fewest bytes.
func (e *encoder) chooseMode(src []byte, start int) literalMode {
	var plain, first, all histogram
	var byPlace [4]histogram
	e.eachRun(src, start, func(pos, end, distance int) {
		first[src[pos]-src[pos-distance]]++
		before := src[pos-distance : end-distance]
		for i, b := range src[pos:end] {
			plain[b]++
			byPlace[(pos+i)&3][b-before[i]]++
		}
	})
	var sizes [modeDelta4 + 1]int
	for i := range byPlace {
		all.add(&byPlace[i], 1)
		sizes[modeDelta4] += estimate(&byPlace[i])
	}
	sizes[modePlain], sizes[modeDelta] = estimate(&plain), estimate(&all)
	all.add(&first, -1)
	sizes[modeDeltaFirst] = estimate(&first) + estimate(&all)
	return literalMode(slices.Index(sizes[:], slices.Min(sizes[:])))
}

// listLiterals fills the strings of a mode, and returns their size in all.
func (e *encoder) listLiterals(src []byte, start int, mode literalMode) (count int) {
	strings := &e.literals
	for i := range strings {
		strings[i] = strings[i][:0]
	}
	mask := positionMask[mode]
	e.eachRun(src, start, func(pos, end, distance int) {
		count += end - pos
		switch mode {
		case modePlain:
			strings[0] = append(strings[0], src[pos:end]...)
			return
		case modeDeltaFirst:
			strings[1] = append(strings[1], src[pos]-src[pos-distance])
			pos++
		}
		for ; pos < end; pos++ {
			strings[pos&mask&3] = append(strings[pos&mask&3], src[pos]-src[pos-distance])
		}
	})
	return count
}

// appendStrings appends one string as an array, and several as a multi-array without pieces.
func (e *encoder) appendStrings(strings [][]byte) {
	if len(strings) > 1 {
		e.body = append(e.body, 0x80)
	}
	for _, s := range strings {
		e.body = e.huffman.appendArray(e.body, s)
	}
}

func (e *encoder) appendCommands() {
	const eightStrings = 0x83
	var all histogram
	apart := 0
	for _, s := range e.commands {
		counts := countBytes(s)
		all.add(counts, 1)
		apart += estimate(counts)
	}
	// Eight strings take longer to decode, so they must save a few percent.
	if 103*apart < 100*estimate(&all) {
		e.body = append(e.body, eightStrings)
		e.appendStrings(e.commands[:])
	} else {
		e.body = e.huffman.appendArray(e.body, e.allCommands)
	}
}

// firstLongLength is the first length that has the code 255 and extra bits.
const firstLongLength = 258

func (e *encoder) appendLengths() {
	const smallest, longBits = 3, 6
	e.codes = e.codes[:0]
	turn := 0
	for _, length := range e.lengths {
		e.codes = append(e.codes, byte(min(length, firstLongLength)-smallest))
		if length >= firstLongLength {
			e.extra[turn].putLead(uint32(length-firstLongLength+1<<longBits), longBits)
			turn ^= 1
		}
	}
	e.body = e.huffman.appendArray(e.body, e.codes)
}

// distanceParts returns the code of a distance, and the width and the value of its extra bits.
// The classic coding has the low bits in the code, and the scaled one the high bits.
func distanceParts(distance int32, isScaled bool) (code byte, width int, extra uint32) {
	if isScaled {
		steps := uint32(distance) + 8
		width = bits.Len32(steps) - 4
		return byte(width<<3) | byte(steps>>width&7), width, steps & (1<<width - 1)
	}
	high := uint32(distance+248) >> 4
	width = bits.Len32(high) - 1
	return byte((width-4)<<4) | byte(distance+248)&15, width, high &^ (1 << width)
}

func (e *encoder) sizeOfDistances(isScaled bool) int {
	var codes histogram
	extraBits := 0
	for _, distance := range e.distances {
		code, width, _ := distanceParts(distance, isScaled)
		codes[code]++
		extraBits += width
	}
	return estimate(&codes) + extraBits/8
}

func (e *encoder) appendDistances() {
	const scaleOfOne = 0x80
	isScaled := e.sizeOfDistances(true) < e.sizeOfDistances(false)
	if isScaled {
		e.body = append(e.body, scaleOfOne)
	}
	e.codes = e.codes[:0]
	for i, distance := range e.distances {
		code, width, extra := distanceParts(distance, isScaled)
		e.codes = append(e.codes, code)
		e.extra[i&1].put(extra, width)
	}
	e.body = e.huffman.appendArray(e.body, e.codes)
}
