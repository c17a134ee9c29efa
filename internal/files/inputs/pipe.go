package inputs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"example.com/kdump/decompress"
)

// A spool is what came through a pipe, in a file that has no name and ends with
// the process. Archives are read out of order, and a pipe gives its bytes once.
type spool struct {
	done chan struct{}
	file *os.File
	size int64
	err  error
}

// spools has the spool of each pipe, by its path.
var spools sync.Map

// openPipe gives no folder for split files: those on disk may be of another version.
func openPipe(ctx context.Context, path string, options decompress.Options) (*decompress.File, error) {
	entry, known := spools.LoadOrStore(path, &spool{done: make(chan struct{})})
	s := entry.(*spool)
	if !known {
		// A read that waits for the pipe's writer cannot be cancelled, only left behind.
		go func() {
			s.err = s.fill(path)
			close(s.done)
		}()
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.done:
	}
	if s.err != nil {
		return nil, fmt.Errorf("%s: %w", path, s.err)
	}
	return options.NewFile(s.file, s.size)
}

// headSize is how much of a pipe is read before it must show a known format.
const headSize = 1 << 20

func (s *spool) fill(path string) (err error) {
	pipe := os.Stdin
	if path != Stdin {
		pipe, err = os.Open(path)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer pipe.Close()
	}
	if term.IsTerminal(int(pipe.Fd())) {
		return errors.New("the standard input is a terminal; pipe a file into kdump, or name one")
	}
	s.file, err = CreateNameless()
	if err != nil {
		return fmt.Errorf("cannot keep what the pipe gives: %w", err)
	}
	s.size, err = io.Copy(s.file, io.LimitReader(pipe, headSize))
	if err != nil {
		return err
	}
	// A stranger may have no end, and would fill the disk.
	if _, err := (decompress.Options{}).NewFile(s.file, s.size); errors.Is(err, decompress.ErrUnknownFormat) {
		return nil
	}
	rest, err := io.Copy(s.file, pipe)
	s.size += rest
	return err
}
