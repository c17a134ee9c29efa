package diff

import (
	"context"

	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/files/mods"
)

// SameFiles reports whether two entries on disk have the same bytes, and so do their split files.
func SameFiles(ctx context.Context, a, b *mods.Entry) (same bool, err error) {
	if a.File == nil || b.File == nil || len(a.Splits) != len(b.Splits) {
		return false, nil
	}
	same, err = bytewise.Equal(ctx, a.File.Content(), b.File.Content())
	for i := 0; same && i < len(a.Splits); i++ {
		same, err = bytewise.Equal(ctx, a.Splits[i].Content(), b.Splits[i].Content())
	}
	return same, err
}
