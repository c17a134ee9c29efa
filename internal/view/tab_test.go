//go:build sweep

package view

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/kdump/internal/dev/browser"
)

var (
	stopBrowser  = func() {}
	startBrowser = sync.OnceValues(func() (context.Context, error) {
		ctx, stop, err := browser.Start()
		if err == nil {
			stopBrowser = stop
		}
		return ctx, err
	})
)

func TestMain(m *testing.M) {
	m.Run()
	stopBrowser()
}

// A tab has the page of one viewer, in a window 1,000 pixels wide. Tests with
// a tab run one at a time, since they share the focus and the downloads.
type tab struct {
	*viewer
	ctx context.Context
	// open outlasts the time that the test is allowed, to show where it stood.
	open context.Context
}

// openTab goes to a place, such as "file=a.pac". An exception in the page fails the test.
func openTab(v *viewer, place string) *tab {
	t := v.t
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the browser")
	}
	shared, err := startBrowser()
	if errors.Is(err, browser.ErrNone) {
		t.Skip(err)
	}
	check(t, err)
	open, closeTab := chromedp.NewContext(shared)
	t.Cleanup(closeTab)
	check(t, chromedp.Listen(open, func(event any) {
		if thrown, ok := event.(*runtime.EventExceptionThrown); ok {
			t.Errorf("the page threw %s %+v", thrown.ExceptionDetails.Text, thrown.ExceptionDetails.Exception)
		}
	}))
	ctx, cancel := context.WithTimeout(open, patience)
	t.Cleanup(cancel)
	p := &tab{v, ctx, open}
	p.do(chromedp.EmulateViewport(1000, 700), chromedp.Navigate(v.URL()+"#"+place))
	p.until("$('main')")
	return p
}

// patience is ample on a busy machine. A test that passes does not wait for it.
const patience = 2 * time.Minute

func (p *tab) check(err error) {
	p.t.Helper()
	if err == nil {
		return
	}
	ctx, cancel := context.WithTimeout(p.open, 10*time.Second)
	defer cancel()
	shown, _ := browser.Eval[string](ctx, "return location.hash + ' shows ' + JSON.stringify(($('main') ?? document.body).innerText + text('.floating'))")
	p.t.Fatalf("%v\n%.2000s", err, shown)
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.check(chromedp.Do(p.ctx, actions...))
}

func eval[T any](p *tab, expression string) T {
	p.t.Helper()
	value, err := browser.Eval[T](p.ctx, "return "+expression)
	p.check(err)
	return value
}

// until waits for a condition, and for the page to be idle.
func (p *tab) until(format string, args ...any) {
	p.t.Helper()
	p.check(browser.Until(p.ctx, "("+fmt.Sprintf(format, args...)+") && "+browser.Idle))
}

// see waits for an element that has some text.
func (p *tab) see(selector, text string) {
	p.t.Helper()
	p.until("$$(%q).some(e => e.textContent.includes(%q))", selector, text)
}

// seeRows waits for exactly these keys in a list.
func (p *tab) seeRows(list, keys string) {
	p.t.Helper()
	p.until("$$(%q).map(e => e.dataset.key).join(' ') === %q", list+" .row", keys)
}

func (p *tab) seeSelected(list, key string) {
	p.t.Helper()
	p.until("$(%q)", row(list, key)+"[aria-selected=true]")
}

func row(list, key string) string { return fmt.Sprintf("%s [data-key=%q]", list, key) }

func (p *tab) goTo(place string) {
	p.t.Helper()
	eval[string](p, fmt.Sprintf("location.hash = %q", place))
}

func (p *tab) back() {
	p.t.Helper()
	eval[bool](p, "new Promise(resolve => { addEventListener('popstate', () => resolve(true)); history.back(); })")
}

func (p *tab) click(selector string, options ...chromedp.MouseOption) {
	p.t.Helper()
	p.check(browser.Click(p.ctx, selector, options...))
}

func (p *tab) fill(selector, text string) {
	p.t.Helper()
	p.check(browser.Fill(p.ctx, selector, text))
}

func (p *tab) press(keys string) {
	p.t.Helper()
	p.check(browser.Press(p.ctx, keys, kb.ModifierNone))
}

func (p *tab) pressCtrl(key string) {
	p.t.Helper()
	p.check(browser.Press(p.ctx, key, kb.ModifierCtrl))
}

func (p *tab) drop(selector string, paths ...string) {
	p.t.Helper()
	p.check(browser.Drop(p.ctx, selector, paths...))
}

// download clicks a button, and returns the one file that the browser then saves.
func (p *tab) download(button string) (name string, data []byte) {
	p.t.Helper()
	folder := p.t.TempDir()
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	_, err := chromedp.CallBrowser(ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: folder, EventsEnabled: new(true),
	})
	p.check(err)
	begun, progress := chromedp.BrowserEvents(ctx, cdpbrowser.DownloadWillBegin), chromedp.BrowserEvents(ctx, cdpbrowser.DownloadProgress)
	p.click(button)
	var id string
	for event, err := range begun {
		p.check(err)
		id, name = event.GUID, event.SuggestedFilename
		break
	}
	for event, err := range progress {
		p.check(err)
		if event.GUID == id && event.State != cdpbrowser.DownloadProgressStateInProgress {
			break
		}
	}
	data, err = os.ReadFile(filepath.Join(folder, id))
	p.check(err)
	return name, data
}
