package decompress

import (
	"io"
	"sync/atomic"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/mishap"
)

// A readLog remembers the latest read of a file or its splits that failed. Parsers
// try again and checks move on, so without it a failure could pass unreported.
type readLog struct{ latest atomic.Pointer[error] }

// watch returns the first size bytes of r, with its errors marked as failed reads.
func (l *readLog) watch(r io.ReaderAt, size int64) io.ReaderAt {
	return io.NewSectionReader(watchedReader{mishap.Reader(r), l}, 0, size)
}

// fromNow returns a function that gives a read that has failed since, or nil.
func (l *readLog) fromNow() func() error {
	before := l.latest.Load()
	return func() error {
		if latest := l.latest.Load(); latest != before {
			return *latest
		}
		return nil
	}
}

type watchedReader struct {
	src io.ReaderAt
	log *readLog
}

func (r watchedReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.src.ReadAt(p, offset)
	switch {
	case n == len(p):
		return n, nil
	case err == io.EOF:
		return n, err
	case err == nil:
		err = io.ErrUnexpectedEOF // against the rules of io.ReaderAt
	}
	failure := fault.FailedRead(err)
	r.log.latest.Store(&failure)
	return n, failure
}

// blameRead returns the failed read, if there is one, in place of an error that may
// only follow from it.
func blameRead(failedRead, err error) error {
	if failedRead == nil || fault.IsFailedRead(err) {
		return err
	}
	return failedRead
}
