package pixels

import "math"

// Every block format stores the two ends of a line through colour space, and for each
// pixel a place on that line. This file has the geometry that their encoders share.

// A vector is a colour, or a difference of two. It is a struct so that it stays in registers.
type vector struct{ r, g, b, a float32 }

func vectorOf(p [4]uint8) vector {
	return vector{float32(p[red]), float32(p[green]), float32(p[blue]), float32(p[alpha])}
}

func (v vector) channels() [4]float32   { return [4]float32{v.r, v.g, v.b, v.a} }
func (v vector) plus(w vector) vector   { return vector{v.r + w.r, v.g + w.g, v.b + w.b, v.a + w.a} }
func (v vector) minus(w vector) vector  { return vector{v.r - w.r, v.g - w.g, v.b - w.b, v.a - w.a} }
func (v vector) times(k float32) vector { return vector{v.r * k, v.g * k, v.b * k, v.a * k} }
func (v vector) dot(w vector) float32   { return v.r*w.r + v.g*w.g + v.b*w.b + v.a*w.a }
func (v vector) squaredLength() float32 { return v.dot(v) }

// A line is its two ends.
type line [2]vector

// moments are the sums from which the spread of some points follows. Those of
// two sets add up to those of their union.
type moments struct {
	count      float32
	sum        vector
	r, g, b, a vector // the sum of the points, each times one of its channels
}

func (m *moments) addPoint(p vector) {
	m.count, m.sum = m.count+1, m.sum.plus(p)
	m.r, m.g, m.b, m.a = m.r.plus(p.times(p.r)), m.g.plus(p.times(p.g)), m.b.plus(p.times(p.b)), m.a.plus(p.times(p.a))
}

func (m *moments) add(n *moments) {
	m.count, m.sum = m.count+n.count, m.sum.plus(n.sum)
	m.r, m.g, m.b, m.a = m.r.plus(n.r), m.g.plus(n.g), m.b.plus(n.b), m.a.plus(n.a)
}

// spread returns the direction in which the points differ most, of any length, and their
// squared distances from their mean along it and across it. More rounds are more exact.
func (m *moments) spread(rounds int) (axis vector, along, across float32) {
	// These are the rows of the covariance matrix.
	mean := m.sum.times(1 / m.count)
	r, g := m.r.minus(m.sum.times(mean.r)), m.g.minus(m.sum.times(mean.g))
	b, a := m.b.minus(m.sum.times(mean.b)), m.a.minus(m.sum.times(mean.a))
	total := r.r + g.g + b.b + a.a
	if total < 0.25 {
		return vector{}, 0, 0 // they are all the same
	}
	// Multiplying by the matrix again and again turns its greatest row towards the axis.
	axis, greatest := r, r.r
	if g.g > greatest {
		axis, greatest = g, g.g
	}
	if b.b > greatest {
		axis, greatest = b, b.b
	}
	if a.a > greatest {
		axis = a
	}
	for range rounds {
		before := axis.times(1 / total)
		axis = vector{r.dot(before), g.dot(before), b.dot(before), a.dot(before)}
		along = axis.dot(before) / before.squaredLength()
	}
	return axis, along, total - along
}

// lineThrough returns the line that passes nearest to the points, from one extreme to the other.
func lineThrough(points []vector) line {
	var m moments
	for _, p := range points {
		m.addPoint(p)
	}
	mean := m.sum.times(1 / m.count)
	axis, along, _ := m.spread(3)
	if along == 0 {
		return line{mean, mean}
	}
	axis = axis.times(1 / float32(math.Sqrt(float64(axis.squaredLength()))))
	var least, greatest float32
	for _, p := range points {
		place := p.minus(mean).dot(axis)
		least, greatest = min(least, place), max(greatest, place)
	}
	return line{mean.plus(axis.times(least)), mean.plus(axis.times(greatest))}
}

// stretched moves both ends outwards by a share of the line's length.
func (l line) stretched(share float32) line {
	step := l[1].minus(l[0]).times(share)
	return line{l[0].minus(step), l[1].plus(step)}
}

// A leastSquares finds the best line for points whose places on it are given.
type leastSquares struct {
	firstFirst, firstSecond, secondSecond float32 // sums of products of the ends' shares
	first, second                         vector  // sums of the points, by each end's share
}

// add takes the sum of count points that lie at one place, from 0 to 1.
func (s *leastSquares) add(sum vector, count, place float32) {
	rest := 1 - place
	s.firstFirst += count * rest * rest
	s.firstSecond += count * rest * place
	s.secondSecond += count * place * place
	s.first, s.second = s.first.plus(sum.times(rest)), s.second.plus(sum.times(place))
}

// solve fails if all points lie at one place.
func (s *leastSquares) solve() (l line, ok bool) {
	determinant := s.firstFirst*s.secondSecond - s.firstSecond*s.firstSecond
	if determinant < 1e-3 {
		return line{}, false
	}
	return line{
		s.first.times(s.secondSecond).minus(s.second.times(s.firstSecond)).times(1 / determinant),
		s.second.times(s.firstFirst).minus(s.first.times(s.firstSecond)).times(1 / determinant),
	}, true
}

// A ruler finds the nearest of evenly spaced steps along a line.
type ruler struct {
	direction vector
	offset    float32
	last      int
}

func newRuler(from, to vector, steps int) ruler {
	direction := to.minus(from)
	direction = direction.times(float32(steps-1) / (direction.squaredLength() + 1e-6))
	return ruler{direction, 0.5 - from.dot(direction), steps - 1}
}

func (r *ruler) step(p vector) int { return clamp(int(p.dot(r.direction)+r.offset), 0, r.last) }

func clamp(value, least, greatest int) int { return min(max(value, least), greatest) }
