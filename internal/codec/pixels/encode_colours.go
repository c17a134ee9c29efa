package pixels

import (
	"encoding/binary"
	"math"
	"sync"
)

func encodeBC1(dst []byte, src *block) { encodeColours(dst, src, true) }

func encodeBC2(dst []byte, src *block) {
	var alphas uint64
	for i, p := range src {
		alphas |= (uint64(p[alpha]) + 8) / 17 << (4 * i)
	}
	binary.LittleEndian.PutUint64(dst, alphas)
	encodeColours(dst[8:], src, false)
}

func encodeBC3(dst []byte, src *block) {
	encodeChannel(dst, src.channel(alpha), unsigned)
	encodeColours(dst[8:], src, false)
}

// A colourFit is a way to store the colours of a block.
type colourFit struct {
	ends    [2]uint16 // RGB565
	steps   int       // 4, or 3 in a block that can have clear pixels
	places  [16]uint8 // for each point, its step from the first end
	squares float32   // the error
}

// encodeColours is the inverse of decodeColours.
func encodeColours(dst []byte, src *block, mayBeClear bool) {
	isClear := func(p [4]uint8) bool { return mayBeClear && p[alpha] < 128 }
	points := make([]vector, 0, len(src))
	for _, p := range src {
		if !isClear(p) {
			points = append(points, colourOf(p))
		}
	}
	fit := colourFit{steps: 3, squares: math.MaxFloat32}
	if len(points) == len(src) {
		fit.search(points, 4)
	} else if len(points) > 0 {
		fit.search(points, 3)
	}

	// The order of the ends tells the decoder the number of steps.
	codes := [4]uint32{0, 2, 3, 1}
	switch first, second := fit.ends[0], fit.ends[1]; {
	case fit.steps == 3 && first <= second:
		codes = [4]uint32{0, 2, 1}
	case fit.steps == 3:
		fit.ends, codes = [2]uint16{second, first}, [4]uint32{1, 2, 0}
	case first < second:
		fit.ends, codes = [2]uint16{second, first}, [4]uint32{1, 3, 2, 0}
	case first == second:
		codes = [4]uint32{}
	}
	const clearCode = 3
	var choices uint32
	places := fit.places[:]
	for i, p := range src {
		if isClear(p) {
			choices |= clearCode << (2 * i)
		} else {
			choices |= codes[places[0]] << (2 * i)
			places = places[1:]
		}
	}
	binary.LittleEndian.PutUint16(dst, fit.ends[0])
	binary.LittleEndian.PutUint16(dst[2:], fit.ends[1])
	binary.LittleEndian.PutUint32(dst[4:], choices)
}

func colourOf(p [4]uint8) vector {
	return vector{r: float32(p[red]), g: float32(p[green]), b: float32(p[blue])}
}

// search tries the mean colour, and then a few lines. Refining finds only the nearest
// good line, so they start with different lengths.
func (best *colourFit) search(points []vector, steps int) {
	var sum vector
	for _, p := range points {
		sum = sum.plus(p)
	}
	*best = placeColours(points, endsForColour(sum.times(1/float32(len(points))), steps), steps)
	through := lineThrough(points)
	if through[0] == through[1] {
		return
	}
	for _, stretch := range [...]float32{0, -0.15, 0.2} {
		start := through.stretched(stretch)
		fit := placeColours(points, [2]uint16{nearest565(start[0]), nearest565(start[1])}, steps)
		for {
			ends := fit.betterEnds(points)
			if ends == fit.ends || ends == best.ends {
				break
			}
			next := placeColours(points, ends, steps)
			if next.squares >= fit.squares {
				break
			}
			fit = next
		}
		if fit.squares < best.squares {
			*best = fit
		}
	}
}

// placeColours gives each point the nearest step between two ends.
func placeColours(points []vector, ends [2]uint16, steps int) colourFit {
	stored := colourPalette(ends[0], ends[1], steps == 3)
	palette := [4]vector{colourOf(stored[0]), colourOf(stored[2]), colourOf(stored[3])}
	palette[steps-1] = colourOf(stored[1])
	// Rounding spaces the steps unevenly, so the borders between them are worked out one by one.
	direction := palette[steps-1].minus(palette[0])
	borders := [3]float32{2: math.MaxFloat32}
	for i := range steps - 1 {
		borders[i] = palette[i].plus(palette[i+1]).dot(direction) / 2
	}
	fit := colourFit{ends: ends, steps: steps}
	for i, p := range points {
		along := p.dot(direction)
		place := oneIf(along > borders[0]) + oneIf(along > borders[1]) + oneIf(along > borders[2])
		fit.places[i] = uint8(place)
		fit.squares += p.minus(palette[place]).squaredLength()
	}
	return fit
}

// oneIf is compiled without a branch, which the processor could not predict here.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// rgb565Fields are the channels of an end.
var rgb565Fields = [3]struct{ shift, bits int }{{11, 5}, {5, 6}, {0, 5}}

func nearest565(v vector) uint16 {
	round := func(value float32, greatest int) int { return clamp(int(value*float32(greatest)/255+0.5), 0, greatest) }
	return uint16(round(v.r, 31)<<11 | round(v.g, 63)<<5 | round(v.b, 31))
}

// betterEnds returns the best ends for the points' present places.
func (fit *colourFit) betterEnds(points []vector) (ends [2]uint16) {
	var sums [4]vector
	var counts [4]float32
	for i, p := range points {
		sums[fit.places[i]] = sums[fit.places[i]].plus(p)
		counts[fit.places[i]]++
	}
	var s leastSquares
	for place := range fit.steps {
		s.add(sums[place], counts[place], float32(place)/float32(fit.steps-1))
	}
	ideal, ok := s.solve()
	if !ok {
		return fit.ends
	}
	// Rounding one end down can make up for rounding the other up, so try all four ways.
	firsts, seconds := ideal[0].channels(), ideal[1].channels()
	for c, field := range rgb565Fields {
		greatest := 1<<field.bits - 1
		scale := float32(greatest) / 255
		lowFirst, lowSecond := clamp(int(firsts[c]*scale), 0, greatest-1), clamp(int(seconds[c]*scale), 0, greatest-1)
		least, chosen := float32(math.MaxFloat32), [2]int{}
		for way := range 4 {
			first, second := lowFirst+way&1, lowSecond+way>>1
			x := float32(widen(uint8(first), field.bits)) - firsts[c]
			y := float32(widen(uint8(second), field.bits)) - seconds[c]
			if added := x*x*s.firstFirst + 2*x*y*s.firstSecond + y*y*s.secondSecond; added < least {
				least, chosen = added, [2]int{first, second}
			}
		}
		ends[0] |= uint16(chosen[0] << field.shift)
		ends[1] |= uint16(chosen[1] << field.shift)
	}
	return ends
}

// endsForColour returns ends whose first blend is a colour, more exactly than RGB565 could hold it.
func endsForColour(colour vector, steps int) (ends [2]uint16) {
	levels, tables := colour.channels(), endsForLevels[steps-3]()
	for c, field := range rgb565Fields {
		pair := tables[field.bits-5][uint8(levels[c]+0.5)]
		ends[0] |= uint16(pair[0]) << field.shift
		ends[1] |= uint16(pair[1]) << field.shift
	}
	return ends
}

// endsForLevels has, for 3 and 4 steps and for 5 and 6 bits, the ends whose first blend is nearest to each level.
var endsForLevels = [2]func() *[2][256][2]uint8{tabulateEnds(3), tabulateEnds(4)}

func tabulateEnds(steps int) func() *[2][256][2]uint8 {
	return sync.OnceValue(func() *[2][256][2]uint8 {
		var tables [2][256][2]uint8
		for level := range 256 {
			tables[0][level], tables[1][level] = endsForLevel(level, 5, steps), endsForLevel(level, 6, steps)
		}
		return &tables
	})
}

// endsForLevel keeps the ends close together, since graphics cards blend a little differently.
func endsForLevel(level, bits, steps int) (ends [2]uint8) {
	least, near, greatest := math.MaxInt, level>>(8-bits), 1<<bits-1
	for first := max(near-3, 0); first <= min(near+3, greatest); first++ {
		for second := max(near-5, 0); second <= min(near+5, greatest); second++ {
			a, b := int(widen(uint8(first), bits)), int(widen(uint8(second), bits))
			miss := ((steps-2)*a+b)/(steps-1) - level
			if cost := 10000*miss*miss + (a-b)*(a-b); cost < least {
				least, ends = cost, [2]uint8{uint8(first), uint8(second)}
			}
		}
	}
	return ends
}
