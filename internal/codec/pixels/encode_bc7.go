package pixels

import (
	"math"
	"slices"
)

// A bc7Fit is a way to store a block.
type bc7Fit struct {
	mode                          int
	partition, rotation, selector uint8
	// lines has one for each subset, or else one for the colour and one for alpha.
	lines   [3]bc7Line
	squares float32 // the error
}

// goodEnough is an error at which the search ends: one level off in a quarter of the channels.
const goodEnough = 16

// encodeBC7 tries the modes that suit a block, each with its most promising partitions.
func encodeBC7(dst []byte, src *block) {
	s := bc7Search{opaque: true, best: bc7Fit{squares: math.MaxFloat32}}
	for i, p := range src {
		s.points[i] = vectorOf(p)
		s.opaque = s.opaque && p[alpha] == 255
	}
	s.trySubsets(6, 0)
	if s.best.squares > 0 {
		s.trySeparate(5, 0, 0)
	}
	if s.best.squares > goodEnough {
		s.tryPartitions()
	}
	if s.best.squares > goodEnough {
		s.tryRotations()
	}
	s.best.write(dst)
}

type bc7Search struct {
	points [16]vector
	opaque bool
	best   bc7Fit
}

func (s *bc7Search) tryPartitions() {
	var sums rowMoments
	sums.fill(&s.points)
	for _, p := range sums.bestPartitions(2) {
		if p.across >= s.best.squares {
			break
		}
		if s.opaque {
			s.trySubsets(1, p.number)
			s.trySubsets(3, p.number)
		} else {
			s.trySubsets(7, p.number)
		}
	}
	// Three subsets have coarse ends, so they help only a block that is still far off.
	if s.opaque && s.best.squares > 16*goodEnough {
		for _, p := range sums.bestPartitions(3) {
			if p.across >= s.best.squares {
				break
			}
			s.trySubsets(2, p.number)
			if p.number < 1<<bc7Modes[0].partition {
				s.trySubsets(0, p.number)
			}
		}
	}
}

// tryRotations gives its own line to the channel that follows the others least.
func (s *bc7Search) tryRotations() {
	least, rotation := float32(math.MaxFloat32), uint8(0)
	for r := range uint8(4) {
		var m moments
		for _, p := range s.points {
			rest, _ := separate(p, r)
			m.addPoint(rest)
		}
		if _, _, across := m.spread(2); across < least {
			least, rotation = across, r
		}
	}
	if least >= s.best.squares {
		return
	}
	if rotation != 0 {
		s.trySeparate(5, rotation, 0)
	}
	s.trySeparate(4, rotation, 0)
	s.trySeparate(4, rotation, 1)
}

// trySubsets tries a mode whose lines run through all four channels.
func (s *bc7Search) trySubsets(number int, partition uint8) {
	mode := &bc7Modes[number]
	fit := bc7Fit{mode: number, partition: partition}
	precision := bc7Precision{
		widths: mode.widths(), index: mode.index,
		lowBit: mode.endpointLowBit + mode.subsetLowBit, sharesLowBit: mode.subsetLowBit > 0,
		staysOpaque: s.opaque && mode.alpha > 0,
	}
	subsets, _ := bc7Partition(mode.subsets, partition)
	for subset := range mode.subsets {
		points := make([]vector, 0, len(s.points))
		for i, p := range s.points {
			if int(subsets[i]) == subset {
				points = append(points, p)
			}
		}
		fit.lines[subset] = precision.fit(points)
		fit.squares += fit.lines[subset].squares
		if fit.squares >= s.best.squares {
			return
		}
	}
	s.best = fit
}

// trySeparate tries a mode that has one line for three channels, and one for the fourth.
func (s *bc7Search) trySeparate(number int, rotation, selector uint8) {
	mode := &bc7Modes[number]
	fit := bc7Fit{mode: number, rotation: rotation, selector: selector}
	var points [2][16]vector
	for i, p := range s.points {
		points[0][i], points[1][i] = separate(p, rotation)
	}
	indexes := [2]int{mode.index, mode.secondIndex}
	for i, widths := range [2][4]int{{mode.colour, mode.colour, mode.colour}, {alpha: mode.alpha}} {
		precision := bc7Precision{widths: widths, index: indexes[i^int(selector)]}
		fit.lines[i] = precision.fit(points[i][:])
		fit.squares += fit.lines[i].squares
		if fit.squares >= s.best.squares {
			return
		}
	}
	s.best = fit
}

// separate swaps alpha with the channel that a rotation names, and then parts it from
// the colour. Channels that a line does not store are 255, as they would be decoded.
func separate(p vector, rotation uint8) (three, one vector) {
	switch rotation {
	case 1:
		p.r, p.a = p.a, p.r
	case 2:
		p.g, p.a = p.a, p.g
	case 3:
		p.b, p.a = p.a, p.b
	}
	return vector{p.r, p.g, p.b, 255}, vector{255, 255, 255, p.a}
}

// rowMoments has the moments of every choice of pixels from each row of a block.
type rowMoments [4][16]moments

func (sums *rowMoments) fill(points *[16]vector) {
	for y := range sums {
		for x := range 4 {
			for others := range 1 << x {
				sums[y][1<<x|others] = sums[y][others]
				sums[y][1<<x|others].addPoint(points[4*y+x])
			}
		}
	}
}

type rankedPartition struct {
	number uint8
	across float32 // the error that remains even with exact ends and places
	guess  float32 // the error to be expected
}

// bestPartitions returns those whose subsets lie nearest to lines, the best first.
func (sums *rowMoments) bestPartitions(count int) (best [2]rankedPartition) {
	for i := range best {
		best[i].guess = math.MaxFloat32
	}
	for number, masks := range subsetMasks[count-2] {
		p := rankedPartition{number: uint8(number)}
		for _, mask := range masks[:count] {
			m := sums[0][mask&15]
			m.add(&sums[1][mask>>4&15])
			m.add(&sums[2][mask>>8&15])
			m.add(&sums[3][mask>>12])
			_, along, across := m.spread(1)
			p.across, p.guess = p.across+across, p.guess+across+along/64 // the steps along a line miss a little too
			if p.guess >= best[len(best)-1].guess {
				break
			}
		}
		if i := slices.IndexFunc(best[:], func(other rankedPartition) bool { return p.guess < other.guess }); i >= 0 {
			copy(best[i+1:], best[i:])
			best[i] = p
		}
	}
	return best
}

// subsetMasks has, for two and for three subsets, a bit for each pixel of each subset of each partition.
var subsetMasks = func() (masks [2][64][3]uint16) {
	for i := range masks {
		for partition := range masks[i] {
			subsets, _ := bc7Partition(i+2, uint8(partition))
			for pixel, subset := range subsets {
				masks[i][partition][subset] |= 1 << pixel
			}
		}
	}
	return masks
}()
