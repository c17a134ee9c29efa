// Package toc is on its way out: package safe keeps the tables of contents.
package toc

import (
	"context"

	"example.com/kdump/internal/write/output"
)

// Keep leaves the work to the set's Commit.
func Keep(context.Context, *output.Output, int64) error { return nil }
