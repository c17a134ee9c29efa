package find

import (
	"context"
	"io"
	"unicode/utf16"
)

// InBytes gives found the range of each match of the pattern in content, which has
// size bytes. If a read fails, all that came before it is still searched.
func (s *Search) InBytes(ctx context.Context, content io.Reader, size int64, found func(start, end int64) error) error {
	var stopped error
	scanner := &scanner{ctx: ctx, pattern: s.pattern, size: size, found: func(hit Hit) error {
		stopped = found(hit.Number, hit.Number+hit.matchedBytes())
		return stopped
	}}
	_, err := io.Copy(scanner, content)
	if err != nil && stopped == nil {
		if err := scanner.cutShort(); err != nil {
			return err
		}
	}
	return err
}

// matchedBytes returns the size that a hit in Bytes has where it was found.
func (h *Hit) matchedBytes() int64 {
	switch match := h.Value[h.Start:h.End]; h.Encoding {
	case "hex":
		return int64(len(match) / 2)
	case "utf-16":
		return int64(2 * len(utf16.Encode([]rune(match))))
	default:
		return int64(len(match))
	}
}
