package texture

import (
	"context"
	"io"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// ReplacePart is Replace for a member of a draft.
func ReplacePart(ctx context.Context, d *draft.Draft, m *decompress.Member, part int, p *Picture, o Options) (*Change, error) {
	return Replace(ctx, new(doc.Table).NewFile(d, doc.Options{Game: o.Game}).Part(m), part, p)
}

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
