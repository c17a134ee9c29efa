package main

import (
	"runtime"
	"runtime/debug"
)

// relaxCollector keeps the collector from sweeping a heap of a few megabytes
// over and over. The first collection comes at 32 MiB, which a short command
// never reaches. Later ones are spaced out for as long as the ballast is kept:
// it counts as live, but is never touched and so takes no memory.
func relaxCollector() (ballast *[]byte) {
	ballast = new([]byte)
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*byte), func(percent int) {
		*ballast = make([]byte, 24<<20)
		debug.SetGCPercent(percent)
	}, usual)
	return ballast
}
