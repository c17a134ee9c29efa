package pack

import (
	"io"
	"os"
)

// A spool is a scratch file for the members that an update keeps. The output
// wants them in its own order, in which reading the original itself could decode
// a block, or a whole deflate stream, once for each member.
type spool struct {
	file *tempFile
	size int64
}

// spooled is the place of one member.
type spooled struct {
	spool  *spool
	offset int64
}

func (s *spool) reserve(size int64) spooled {
	s.size += size
	return spooled{s, s.size - size}
}

func (s *spool) create(beside *staging) (err error) {
	if s.file, err = createTemp(beside.temps[0].target, beside.temps[0].label); err == nil {
		// Where an open file can lose its name, not even a crash leaves it behind.
		_ = os.Remove(s.file.handle.Name())
	}
	return err
}

func (s *spool) close() {
	if s.file != nil {
		s.file.remove()
		s.file = nil
	}
}

func (s spooled) writer() io.Writer { return io.NewOffsetWriter(s.spool.file, s.offset) }

func (s spooled) ReadAt(p []byte, offset int64) (int, error) {
	return s.spool.file.ReadAt(p, s.offset+offset)
}
