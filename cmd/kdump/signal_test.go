//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestSignalsLeaveNoShortFile(t *testing.T) {
	t.Chdir(t.TempDir())
	files := snapshot{}
	for i := range 300 {
		files[fmt.Sprintf("in/%d.lua", i)] = make([]byte, 20_000+i%10/9*600_000)
	}
	files.restore(t, nil)
	if output, err := exec.Command("kdump", "pack", "in", "--format", "frontiers", "-o", "a.pac").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// A child would otherwise inherit the ignoring of it, under nohup.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	for i, signals := range [][]os.Signal{{syscall.SIGHUP}, {os.Interrupt, os.Interrupt}, {os.Interrupt, syscall.SIGTERM}} {
		out := fmt.Sprint("out", i)
		child := exec.Command("kdump", "extract", "a.pac", "-o", out)
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- child.Wait() }()
		for len(ended) == 0 {
			if entries, _ := os.ReadDir(out); len(entries) > 0 {
				break
			}
			time.Sleep(time.Millisecond)
		}
		for _, s := range signals {
			child.Process.Signal(s)
		}
		err := <-ended
		if status := child.ProcessState.ExitCode(); status != exitInterrupted && status != exitOK {
			t.Errorf("%v: %v", signals, err)
		}
		entries, _ := os.ReadDir(out)
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(out, entry.Name()))
			if want, ok := files["in/"+entry.Name()]; !ok || len(content) != len(want) {
				t.Errorf("%v left %s with %d bytes", signals, entry.Name(), len(content))
			}
		}
	}
}
