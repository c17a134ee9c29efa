// Package mishap lets a test make any one operation on a file fail, as a full
// disk, a bad sector or a file in use would. Outside tests it does nothing.
package mishap

import (
	"io"
	"sync/atomic"
)

// An Op is a kind of operation.
type Op string

// The operations that can be made to fail.
const (
	Create Op = "create"
	Read   Op = "read"
	Write  Op = "write"
	Close  Op = "close"
	Rename Op = "rename"
	Remove Op = "remove"
)

var hook atomic.Pointer[func(Op) error]

// Install has decide asked before each operation of the process, until undo is called.
func Install(decide func(Op) error) (undo func()) {
	hook.Store(&decide)
	return func() { hook.Store(nil) }
}

// Before returns the error that the operation is to fail with, or nil.
func Before(op Op) error {
	if decide := hook.Load(); decide != nil {
		return (*decide)(op)
	}
	return nil
}

// Reader returns r, with its reads subject to what is installed now.
func Reader(r io.ReaderAt) io.ReaderAt {
	if hook.Load() == nil {
		return r
	}
	return reader{r}
}

type reader struct{ io.ReaderAt }

func (r reader) ReadAt(p []byte, offset int64) (int, error) {
	if err := Before(Read); err != nil {
		return 0, err
	}
	return r.ReaderAt.ReadAt(p, offset)
}
