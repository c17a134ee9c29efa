package browser

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// prelude gives a script $ and $$ to select elements, and text for what the first one says.
const prelude = `const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)], text = s => $(s)?.textContent ?? '';`

// Idle is the condition that the page waits for nothing.
const Idle = `!$('[aria-busy=true], .spinner') && [...document.images].every(image => image.complete)`

// Eval runs the body of an async function in the page.
func Eval[T any](ctx context.Context, body string) (T, error) {
	return chromedp.Run(ctx, chromedp.Evaluate[T]("(async () => {"+prelude+body+"})()", chromedp.EvalAwaitPromise))
}

// Until returns at the first frame in which an expression is true.
func Until(ctx context.Context, condition string) error {
	_, err := Eval[bool](ctx, `do await new Promise(requestAnimationFrame); while (!(`+condition+`)); return true;`)
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", condition, err)
	}
	return nil
}

// Centre returns the middle of an element, once it is there and the page is idle.
func Centre(ctx context.Context, selector string) (x, y float64, err error) {
	if err := Until(ctx, fmt.Sprintf("$(%q) && %s", selector, Idle)); err != nil {
		return 0, 0, err
	}
	point, err := Eval[[2]float64](ctx, fmt.Sprintf(`const box = $(%q).getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2];`, selector))
	return point[0], point[1], err
}

// Click uses the mouse, so it misses an element that is covered or off the screen.
func Click(ctx context.Context, selector string, options ...chromedp.MouseOption) error {
	x, y, err := Centre(ctx, selector)
	if err != nil {
		return err
	}
	return chromedp.Do(ctx, chromedp.MouseClickXY(x, y, options...))
}

// Fill types over the text of a field.
func Fill(ctx context.Context, selector, text string) error {
	if err := Click(ctx, selector); err != nil {
		return err
	}
	if _, err := Eval[bool](ctx, "document.activeElement.select(); return true;"); err != nil {
		return err
	}
	_, err := chromedp.Call(ctx, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

// Press is chromedp.KeyEvent, except that a key whose keydown the page has
// taken types nothing, as on a real keyboard.
func Press(ctx context.Context, keys string, modifiers kb.Modifier) error {
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		down.Modifiers |= int64(modifiers)
		if len(events) == 3 && modifiers == kb.ModifierNone {
			down.Text = events[1].Text
		}
		for _, event := range []input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(ctx, input.DispatchKeyEvent, event); err != nil {
				return err
			}
		}
	}
	return nil
}

// Drop drags files or folders onto an element.
func Drop(ctx context.Context, selector string, paths ...string) error {
	x, y, err := Centre(ctx, selector)
	if err != nil {
		return err
	}
	const copying = 1
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: copying}
	for _, step := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		if _, err := chromedp.Call(ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: x, Y: y, Data: data}); err != nil {
			return err
		}
	}
	return nil
}

// Prefer makes the system's colour scheme "light" or "dark".
func Prefer(ctx context.Context, scheme string) error {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	return err
}

// Drag holds the mouse's button down from one point to another.
func Drag(ctx context.Context, fromX, fromY, toX, toY float64) error {
	return chromedp.Do(ctx,
		chromedp.MouseEvent("mousePressed", fromX, fromY, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", toX, toY, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseReleased", toX, toY, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}
