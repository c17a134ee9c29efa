package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/term"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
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
	return isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// Write writes results. It reports its own failure, so callers need only stop,
// and the error that they get is context.Canceled, which is never printed.
func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.writeErr == nil {
		c.bar.hide()
		if _, c.writeErr = c.stdout.Write(p); c.writeErr != nil && !isClosedPipe(c.writeErr) {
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

func errorText(err error) string {
	text := err.Error()
	if pathErr, ok := err.(*fs.PathError); ok {
		text = pathErr.Path + ": " + pathErr.Err.Error()
	}
	if fault, ok := errors.AsType[*decompress.Error](err); ok && fault.Limit != "" {
		text += fmt.Sprintf("; if you trust the file, raise it with --limit %s=N", fault.Limit)
	}
	return safetext.Line(text)
}

// problemText is a problem's line with all the members that it affects.
func problemText(p decompress.Problem) string {
	line := errorLine(p.Err)
	if p.Warning {
		line = warningLine(p.Err)
	}
	if line == "" || len(p.Members) == 0 {
		return line
	}
	separator, first := ", ", " "
	if len(p.Members) > 5 {
		separator, first = "\n  ", "\n  "
	}
	names := memberNames(p.Members)
	for i, name := range names {
		names[i] = safetext.Line(name)
	}
	return fmt.Sprintf("%s; affects %s:%s%s\n", strings.TrimSuffix(line, "\n"), plural.Count(len(names), "member"), first, strings.Join(names, separator))
}

func memberNames(members []*decompress.Member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	return names
}
