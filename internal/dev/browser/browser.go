// Package browser drives a headless Chromium, for the viewer's tests, benchmark and screenshot.
package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/chromedp/chromedp"
)

// ErrNone says that there is no browser to drive.
var ErrNone = errors.New("no Chromium or Chrome is on the PATH, and KDUMP_BROWSER names none")

// Start starts a browser, in whose context chromedp.NewContext opens a tab.
func Start() (ctx context.Context, stop func(), err error) {
	for _, name := range []string{os.Getenv("KDUMP_BROWSER"), "chromium", "chromium-browser", "google-chrome", "chrome", "msedge"} {
		if path, err := exec.LookPath(name); err == nil {
			return start(path)
		}
	}
	return nil, nil, ErrNone
}

func start(path string) (context.Context, func(), error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // root cannot have one
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	stop := func() {
		cancel()
		stopAllocator()
	}
	if err := chromedp.Do(ctx); err != nil {
		stop()
		return nil, nil, err
	}
	return ctx, stop, nil
}
