//go:build linux || darwin

package leviathan

import (
	"syscall"
	"testing"
)

// guardedBuffer returns at least n bytes between two inaccessible pages, so
// that even assembly crashes if it strays outside them.
func guardedBuffer(tb testing.TB, n int) []byte {
	tb.Helper()
	page := syscall.Getpagesize()
	n = (n + page - 1) / page * page
	region, err := syscall.Mmap(-1, 0, n+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := syscall.Munmap(region); err != nil {
			tb.Error(err)
		}
	})
	inner := region[page : page+n : page+n]
	if err := syscall.Mprotect(inner, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		tb.Fatal(err)
	}
	return inner
}
