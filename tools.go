//go:build tools

// This file pins the Go tools that the Makefile runs.

package kdump

import (
	_ "golang.org/x/exp/cmd/apidiff"
	_ "honnef.co/go/tools/cmd/staticcheck"
)
