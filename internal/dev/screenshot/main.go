// Screenshot writes docs/viewer.png: two windows of the viewer, on files of
// testdata/. Run it from the top of the checkout. It needs Chromium, and looks
// best with the fonts Inter and JetBrains Mono.
package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"example.com/kdump/internal/dev/browser"
	"example.com/kdump/internal/view"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err) // which still stops the browser
	}
}

func main() {
	shared, stop, err := browser.Start()
	check(err)
	defer stop()
	ctx, cancel := context.WithTimeout(shared, 5*time.Minute)
	defer cancel()

	changing := window(ctx, "testdata/pac-members", "light", "file=members.pac&view=dialogue&member=dialogue_en.cnvrs-text&key=hint_jump", func(tab context.Context) {
		check(browser.Fill(tab, "textarea", "Press {image:button_jump} twice to fly."))
		check(browser.Click(tab, ".editor .primary"))
		check(browser.Until(tab, "$('.dialogue .changed')"))
	})
	studying := window(ctx, "testdata/pcc/me3_contents.pcc", "dark", "file=me3_contents.pcc&view=study&field=.exports.1.object_name", func(tab context.Context) {
		check(browser.Until(tab, "$('.hex .marked')"))
	})

	clear := emulation.SetDefaultBackgroundColorOverrideParams{Color: &cdp.RGBA{}}
	must(chromedp.Call(ctx, emulation.SetDefaultBackgroundColorOverride, clear))
	check(chromedp.Do(ctx, chromedp.EmulateViewport(1500, 1080)))
	must(browser.Eval[bool](ctx, fmt.Sprintf(`
		for (const [src, corner] of [[%q, 'right: 0; bottom: 0'], [%q, 'left: 0; top: 0']]) {
			const image = Object.assign(new Image(), {src, style: 'position: fixed; border: 1px solid #8886; border-radius: 10px;' + corner});
			document.body.append(image);
			await image.decode();
		}
		return true;`, studying, changing)))
	check(os.WriteFile("docs/viewer.png", must(chromedp.Run(ctx, chromedp.CaptureScreenshot())), 0o666))
}

// window returns, as a data URL, a place in the viewer after some use.
func window(ctx context.Context, path, scheme, place string, use func(tab context.Context)) string {
	tab, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	server := must(view.Listen(view.Options{Paths: []string{path}}))
	go server.Serve(tab)
	check(browser.Prefer(tab, scheme))
	check(chromedp.Do(tab, chromedp.EmulateViewport(1080, 660), chromedp.Navigate(server.URL()+"#"+place)))
	use(tab)
	check(browser.Until(tab, browser.Idle))
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(must(chromedp.Run(tab, chromedp.CaptureScreenshot())))
}
