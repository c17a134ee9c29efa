package pixels

import (
	"math"
	"strconv"
	"strings"
)

// A layout says where an uncompressed pixel keeps its channels.
type layout struct {
	size   int // in bytes
	kind   numberKind
	fields [4]field
	grey   bool // red stands for all three colours
}

// A field has no bits if its channel is not stored.
type field struct{ shift, bits uint }

type numberKind int

const (
	unsigned numberKind = iota
	signed
	float
)

// newLayout reads a list such as "B5 G6 R5", from the lowest bits up. L is grey, and X is unused.
func newLayout(channels string, kind numberKind) *layout {
	l := &layout{kind: kind, grey: channels[0] == 'L'}
	var shift uint
	for word := range strings.FieldsSeq(strings.ReplaceAll(channels, "L", "R")) {
		bits, _ := strconv.Atoi(word[1:]) // the lists are our own
		if c := strings.IndexByte("RGBA", word[0]); c >= 0 {
			l.fields[c] = field{shift, uint(bits)}
		}
		shift += uint(bits)
	}
	l.size = int(shift / 8)
	return l
}

func (l *layout) hasTwoChannels() bool { return l.fields[green].bits > 0 && l.fields[blue].bits == 0 }

// masks describes the layout as the older DDS header does, if that is able to.
func (l *layout) masks() DDSFormat {
	d := DDSFormat{BitCount: uint32(8 * l.size)}
	for c, f := range l.fields {
		d.Masks[c] = f.greatest() << f.shift
	}
	switch {
	case l.kind == signed:
		d.Flags = ddsSigned
		return d
	case d.Masks[red] == 0:
		d.Flags = ddsOnlyAlpha
		return d
	case l.grey:
		d.Flags = ddsLuminance
	default:
		d.Flags = ddsRGB
	}
	if d.Masks[alpha] != 0 {
		d.Flags |= ddsAlpha
	}
	return d
}

func (l *layout) decode(src []byte) deepPixel {
	p := deepPixel{alpha: full}
	for c, f := range l.fields {
		if f.bits > 0 {
			p[c] = l.kind.toLevel(f.get(src), f)
		}
	}
	if l.grey {
		p[green], p[blue] = p[red], p[red]
	} else if l.kind == signed && l.hasTwoChannels() {
		p = deepen(normal(uint8(p[red]>>8), uint8(p[green]>>8)))
	}
	return p
}

func (l *layout) encode(dst []byte, p deepPixel) {
	for i := range l.size {
		dst[i] = 0xFF // a program that takes unused bits for alpha then sees the picture
	}
	if l.grey {
		p[red] = brightness(p[red], p[green], p[blue])
	}
	for c, f := range l.fields {
		if f.bits > 0 {
			f.set(dst, l.kind.fromLevel(p[c], f))
		}
	}
}

func (f field) greatest() uint32 { return 1<<f.bits - 1 }

func (f field) get(src []byte) uint32 {
	var word uint64
	for i := f.shift / 8; 8*i < f.shift+f.bits; i++ {
		word |= uint64(src[i]) << (8 * (i - f.shift/8))
	}
	return uint32(word>>(f.shift%8)) & f.greatest()
}

func (f field) set(dst []byte, value uint32) {
	word, mask := uint64(value)<<(f.shift%8), uint64(f.greatest())<<(f.shift%8)
	for i := f.shift / 8; mask != 0; i++ {
		dst[i] = dst[i]&^byte(mask) | byte(word)
		word, mask = word>>8, mask>>8
	}
}

// toLevel scales a stored value to 16 bits.
func (k numberKind) toLevel(value uint32, f field) uint16 {
	switch {
	case k == float:
		return floatToLevel(f.toFloat(value))
	case k == signed:
		value ^= 1 << (f.bits - 1)
	}
	if f.bits == 8 {
		return uint16(value * 0x101) // the common case, without a division
	}
	return uint16((value*full + f.greatest()/2) / f.greatest())
}

func (f field) toFloat(value uint32) float32 {
	if f.bits == 32 {
		return math.Float32frombits(value)
	}
	return halfToFloat(uint16(value << missingHalfBits(f)))
}

// fromLevel undoes toLevel.
func (k numberKind) fromLevel(level uint16, f field) uint32 {
	switch {
	case k == float && f.bits == 32:
		return math.Float32bits(levelToFloat(level))
	case k == float:
		return uint32(floatToHalf(levelToFloat(level))) >> missingHalfBits(f)
	}
	value := (uint32(level)*f.greatest() + full/2) / full
	if k == signed {
		value ^= 1 << (f.bits - 1)
	}
	return value
}

// missingHalfBits is for floats of 10 and 11 bits, which are halves without the sign and the lowest bits.
func missingHalfBits(f field) uint { return 15 - min(f.bits, 15) }

// floatScale makes a level's high byte the float times 255, rounded down, which is what
// an 8-bit decoder gives. The low byte keeps the fraction.
const floatScale = 255 << 8

func floatToLevel(value float32) uint16 {
	switch {
	case value >= 1:
		return full
	case value > 0:
		return uint16(float64(value) * floatScale)
	}
	return 0 // also for what is not a number
}

func levelToFloat(level uint16) float32 { return min(float32(level)/floatScale, 1) }

// halfBias is the factor between a half and the float32 that has the same exponent and fraction bits.
const halfBias = 0x1p112

func halfToFloat(half uint16) float32 {
	return math.Float32frombits(uint32(half&0x8000)<<16|uint32(half&0x7FFF)<<13) * halfBias
}

// floatToHalf rounds a value between 0 and 1.
func floatToHalf(value float32) uint16 {
	return uint16((math.Float32bits(value/halfBias) + 1<<12) >> 13)
}
