//go:build sweep

package view

import (
	"bytes"
	"image/png"
	"path/filepath"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/browser"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/job/edit"
)

func TestPageTakesOneStepAtATime(t *testing.T) {
	v, _ := serveScript(t, "")
	p := openTab(v, script+"&key=lines[0]")
	p.click("#unset")
	p.click("#unset", chromedp.ClickCount(2))
	p.see(".saving", "1 change")
	p.click("#unset")
	p.see(".saving", "2 changes")
	p.click("[data-view=changes]")
	p.click(".change .undo")
	p.click(".change .undo", chromedp.ClickCount(2))
	p.see(".card", "1 change")
	v.savesScript("a\nc\nd\ne\n")
	p.check(browser.Press(p.ctx, "Z", kb.ModifierCtrl))
	p.see(".card", "2 changes")
	p.pressCtrl("z")
	p.see(".card", "1 change")
}

func TestPageKeepsWhatIsTyped(t *testing.T) {
	p := openTab(servePaths(t, sampleGame(t).write(t)), lamp+"&key=Watts")
	p.fill("#value", "bright")
	p.click(row(".values", "bEnabled"))
	p.see(".dock .notice.error", "bright")
	p.click(row(".values", "Watts"))
	p.until("$('#value').value === 'bright'")

	dialogs := chromedp.Events(p.ctx, cdppage.JavascriptDialogOpening)
	eval[int](p, "setTimeout(() => location.reload())")
	for dialog, err := range dialogs {
		if err != nil || dialog.Type != cdppage.DialogTypeBeforeunload {
			t.Fatalf("leaving asks with %+v: %v", dialog, err)
		}
		break
	}
	_, err := chromedp.Call(p.ctx, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: true})
	p.check(err)
}

func TestPageOpensADropUnlessItsPlaceSaysReplace(t *testing.T) {
	folder := sampleGame(t).write(t)
	picture := tempFile(t, "orange.png", plainPNG(t, 16, orange))
	p := openTab(servePaths(t), "")
	p.drop(".welcome", filepath.Join(folder, "sonic.pac"))
	p.drop(row(".members", "bc1.dds"), tempFile(t, "a.zip", []byte("PK\x03\x04")))
	p.see(".floating .error", "a.zip")
	p.click("[data-tab=gallery]")
	p.drop(row(".gallery", "bc1.dds")+" .thumbnail", picture)
	p.see(row(".gallery", "bc1.dds"), "changed")
	name, data := p.download("#save")
	contents{name: data}.mustEqual(t, edited(t, filepath.Join(folder, "sonic.pac"), edit.Request{Op: doc.OpPaint, Text: "bc1.dds=" + picture}))

	p.fill("main .filter input", "streamed_bc1")
	p.until("location.hash.includes('filter=streamed_bc1')") // the filter waits for a pause in the typing
	p.see(".partial", "at hand")
	p.drop(".gallery .thumbnail", filepath.Join(folder, "sample.ntsp"))
	p.until("$('.gallery img')?.naturalWidth === 32 && !$('.partial')")

	p.goTo("file=Dropped 1/sonic.pac&member=bc3.dds&channels=rgb")
	_, data = p.download(".picture #png")
	shown, err := png.Decode(bytes.NewReader(data))
	if err != nil || !shown.(interface{ Opaque() bool }).Opaque() {
		t.Errorf("with RGB shown, the download has alpha: %v", err)
	}
	p.drop(".members", samples.Path("pak/android000.png"))
	p.see(".file-head h1", "android000.png")
	p.see("[data-view=changes]", "1")
}

func TestPageMovesAnObjectOnTheMap(t *testing.T) {
	v := servePaths(t, samples.Path("sonic/area.gedit"))
	before := ask[[]mapPoint](v, "GET api/points?file=area.gedit", nil)[0]
	// With only this object shown, it lies in the middle.
	p := openTab(v, "file=area.gedit&show=map&within="+before.Name)
	p.click(".map canvas")
	p.see(".editor strong", before.Name)
	x, y, err := browser.Centre(p.ctx, ".map canvas")
	p.check(err)
	p.check(browser.Drag(p.ctx, x, y, x+80, y))
	p.see(".saving", "1 change")
	if after := ask[[]mapPoint](v, "GET api/points?file=area.gedit", nil)[0]; after.X <= before.X+1 || after.Z < before.Z-0.1 || after.Z > before.Z+0.1 {
		t.Errorf("it has moved from %+v to %+v", before, after)
	}
}

func TestPageMergesMods(t *testing.T) {
	game := moddedGame(t)
	p := openTab(servePaths(t, game), "view=mods")
	p.click(".rivals label:last-child")
	p.click("#merge")
	p.click("#choose")
	p.see(".floating", "Saved 1 file in Merged")
	servePaths(t, filepath.Join(game, "mods", "Merged")).shows("file=raw/stage/w1.pac&member=dialogue_en.cnvrs-text&filter=menu_title", "menu_title=hard")
}

func TestPageShowsTheMarksInAName(t *testing.T) {
	v := servePaths(t, contents{"photo\u202Egpj.exe.pcc": sampleGame(t)["me3.pcc"]}.write(t))
	p := openTab(v, "")
	p.see(".file-head h1", "photo%E2%80%AEgpj.exe.pcc")
}
