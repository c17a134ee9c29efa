package texture

import (
	"io"

	"example.com/kdump/internal/base/fault"
)

// A cache is an open file that holds mips of textures in other files.
type cache struct {
	path    string
	content *io.SectionReader
}

// checkRange is an error unless the cache has size bytes at offset.
func (c *cache) checkRange(offset, size int64) error {
	if size <= 0 || offset < 0 || offset > c.content.Size()-size {
		return fault.Corrupt("%d bytes at 0x%X are not within %s, which has %d", size, offset, c.path, c.content.Size())
	}
	return nil
}

// readCache returns the size bytes at offset, which decode to plainSize.
func (l *loader) readCache(c *cache, offset, size, plainSize int64) ([]byte, error) {
	if err := c.checkRange(offset, size); err != nil {
		return nil, err
	}
	if size > l.limits.Tables {
		return nil, fault.OverLimit("tables", l.limits.Tables, "takes %d bytes", size)
	}
	if _, known := l.unread[c.path]; !known {
		l.unread[c.path] = c.content.Size()
		l.stored += c.content.Size()
	}
	l.unread[c.path] -= size
	if l.unread[c.path] < 0 {
		l.readAgain(max(size, plainSize))
	}
	if err := l.checkTotals(); err != nil {
		return nil, err
	}
	stored := make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(c.content, offset, size), stored); err != nil {
		return nil, err
	}
	return stored, nil
}
