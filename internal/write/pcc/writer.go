package pcc

import (
	"context"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/output"
)

// Writer is the family's write.Writer.
type Writer struct{}

// Can accepts all six games. Only Write, which reads the exports, may refuse a package.
func (Writer) Can(*decompress.Archive) error { return nil }

// Write lays the draft out again.
func (Writer) Write(ctx context.Context, d *draft.Draft, out *output.Output) error {
	layout, err := Plan(ctx, d, out.Main().Path)
	if err != nil {
		return err
	}
	for _, warning := range layout.Warnings {
		out.Warn(warning)
	}
	_, err = layout.Write(ctx, out.Main())
	return err
}
