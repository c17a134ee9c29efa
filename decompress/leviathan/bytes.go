package leviathan

import "encoding/binary"

func be24(b []byte) int { return int(b[0])<<16 | int(b[1])<<8 | int(b[2]) }
func le24(b []byte) int { return int(b[2])<<16 | int(b[1])<<8 | int(b[0]) }
func le16(b []byte) int { return int(binary.LittleEndian.Uint16(b)) }

// load64 and store64 move the 8 bytes at b[i:], first byte lowest.
func load64(b []byte, i int) uint64     { return binary.LittleEndian.Uint64(b[i : i+8 : len(b)]) }
func store64(b []byte, i int, v uint64) { binary.LittleEndian.PutUint64(b[i:i+8:len(b)], v) }

// load64BE returns the 8 bytes at b[i:], first byte highest.
func load64BE(b []byte, i int) uint64 { return binary.BigEndian.Uint64(b[i : i+8 : len(b)]) }

// copy32 copies 32 bytes within b, in two halves. Where the ranges overlap, only
// the first to-from bytes are sure to be right.
func copy32(b []byte, to, from int) {
	dst, src := b[to:to+32:len(b)], b[from:from+32:len(b)]
	*(*[16]byte)(dst) = [16]byte(src)
	*(*[16]byte)(dst[16:]) = [16]byte(src[16:])
}

// addBytes adds a and b as eight separate bytes.
func addBytes(a, b uint64) uint64 {
	const high = 0x8080808080808080
	return (a&^high + b&^high) ^ (a^b)&high
}

// fill sets every byte of dst to v.
func fill(dst []byte, v byte) {
	if len(dst) == 0 {
		return
	}
	dst[0] = v
	for n := 1; n < len(dst); {
		n += copy(dst[n:], dst[:n])
	}
}
