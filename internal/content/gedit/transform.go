package gedit

import "math"

type vector [3]float32

// A transform has its rotation in radians, applied about Z, then X, then Y.
type transform struct{ position, rotation vector }

// A quaternion is x, y, z and w.
type quaternion [4]float64

func quaternionOf(rotation vector) quaternion {
	about := func(axis int) (q quaternion) {
		q[axis], q[3] = math.Sincos(float64(rotation[axis]) / 2)
		return q
	}
	return about(1).times(about(0)).times(about(2))
}

func (a quaternion) times(b quaternion) quaternion {
	return quaternion{
		a[3]*b[0] + a[0]*b[3] + a[1]*b[2] - a[2]*b[1],
		a[3]*b[1] - a[0]*b[2] + a[1]*b[3] + a[2]*b[0],
		a[3]*b[2] + a[0]*b[1] - a[1]*b[0] + a[2]*b[3],
		a[3]*b[3] - a[0]*b[0] - a[1]*b[1] - a[2]*b[2],
	}
}

func (a quaternion) inverse() quaternion { return quaternion{-a[0], -a[1], -a[2], a[3]} }

// turn rotates the point in the first three numbers of p.
func (a quaternion) turn(p quaternion) quaternion { return a.times(p).times(a.inverse()) }

func (a quaternion) length() float64 {
	return math.Hypot(math.Hypot(a[0], a[1]), math.Hypot(a[2], a[3]))
}

// isNear compares two rotations. A quaternion and its negative are the same one.
func (a quaternion) isNear(b quaternion, tolerance float64) bool {
	difference := a.times(b.inverse())
	difference[3] = 0
	return difference.length() <= tolerance
}

// angles undoes quaternionOf.
func (a quaternion) angles() (rotation vector) {
	right, up, forward := a.turn(quaternion{0: 1}), a.turn(quaternion{1: 1}), a.turn(quaternion{2: 1})
	level := math.Hypot(forward[0], forward[2])
	angles := [3]float64{math.Atan2(-forward[1], level), math.Atan2(forward[0], forward[2]), math.Atan2(right[1], up[1])}
	if level < 1e-6 { // it faces straight up or down, so Y and Z are one axis
		angles[1], angles[2] = math.Atan2(-right[2], right[0]), 0
	}
	for i, angle := range angles {
		if math.Abs(angle) > 1e-9 { // less is only the error of rounding
			rotation[i] = float32(angle)
		}
	}
	return rotation
}

func pointOf(v vector) quaternion { return quaternion{float64(v[0]), float64(v[1]), float64(v[2])} }

// rounding is how far float32 may be off, as a share of the numbers that went into it.
const rounding = 3e-7

// follow returns the world transform of a child. Of the one that it has, it keeps
// each number that is right within the tolerance, so that moving a parent along
// one axis changes nothing else.
func (world transform) follow(parent, local transform, tolerance float64) transform {
	turn := quaternionOf(parent.rotation)
	offset := turn.turn(pointOf(local.position))
	for i, start := range parent.position {
		keepOrSet(&world.position[i], float64(start)+offset[i], tolerance*(math.Abs(float64(start))+offset.length()))
	}
	world.rotation = rotationAfter(turn, local.rotation, world.rotation, tolerance)
	return world
}

// locate is the reverse of follow: it returns the local transform of a child.
func (local transform) locate(parent, world transform) transform {
	turn, offset := quaternionOf(parent.rotation).inverse(), pointOf(world.position)
	tolerance := rounding * offset.length()
	for i, start := range parent.position {
		offset[i] -= float64(start)
	}
	offset = turn.turn(offset)
	for i := range local.position {
		keepOrSet(&local.position[i], offset[i], tolerance)
	}
	local.rotation = rotationAfter(turn, world.rotation, local.rotation, rounding)
	return local
}

func keepOrSet(number *float32, wanted, tolerance float64) {
	if !(math.Abs(float64(*number)-wanted) <= tolerance) {
		*number = float32(wanted)
	}
}

// rotationAfter returns the angles of a rotation and then a turn: the present ones, if they give that.
func rotationAfter(turn quaternion, rotation, present vector, tolerance float64) vector {
	switch wanted := turn.times(quaternionOf(rotation)); {
	case wanted.isNear(quaternionOf(present), 4*tolerance):
		return present
	case turn[3] == 1:
		return rotation
	default:
		return wanted.angles()
	}
}
