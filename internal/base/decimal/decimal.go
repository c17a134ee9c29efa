// Package decimal is how every printer spells a floating-point number.
package decimal

import (
	"math"
	"strconv"
)

// Float gives the fewest digits that read back as the same 32 or 64 bits.
func Float(f float64, bits int) string {
	form := byte('f')
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size >= 1e9 || size < 1e-5 && size != 0:
		form = 'e'
	}
	return strconv.FormatFloat(f, form, -1, bits)
}
