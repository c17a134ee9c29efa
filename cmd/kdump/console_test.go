package main

import (
	"context"
	"os"
	"strings"
	"syscall"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

type brokenWriter struct{ err error }

func (w brokenWriter) Write([]byte) (int, error) { return 0, w.err }

func TestWhenStdoutFails(t *testing.T) {
	sound, damaged := samples.Path("pak/android000.png"), samples.Path("pak-wrong/bad_crc.pak")
	for _, c := range []struct {
		err    error
		args   []string
		status int
		stderr string
	}{
		{syscall.EPIPE, []string{sound, "--all"}, exitOK, ""},
		{syscall.EPIPE, []string{"ls", "--sha256", sound, sound}, exitOK, ""},
		{syscall.EPIPE, []string{"cat", samples.Path("pak/minimal.pak"), "a.txt"}, exitOK, ""},
		{syscall.EPIPE, []string{"verify", "-j", "64", sound, damaged}, exitFailed, "trailer CRC"},
		{syscall.ENOSPC, []string{sound}, exitFailed, "cannot write the output"},
		{syscall.ENOSPC, []string{"cat", samples.Path("pak/minimal.pak"), "a.txt"}, exitFailed, "cannot write the output"},
	} {
		var stderr strings.Builder
		status := run(context.Background(), c.args, brokenWriter{c.err}, &stderr)
		if status != c.status || !strings.Contains(stderr.String(), c.stderr) || strings.Count(stderr.String(), "\n") != c.status {
			t.Errorf("%v on %v: status %d and %q", c.err, c.args, status, &stderr)
		}
	}
}

func TestTheBarIsErased(t *testing.T) {
	var out strings.Builder
	p := newProgress(&out, "verifying", 1000)
	p.add(500)
	p.draw()
	drawn := out.String()
	p.hide()
	// A terminal writes over its line from the start after each carriage return.
	var line []rune
	for part := range strings.SplitSeq(out.String(), "\r") {
		text := []rune(part)
		line = append(text, line[min(len(text), len(line)):]...)
	}
	if !strings.Contains(drawn, "50%") || strings.TrimSpace(string(line)) != "" {
		t.Errorf("%q was drawn, and %q is left", drawn, string(line))
	}
}

func TestInterrupt(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	var stdout, stderr strings.Builder
	out := t.TempDir()
	status := run(ctx, []string{"extract", samples.Path("pak/android000.png"), "-o", out}, &stdout, &stderr)
	if left, _ := os.ReadDir(out); status != exitInterrupted || stderr.String() != "kdump: interrupted\n" || len(left) > 0 {
		t.Errorf("status %d, %q, and %v", status, &stderr, left)
	}
}
