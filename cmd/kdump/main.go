// Kdump opens game archives through their compression. Run "kdump --help", or
// see docs/commands.md.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

func main() {
	// A closed pipe becomes an error of the write, so that work in hand is tidied up.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	// The heap is mostly a few megabytes, which the collector would sweep over and
	// over. It counts this block too, which is never touched and so takes no memory.
	ballast := make([]byte, 24<<20)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(status)
}
