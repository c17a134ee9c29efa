package pac

import "hash/crc32"

// joinCRCs returns the CRC-32 of two runs of bytes from those of each, and the
// length of the second. Appending n bytes multiplies a CRC by x^(8n).
func joinCRCs(first, second uint32, length int64) uint32 {
	for bit := 0; length > 0; bit, length = bit+1, length>>1 {
		if length&1 != 0 {
			first = multiply(first, shifts[bit])
		}
	}
	return first ^ second
}

// shifts[i] is x^(8 * 2^i). The top bit of a polynomial is its x^0.
var shifts = func() (powers [63]uint32) {
	powers[0] = 1 << (31 - 8)
	for i := 1; i < len(powers); i++ {
		powers[i] = multiply(powers[i-1], powers[i-1])
	}
	return powers
}()

// multiply works modulo the CRC's polynomial.
func multiply(a, b uint32) (product uint32) {
	for ; a != 0; a <<= 1 {
		product ^= b & -(a >> 31)
		b = b>>1 ^ crc32.IEEE&-(b&1)
	}
	return product
}
