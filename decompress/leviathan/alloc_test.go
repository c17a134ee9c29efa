// Under the race detector, sync.Pool drops items at random.

//go:build !race

package leviathan

import "testing"

func TestNoAllocation(t *testing.T) {
	for _, v := range smallVectors(t) {
		out := make([]byte, v.size)
		allocs := testing.AllocsPerRun(10, func() {
			if err := Decode(out, v.stream); err != nil {
				t.Fatal(err)
			}
		})
		if allocs != 0 {
			t.Errorf("%s: %v allocations for each call", v.name, allocs)
		}
	}
}
