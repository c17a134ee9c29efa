// Package guid spells 16 bytes as Windows does, and so as the tools of modders do.
package guid

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Size is that of a GUID in bytes.
const Size = 16

// Text spells the first Size bytes of b.
func Text(b []byte) string {
	order := binary.LittleEndian
	return fmt.Sprintf("%08x-%04x-%04x-%x-%x", order.Uint32(b), order.Uint16(b[4:]), order.Uint16(b[6:]), b[8:10], b[10:Size])
}

// Parse undoes Text. It also takes capitals, and braces around it.
func Parse(text string) ([]byte, error) {
	bare := strings.Trim(text, "{} ")
	if b, err := hex.DecodeString(strings.ReplaceAll(bare, "-", "")); err == nil && len(b) == Size {
		slices.Reverse(b[:4])
		slices.Reverse(b[4:6])
		slices.Reverse(b[6:8])
		if strings.EqualFold(Text(b), bare) {
			return b, nil
		}
	}
	return nil, fmt.Errorf("%.60q is no GUID like 00112233-4455-6677-8899-aabbccddeeff", text)
}
