package inputs

import (
	"errors"
	"io"
	"os"

	"golang.org/x/term"
)

// OpenStream opens a file, a pipe or Stdin, to be read once from start to end.
func OpenStream(path string) (io.ReadCloser, error) {
	switch {
	case path != Stdin:
		return os.Open(path)
	case term.IsTerminal(int(os.Stdin.Fd())):
		return nil, errors.New("the standard input is a terminal; pipe a file into kdump, or name one")
	}
	return io.NopCloser(os.Stdin), nil
}
