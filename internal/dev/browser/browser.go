// Package browser drives a headless Chromium, for the viewer's tests and benchmark.
package browser

import (
	"context"
	"errors"
	"fmt"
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

// prelude gives a script $ and $$ to select elements, and text for what the first one says.
const prelude = `const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)], text = s => $(s)?.textContent ?? '';`

// Eval runs the body of an async function in the page.
func Eval[T any](ctx context.Context, body string) (T, error) {
	return chromedp.Run(ctx, chromedp.Evaluate[T]("(async () => {"+prelude+body+"})()", chromedp.EvalAwaitPromise))
}

// Until returns once an expression is true in the page. It tries again at each
// change to the page, and whenever a picture has loaded.
func Until(ctx context.Context, condition string) error {
	_, err := Eval[bool](ctx, `
		let wake;
		const changes = new MutationObserver(() => wake?.());
		changes.observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
		for (const type of ['hashchange', 'focusin']) addEventListener(type, () => wake?.());
		document.addEventListener('load', () => wake?.(), true);
		while (!(`+condition+`)) await new Promise(resolve => { wake = resolve; });
		changes.disconnect();
		return true;`)
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", condition, err)
	}
	return nil
}
