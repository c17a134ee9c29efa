package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// relaxCollector keeps the collector from sweeping a heap of a few megabytes
// over and over. The first collection comes at 32 MiB, which a short command
// never reaches. Later ones are spaced out for as long as the ballast is kept:
// it counts as live, but is never touched and so takes no memory.
// Setting GOGC turns this off, which is how "make bench" measures the gain.
func relaxCollector() (ballast *[]byte) {
	ballast = new([]byte)
	if os.Getenv("GOGC") != "" {
		return ballast
	}
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*byte), func(percent int) {
		*ballast = make([]byte, 24<<20)
		debug.SetGCPercent(percent)
	}, usual)
	return ballast
}
