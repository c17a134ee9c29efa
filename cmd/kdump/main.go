// Kdump opens game archives through their compression. Run "kdump --help", or
// see docs/commands.md.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"example.com/kdump/internal/files/safe"
)

func main() {
	// A closed pipe becomes an error of the write, so that work in hand is tidied up.
	signal.Ignore(syscall.SIGPIPE)
	ctx := untilInterrupted()
	ballast := relaxCollector()
	status := start(ctx, os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

// untilInterrupted returns a context that ends at Ctrl-C, at a request to end, or
// when the terminal is closed, which Go reports as SIGTERM on Windows. A second
// signal ends the process without waiting for its work, but leaves no short file.
func untilInterrupted() context.Context {
	// Reading a huge table cannot be cancelled, and Ctrl-C is to be heeded within a second.
	const patience, tidying = 800 * time.Millisecond, time.Second

	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		cancel()
		select {
		case <-signals:
		case <-time.After(patience):
		}
		time.AfterFunc(tidying, func() { os.Exit(exitInterrupted) }) // a disk may hang
		safe.Abandon()
		os.Exit(exitInterrupted)
	}()
	return ctx
}
