package pixels

import "math"

// A bc7Precision is how finely a mode stores one line.
type bc7Precision struct {
	widths       [4]int // of an end's channels, without the low bit; one with none is 255
	index        int    // the width of a place
	lowBit       int    // 1 if the ends have a further bit, for all their channels
	sharesLowBit bool   // both ends have the same
	staysOpaque  bool   // the low bits must be set, or alpha would be 254
}

// A bc7Line is a line as it is stored, with the places of its points.
type bc7Line struct {
	ends    [2][4]uint8 // as they are decoded
	lowBits [2]uint8
	places  [16]uint8
	squares float32 // the error
}

// fit places the points on a line, and moves the line to suit those places, while that helps.
func (p *bc7Precision) fit(points []vector) bc7Line {
	best := p.round(lineThrough(points))
	p.place(&best, points)
	for round := 0; round < 3 && best.squares > 0; round++ {
		var s leastSquares
		for i, point := range points {
			s.add(point, 1, float32(bc7Weights[p.index][best.places[i]])/64)
		}
		ideal, ok := s.solve()
		if !ok {
			break
		}
		next := p.round(ideal)
		if next.ends == best.ends {
			break
		}
		p.place(&next, points)
		if next.squares >= best.squares {
			break
		}
		best = next
	}
	return best
}

func (p *bc7Precision) place(l *bc7Line, points []vector) {
	from, to, weights := &l.ends[0], &l.ends[1], bc7Weights[p.index]
	ruler := newRuler(vectorOf(*from), vectorOf(*to), len(weights))
	for i, point := range points {
		place := ruler.step(point)
		level := func(c int) float32 { return float32(blend(int(from[c]), int(to[c]), weights[place])) }
		l.places[i] = uint8(place)
		l.squares += point.minus(vector{level(red), level(green), level(blue), level(alpha)}).squaredLength()
	}
}

// round returns the nearest ends that can be stored.
func (p *bc7Precision) round(ideal line) (l bc7Line) {
	var ends [2][2][4]uint8 // by end and low bit
	var misses [2][2]float32
	for end, v := range ideal {
		misses[end] = [2]float32{math.MaxFloat32, math.MaxFloat32}
		for lowBit := range 1 + p.lowBit {
			if lowBit == 1 || !p.staysOpaque {
				ends[end][lowBit] = p.roundEnd(v, lowBit)
				misses[end][lowBit] = v.minus(vectorOf(ends[end][lowBit])).squaredLength()
			}
		}
	}
	if p.sharesLowBit {
		both := [2]float32{misses[0][0] + misses[1][0], misses[0][1] + misses[1][1]}
		misses = [2][2]float32{both, both}
	}
	for end := range ideal {
		if misses[end][1] < misses[end][0] {
			l.lowBits[end] = 1
		}
		l.ends[end] = ends[end][l.lowBits[end]]
	}
	return l
}

func (p *bc7Precision) roundEnd(v vector, lowBit int) [4]uint8 {
	end := [4]uint8{255, 255, 255, 255}
	for c, value := range v.channels() {
		if width := p.widths[c]; width > 0 {
			scaled := value*float32(int(1)<<(width+p.lowBit)-1)*(1.0/255) - float32(lowBit)
			stored := clamp(int(scaled+0.5*float32(1+p.lowBit))>>p.lowBit, 0, 1<<width-1)
			end[c] = widen(uint8(stored<<p.lowBit|lowBit), width+p.lowBit)
		}
	}
	return end
}
