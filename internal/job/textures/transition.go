package textures

import (
	"context"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/write/draft"
)

// Apply is Paint for a draft, and returns the changes.
func (im *Import) Apply(ctx context.Context, d *draft.Draft, in inputs.Input) ([]texture.Change, error) {
	return im.paint(ctx, kinds.Table.NewFile(d, doc.Options{Game: im.Finder.Around(in.Path)}), in)
}
