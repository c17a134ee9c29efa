package leviathan

// decodeRLE decodes a run-length array. The front of its buffer may itself be
// coded as an array.
func (d *decoder) decodeRLE(dst, src []byte, depth int) error {
	if len(src) == 1 {
		fill(dst, src[0])
		return nil
	}
	if src[0] == 0 {
		return expandRuns(dst, src[1:])
	}
	inner, tail, err := d.openArray(src, halfSize, depth)
	if err != nil {
		return err
	}
	defer d.scratch.release(d.scratch.mark())
	buf := d.scratch.take(inner.size + len(tail))
	if err := d.decodeArray(buf[:inner.size], inner, depth); err != nil {
		return err
	}
	copy(buf[inner.size:], tail)
	return expandRuns(dst, buf)
}

// expandRuns runs the commands at the back of buf on the data at its front.
// Each copies some data and then repeats the current fill value.
func expandRuns(dst, buf []byte) error {
	const errRuns = corrupt("the runs of a run-length array do not match its size")
	var value uint64 // the fill value, in every byte
	pos, front, back := 0, 0, len(buf)
	for front < back {
		back--
		command := int(buf[back])
		var copied, filled int
		switch {
		case command == 0 || command >= 0x30:
			copied, filled = ^command&15, command>>4
			if pos+32 <= len(dst) && front+16 <= back {
				// Both counts are under 16, so fixed-size stores cover them.
				*(*[16]byte)(dst[pos:]) = [16]byte(buf[front:])
				pos, front = pos+copied, front+copied
				store64(dst, pos, value)
				store64(dst, pos+8, value)
				pos += filled
				continue
			}
		case front == back:
			return errRuns
		case command == 1:
			value = uint64(buf[front]) * 0x0101010101010101
			front++
			continue
		default:
			back--
			v := command<<8 | int(buf[back])
			switch {
			case command >= 0x10:
				copied, filled = v&63, (v-0x1000)>>6
			case command >= 9:
				filled = (v - 0x8FF) * 128
			default:
				copied = (v - 0x1FF) * 64
			}
		}
		if copied > back-front || copied+filled > len(dst)-pos {
			return errRuns
		}
		copy(dst[pos:], buf[front:front+copied])
		pos, front = pos+copied, front+copied
		fill(dst[pos:pos+filled], byte(value))
		pos += filled
	}
	if pos != len(dst) {
		return errRuns
	}
	return nil
}
