package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/term"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/render"
)

// A console is stdout, as an io.Writer, with stderr and the exit status.
type console struct {
	mu             sync.Mutex
	stdout, stderr io.Writer
	status         int
	bar            *progress

	// stop ends the work when stdout fails. Commands whose work matters more
	// than their output set outlivesReader, and go on once a pipe is closed.
	stop           context.CancelFunc
	outlivesReader bool
	writeErr       error
}

func newConsole(stdout, stderr io.Writer, stop context.CancelFunc) *console {
	return &console{stdout: stdout, stderr: stderr, stop: stop}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// usesColour reports whether results may be coloured.
func (c *console) usesColour() bool {
	return isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(c.stdout.(*os.File))
}

// Write writes results. It reports its own failure, so callers need only stop,
// and the error that they get is context.Canceled, which is never printed.
func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.writeErr == nil {
		c.bar.hide()
		_, c.writeErr = c.stdout.Write(p)
		if c.writeErr != nil && !isClosedPipe(c.writeErr) {
			c.status = max(c.status, exitFailed)
			io.WriteString(c.stderr, errorLine(fmt.Errorf("cannot write the output: %w", c.writeErr)))
		}
	}
	if c.writeErr == nil || c.outlivesReader {
		return len(p), nil
	}
	c.stop()
	return 0, context.Canceled
}

func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData))
}

// message writes whole lines to stderr, and raises the exit status to status.
func (c *console) message(text string, status int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.status = max(c.status, status)
	c.bar.hide()
	io.WriteString(c.stderr, text)
}

// fail reports err and sets the exit status.
func (c *console) fail(err error) { c.message(errorLine(err), exitFailed) }

// failEach gives each of the errors that err joins its own line.
func (c *console) failEach(err error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		c.fail(err)
		return
	}
	for _, err := range joined.Unwrap() {
		c.failEach(err)
	}
}

// warn reports what does not change the exit status.
func (c *console) warn(err error) { c.message(warningLine(err), exitOK) }

// errorLine is empty for an interruption, which is reported once, at the end.
func errorLine(err error) string {
	if errors.Is(err, context.Canceled) {
		return ""
	}
	return "kdump: " + errorText(err) + "\n"
}

func warningLine(err error) string { return "kdump: warning: " + errorText(err) + "\n" }

func errorText(err error) string { return render.ErrorText(err) }

// report prints a problem with all the members that it affects.
func (c *console) report(p decompress.Problem) {
	status := exitFailed
	if p.Warning {
		status = exitOK
	}
	c.message(problemText(p), status)
}

func problemText(p decompress.Problem) string {
	switch {
	case errors.Is(p.Err, context.Canceled):
		return ""
	case p.Warning:
		return "kdump: warning: " + render.ProblemText(p) + "\n"
	}
	return "kdump: " + render.ProblemText(p) + "\n"
}
