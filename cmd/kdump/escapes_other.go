//go:build !windows

package main

import "os"

// enableEscapes makes a terminal obey colour codes, and reports whether it will.
func enableEscapes(*os.File) bool { return true }
