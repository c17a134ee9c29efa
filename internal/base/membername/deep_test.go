package membername

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestDeepNamesTakeLinearMemory(t *testing.T) {
	var paths []string
	for i := range 200 {
		paths = append(paths, fmt.Sprint(i, strings.Repeat("/Folder", 300)))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var stored []Stored
	for _, path := range paths {
		stored = append(stored, Split(path))
	}
	names := Assign(stored)
	runtime.ReadMemStats(&after)
	if used, given := after.TotalAlloc-before.TotalAlloc, uint64(len(paths)*len(paths[0])); used > 8*given || names[7] != paths[7] {
		t.Errorf("names of %d bytes took %d", given, used)
	}
}

func TestSize(t *testing.T) {
	for stored, want := range map[string]int64{"": 0, "a/b\\c.dds": 9, "é": 2, "a?": 4, "\xE9": 3, "\u0085": 6} {
		if got := Size(stored); got != want {
			t.Errorf("%q takes %d bytes, want %d", stored, got, want)
		}
	}
}
