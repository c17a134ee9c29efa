package leviathan

import (
	"encoding/binary"
	"math/bits"
)

// A sequence is a run of literals and the match after it: one command.
type sequence struct {
	literals, length, distance int32
	// slot is which recent distance the match has, or newDistance.
	slot int32
}

const (
	shortHashBits = 15
	longHashBits  = 16
)

// A parser finds the matches of a block. It keeps the last place of each four bytes,
// and the last two of each eight.
type parser struct {
	short     [1 << shortHashBits]uint32
	long      [1 << longHashBits]uint64
	recent    [newDistance]int32
	sequences []sequence
}

func (p *parser) reset() {
	clear(p.short[:])
	clear(p.long[:])
}

func shortHash(word uint64) uint32 { return uint32(word) * 0x9E3779B1 >> (32 - shortHashBits) }
func longHash(word uint64) uint64  { return word * 0xCF1BBCDCB7A56463 >> (64 - longHashBits) }

func (p *parser) insert(src []byte, pos int) {
	word := load64(src, pos)
	p.short[shortHash(word)] = uint32(pos)
	p.long[longHash(word)] = p.long[longHash(word)]<<32 | uint64(pos)
}

// A match's gain is what it saves over literals.
type match struct{ length, distance, slot, gain int }

// These were tuned on the blocks of real packages. The costs are in about half bits.
const (
	literalCost  = 12
	recentCost   = 14 // of a command with the latest distance
	slotCost     = 1  // more for each older one
	distanceCost = 14 // of a command with a new distance, less its extra bits
	delayCost    = 4  // what a match one byte later must gain more

	// longEnough is the length from which no later match is looked for.
	longEnough = 16
	// The search skips one more byte at a time after each 1<<skipShift literals.
	skipShift = 5
	// insertAtEnds is how many places at each end of a match can be found again.
	insertAtEnds = 4
)

// parse finds the sequences of src[start:], whose first bytes are to be literals up to from.
func (p *parser) parse(src []byte, start, from int) {
	p.sequences = p.sequences[:0]
	for i := range p.recent {
		p.recent[i] = firstBytes
	}
	last, limit := len(src)-matchMargin, src[:len(src)-lastLiterals]
	for pos, done := from, start; pos <= last; {
		m := p.bestAt(limit, pos, 0)
		if m.gain <= 0 {
			pos += 1 + (pos-done)>>skipShift // what has not matched for long seldom will
			continue
		}
		searched := pos
		for m.length < longEnough && pos < last {
			searched = pos + 1
			next := p.bestAt(limit, searched, m.gain+delayCost)
			if next.length == 0 {
				break
			}
			m, pos = next, searched
		}
		for pos > max(done, from) && pos > m.distance && src[pos-1] == src[pos-1-m.distance] {
			pos, m.length = pos-1, m.length+1
		}
		p.sequences = append(p.sequences, sequence{int32(pos - done), int32(m.length), int32(m.distance), int32(m.slot)})
		for i := min(m.slot, newDistance-1); i > 0; i-- {
			p.recent[i] = p.recent[i-1]
		}
		p.recent[0] = int32(m.distance)
		pos += m.length
		done = pos
		for i := searched + 1; i < pos; i++ {
			if i == searched+insertAtEnds {
				i = max(i, pos-insertAtEnds) // the middle of a long match is found through its source
			}
			p.insert(src, i)
		}
	}
}

// bestAt returns the match at pos with the most gain, if that is above least, and notes the place.
func (p *parser) bestAt(src []byte, pos, least int) match {
	best, word := match{gain: least}, load64(src, pos)
	for slot, distance := range p.recent {
		from := pos - int(distance)
		if binary.LittleEndian.Uint16(src[from:]) != uint16(word) {
			continue
		}
		length := matchLength(src, from, pos)
		if gain := length*literalCost - recentCost - slot*slotCost; gain > best.gain {
			best = match{length, int(distance), slot, gain}
		}
	}
	short, long := &p.short[shortHash(word)], &p.long[longHash(word)]
	places := [...]uint32{*short, uint32(*long), uint32(*long >> 32)}
	*short, *long = uint32(pos), *long<<32|uint64(pos)
	for i, place := range places {
		distance := pos - int(place)
		if distance < minDistance { // in a run, a multiple does as well
			distance = int(nextMultiple[distance&7])
		}
		if i == 1 && place == places[0] || distance > pos || binary.LittleEndian.Uint32(src[pos-distance:]) != uint32(word) {
			continue
		}
		length := matchLength(src, pos-distance, pos)
		if gain := length*literalCost - distanceCost - 2*bits.Len(uint(distance)); gain > best.gain {
			best = match{length, distance, newDistance, gain}
		}
	}
	return best
}

// nextMultiple has for each short distance its first multiple that is allowed.
var nextMultiple = [minDistance]uint8{8, 8, 8, 9, 8, 10, 12, 14}

// matchLength counts the bytes from pos on that are as those from an earlier place.
func matchLength(src []byte, from, pos int) (n int) {
	for ; pos+n+8 <= len(src); n += 8 {
		if differ := load64(src, from+n) ^ load64(src, pos+n); differ != 0 {
			return n + bits.TrailingZeros64(differ)>>3
		}
	}
	for pos+n < len(src) && src[from+n] == src[pos+n] {
		n++
	}
	return n
}
