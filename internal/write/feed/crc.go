package feed

// A CRC joins the 32-bit checksums of batches that were summed apart.
type CRC struct {
	polynomial uint32
	// shifts[i] is x^(8 * 2^i). The top bit of a polynomial is its x^0.
	shifts [63]uint32
}

// NewCRC takes one of the polynomials of package crc32.
func NewCRC(polynomial uint32) *CRC {
	c := &CRC{polynomial: polynomial}
	c.shifts[0] = 1 << (31 - 8)
	for i := 1; i < len(c.shifts); i++ {
		c.shifts[i] = c.multiply(c.shifts[i-1], c.shifts[i-1])
	}
	return c
}

// Join returns the CRC of two runs of bytes from those of each, and the length of
// the second. Appending n bytes multiplies a CRC by x^(8n).
func (c *CRC) Join(first, second uint32, length int64) uint32 {
	for bit := 0; length > 0; bit, length = bit+1, length>>1 {
		if length&1 != 0 {
			first = c.multiply(first, c.shifts[bit])
		}
	}
	return first ^ second
}

// multiply works modulo the polynomial.
func (c *CRC) multiply(a, b uint32) (product uint32) {
	for ; a != 0; a <<= 1 {
		product ^= b & -(a >> 31)
		b = b>>1 ^ c.polynomial&-(b&1)
	}
	return product
}
