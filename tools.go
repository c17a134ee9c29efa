//go:build tools

// Package tools pins the Go tools that the Makefile runs.
package tools

import (
	_ "golang.org/x/exp/cmd/apidiff"
	_ "honnef.co/go/tools/cmd/staticcheck"
)
