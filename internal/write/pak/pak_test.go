package pak

import (
	"strings"
	"testing"
)

func TestPlanRefusals(t *testing.T) {
	for want, members := range map[string][]Member{
		"big: has 4294967296 bytes":       {{Label: "big", Name: "big", Size: 1 << 32}},
		"the files have 4294967296 bytes": {{Name: "a", Size: 1 << 31}, {Name: "b", Size: 1 << 31}},
		// The names differ by the CRC's polynomial, 0x105EC76F1 from its lowest bit.
		"one and two: their stored names have the same checksum": {
			{Label: "one", Name: "aaaaa"},
			{Label: "two", Name: string([]byte{'a' ^ 0xF1, 'a' ^ 0x76, 'a' ^ 0xEC, 'a' ^ 0x05, 'a' ^ 0x01})},
		},
	} {
		if _, err := Plan(members, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}
