package write

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/write/draft"
)

// Compare returns the members that have the bytes of their contents. It reads
// only members of the right size or, if whole is set, checks all of the archive.
// problems are the archive's, and err is a failure to read a content.
func Compare(ctx context.Context, a *decompress.Archive, contents map[*decompress.Member]draft.Content, whole bool) (
	same map[*decompress.Member]bool, problems decompress.Report, err error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	var members []*decompress.Member
	comparisons := map[*decompress.Member]*comparison{}
	for _, m := range a.Members() {
		if content := contents[m]; content != nil && content.Size() == m.Size {
			members, comparisons[m] = append(members, m), &comparison{content: content, abort: abort}
		}
	}
	create := func(m *decompress.Member) (decompress.Sink, error) {
		if c := comparisons[m]; c != nil {
			return c, nil
		}
		return new(comparison), nil
	}
	if whole {
		problems = a.CopyAll(ctx, create)
	} else {
		problems = a.Copy(ctx, members, create)
	}
	same = map[*decompress.Member]bool{}
	for m, c := range comparisons {
		if c.finished && c.content != nil {
			same[m] = true
		}
	}
	return same, problems, context.Cause(ctx)
}

// A comparison is a sink that holds a member against a content of its size.
type comparison struct {
	content  draft.Content // nil once they differ
	offset   int64
	finished bool
	abort    func(error)
}

var comparisonBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

func (c *comparison) Write(p []byte) (int, error) {
	buffer := comparisonBuffers.Get().(*[256 << 10]byte)
	defer comparisonBuffers.Put(buffer)
	for part := range slices.Chunk(p, len(buffer)) {
		if c.content == nil {
			break
		}
		if n, err := c.content.ReadAt(buffer[:len(part)], c.offset); n < len(part) {
			c.abort(err)
			return 0, err
		}
		if !bytes.Equal(part, buffer[:len(part)]) {
			c.content = nil
		}
		c.offset += int64(len(part))
	}
	return len(p), nil
}

func (c *comparison) Finish(failed error) error {
	c.finished = failed == nil
	return nil
}
