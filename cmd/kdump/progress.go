package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
)

// progress is a bar on stderr. Its methods do nothing on nil, which stands for
// stderr not being a terminal.
type progress struct {
	bar         *progressbar.ProgressBar
	done, total atomic.Int64
	out         io.Writer
	width       int // of the widest line drawn since it was last hidden
}

func newProgress(out io.Writer, verb string, total int64) *progress {
	p := &progress{out: out}
	p.set(0, total)
	p.bar = progressbar.NewOptions64(max(total, 1), progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(verb),
		progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(24))
	return p
}

// showProgress shows a bar over total bytes once the work has lasted long enough
// to want one, and until the returned function is called.
func (c *console) showProgress(verb string, total int64) (p *progress, finish func()) {
	if !isTerminal(c.stderr) || os.Getenv("TERM") == "dumb" {
		return nil, func() {}
	}
	p = newProgress(c.stderr, verb, total)
	c.bar = p
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for delay := 400 * time.Millisecond; ; delay = 100 * time.Millisecond {
			select {
			case <-stop:
				return
			case <-time.After(delay):
				c.mu.Lock()
				p.draw()
				c.mu.Unlock()
			}
		}
	}()
	return p, func() {
		close(stop)
		<-stopped
		p.hide()
	}
}

func (p *progress) add(n int64) {
	if p != nil {
		p.done.Add(n)
	}
}

func (p *progress) set(done, total int64) {
	if p != nil {
		p.done.Store(done)
		p.total.Store(total)
	}
}

// A bar that cannot be drawn is no reason to fail, so its errors are dropped.
func (p *progress) draw() {
	total := max(p.total.Load(), 1)
	if total != p.bar.GetMax64() {
		p.bar.ChangeMax64(total)
	}
	// A full bar would stop redrawing itself.
	_ = p.bar.Set64(min(p.done.Load(), total-1))
	p.width = max(p.width, utf8.RuneCountInString(strings.TrimPrefix(p.bar.String(), "\r")))
}

// hide writes blanks over the bar. On Windows the library's Clear only moves the cursor.
func (p *progress) hide() {
	if p != nil && p.width > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.width, "")
		p.width = 0
	}
}
