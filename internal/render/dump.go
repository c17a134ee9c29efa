package render

import (
	"bufio"
	"context"
	"strings"

	"example.com/kdump/internal/content/tree"
)

// DumpOptions say what a dump holds and how it looks.
type DumpOptions struct {
	Format            string
	Fields            []string
	All, Ranges, Refs bool
}

// Dump writes a tree under the name of its file.
func Dump(ctx context.Context, out *bufio.Writer, t *tree.Tree, name string, o DumpOptions) error {
	return tree.Write(ctx, out, t.File(), name, tree.Options{
		Format: o.Format, Field: strings.Join(o.Fields, ""), All: o.All, Ranges: o.Ranges, Refs: o.Refs, Limits: t.File().Options().Limits,
	})
}
