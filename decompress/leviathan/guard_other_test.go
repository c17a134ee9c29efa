//go:build !linux && !darwin

package leviathan

import "testing"

// guardedBuffer has no guard pages on this system.
func guardedBuffer(_ testing.TB, n int) []byte { return make([]byte, n) }
