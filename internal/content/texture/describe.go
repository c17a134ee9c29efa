package texture

import (
	"context"
	"io"

	"example.com/kdump/decompress"
)

// Describe reads the header of a DDS or a stand-in that need not be in an archive.
// It returns nil for anything else, and for a header that cannot be read.
func Describe(ctx context.Context, content io.Reader) (_ *Texture, isStandIn bool) {
	head, err := io.ReadAll(io.LimitReader(content, maxStandInSize))
	if err != nil || !hasMagic(head, ddsMagic) && !hasMagic(head, standInMagic) {
		return nil, false
	}
	l := &loader{Options: Options{Need: Header}, limits: decompress.Limits{}.WithDefaults()}
	if t := l.loadFile(ctx, &decompress.Member{}, head, nil); t.Err == nil {
		return t, hasMagic(head, standInMagic)
	}
	return nil, false
}
