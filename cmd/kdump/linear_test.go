package main

import (
	"fmt"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

// Reads and writes are counted, since time would be noisy.
func TestWorkOnAFolderIsLinear(t *testing.T) {
	root, split := samples.Read(t, "pac/forces_onesplit.pac"), samples.Read(t, "pac/forces_onesplit.pac.000")
	operations := func(line string, archives int) int64 {
		t.Chdir(t.TempDir())
		files := snapshot{}
		for i := range archives {
			files[fmt.Sprintf("game/%d.pac", i)] = root
			files[fmt.Sprintf("game/%d.pac.000", i)] = split
			files[fmt.Sprintf("changed/%d.pac/icon.dds", i)] = []byte("new")
		}
		files.restore(t, nil)
		status, count, messages := runFailing(t, line, func(int64) bool { return false })
		if status != exitOK {
			t.Fatalf("%s: %s", line, messages)
		}
		return count
	}
	for _, line := range []string{"verify game", "extract game -o out", "pack changed --update game -o game"} {
		if few, many := operations(line, 3), operations(line, 12); many > 5*few {
			t.Errorf("%s: %d operations for 3 archives, and %d for 12", line, few, many)
		}
	}
}
