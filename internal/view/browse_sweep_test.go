//go:build sweep

package view

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/kdump/internal/dev/browser"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/job/edit"
)

func TestPageBrowsesAndDownloads(t *testing.T) {
	folder := sampleGame(t).write(t)
	members := membersOf(t, filepath.Join(folder, "sonic.pac"))
	p := openTab(servePaths(t, folder), "")
	p.see(".welcome", "13 files")
	p.click(row(".files", "sonic.pac"))
	p.see(".overview", "30 members")
	p.see(row(".members", "dialogue_en.cnvrs-text"), "ResText")

	_, data := p.download("#zip")
	unzip(t, data).mustEqual(t, members)
	p.fill(".member-list input", "BC4")
	p.seeRows(".members", "bc4.dds bc4u.dds")
	_, data = p.download("#zip")
	unzip(t, data).mustEqual(t, contents{"bc4.dds": members["bc4.dds"], "bc4u.dds": members["bc4u.dds"]})
	p.click(row(".members", "bc4u.dds"))
	name, data := p.download("#extract")
	contents{name: data}.mustEqual(t, contents{"bc4u.dds": members["bc4u.dds"]})

	p.do(chromedp.Reload())
	p.seeRows(".members", "bc4.dds bc4u.dds")
	p.seeSelected(".members", "bc4u.dds")
	p.seeSelected(".files", "sonic.pac")
	p.back()
	p.see(".overview", "30 members")
	p.back()
	p.see(".welcome", "Choose a file")

	p.goTo("file=dlc.sfar&member=BIOGame/DLC/DLC_Sample/CookedPCConsole/Me3Contents.pcc")
	p.click(".actions a[title^=Open]")
	p.see(".members", "DeskLamp")
}

func TestPageFinds(t *testing.T) {
	p := openTab(servePaths(t, sampleGame(t).write(t)), "")
	p.press("/")
	p.press("she LEFT" + kb.Enter)
	p.see(".find .foot", "1 hit · in 13 files")
	p.see(".hits mark", "She left")
	p.click(".hits .row")
	p.until("$('.editor textarea')?.value === 'She left.'")
	p.back()
	p.seeSelected(".hits", "0")

	p.goTo("view=find&mode=uses&q=Sample.Wall")
	p.click(".hits .row")
	p.seeSelected(".values", "Skins[0]")
	p.back()
	p.fill("#search", "sonic.pac")
	p.press(kb.Enter)
	p.see(".hits mark", "sonic.pac")
	p.goTo("view=find&mode=regex&q=(")
	p.see(".failed", "missing closing )")
	p.goTo("view=find&q=absent-everywhere")
	p.see(".find .state", "Nothing found")
}

func TestPageShowsPictures(t *testing.T) {
	p := openTab(servePaths(t, sampleGame(t).write(t)), "file=sonic.pac")
	p.click("[data-tab=gallery]")
	p.fill("main .filter input", "streamed_bc")
	p.seeRows(".gallery", "streamed_bc1.dds streamed_bc5.dds streamed_bc7.dds")
	p.until("$$('.gallery img').map(image => image.naturalWidth).join() === '32,16,32'")
	if _, data := p.download("#dds"); len(unzip(t, data)) != 25 {
		t.Errorf("the zip has %d textures", len(unzip(t, data)))
	}

	p.goTo("file=sonic.pac&member=bc3.dds")
	p.see(".picture .foot", "BC3 · 16 × 8 · 5 mips")
	name, data := p.download(".picture #png")
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil || name != "bc3.png" {
		t.Fatalf("downloaded %s: %v", name, err)
	}
	const firstRed = `(image => {
		const pen = new OffscreenCanvas(1, 1).getContext('2d');
		pen.drawImage(image, 0, 0);
		return pen.getImageData(0, 0, 1, 1).data[0];
	})($('.stage img'))`
	for i, channel := range []string{"r", "g", "b", "a"} {
		p.click(".picture [value=" + channel + "]")
		p.until("$('.stage img')?.src.includes('channels=%s&')", channel)
		if got, want := eval[uint8](p, firstRed), picture.(*image.NRGBA).Pix[i]; got != want {
			t.Errorf("channel %s shows %d, want %d", channel, got, want)
		}
	}
	p.do(chromedp.Focus(chromedp.CSS("[name=mip]")))
	p.press(kb.ArrowDown)
	p.until("$('.stage img')?.naturalWidth === 8")
	p.goTo("file=sonic.pac&member=no_package.dds")
	p.see(".picture .notice", "absent.ntsp")
}

func TestPageShowsProperties(t *testing.T) {
	p := openTab(servePaths(t, sampleGame(t).write(t)), "file=me1.pcc&member=Sample.DeskLamp")
	p.see(row(".values", "Title")+" q", "Desk lamp")
	p.fill(".member .filter input", "skins")
	p.seeRows(".values", "Skins Skins[0] Skins[1]")
	p.click(row(".values", "Skins[0]") + " a")
	p.seeSelected(".members", "Sample/Wall.Texture2D")
	p.until("$('.stage img')")
	p.back()
	p.seeSelected(".values", "Skins[0]")
}

func TestPageCompares(t *testing.T) {
	files := sampleGame(t)
	lines := tempFile(t, "lines.csv", []byte("member,key,text\ndialogue_en.cnvrs-text,menu_title,Main course\n"))
	files["zmod.pac"] = edited(t, tempFile(t, "sonic.pac", files["sonic.pac"]), edit.Request{Op: edit.ImportDialogue, Text: lines})["sonic.pac"]
	p := openTab(servePaths(t, files.write(t)), "file=sonic.pac")
	p.click("[data-view=compare]")
	p.click("#side-b")
	p.fill("dialog input", "zmod")
	p.seeRows("dialog .files", "zmod.pac")
	p.click("dialog .row")
	p.see(".compare", "1 changed · 0 added · 0 removed")
	p.until("text('.differences del') === 'menu' && text('.differences ins') === 'course'")
	p.click(row(".differences", "0.1"))
	p.click(".both > :last-child a")
	p.until("$('.editor textarea')?.value === 'Main course'")
	p.goTo("view=compare&a=sonic.pac&b=sonic.pac")
	p.see(".compare .state", "No differences")
}

func TestPageWorksByKeyboard(t *testing.T) {
	p := openTab(servePaths(t, sampleGame(t).write(t)), "")
	p.press("f")
	p.press("sonic")
	p.seeRows(".files", "sonic.pac")
	p.press(kb.Enter + kb.ArrowDown)
	p.see(".overview", "30 members")
	p.press("3")
	p.see(".dialogue", "Main menu")
	p.press("]]" + kb.End)
	p.seeSelected(".dialogue", "menu_title")
	p.until("$('.editor textarea')")
	p.press(kb.Enter + kb.End + "s")
	p.pressCtrl(kb.Enter)
	p.see(".dialogue .changed", "Main menus")
	p.pressCtrl("z")
	p.see(".floating", "Undid the change to menu_title")
	p.press("?")
	p.see("dialog", "Go to an offset")
	p.press(kb.Escape)
	p.until("!$('dialog')")
}

func TestPageFitsInLightAndDark(t *testing.T) {
	p := openTab(servePaths(t, sampleGame(t).write(t)), "")
	const isDark = "parseInt(getComputedStyle(document.body).backgroundColor.slice('rgb('.length)) < 128"
	p.check(browser.Prefer(p.ctx, "dark"))
	p.until(isDark)
	p.check(browser.Prefer(p.ctx, "light"))
	p.until("!(" + isDark + ")")
	p.click("[title='Light or dark']")
	p.do(chromedp.Reload())
	p.until(isDark)

	for place, content := range map[string]string{
		"file=sonic.pac&view=gallery": ".tile", "file=sonic.pac&member=bc6h_cube.dds": ".stage img", "file=talk_INT.tlk&key=100": "textarea",
		"file=me3.pcc&member=7&key=Watts": ".editor input", "file=le3.pcc&view=study": "#range", "view=find&q=lamp": ".hits .row",
		"view=compare&a=me1.pcc&b=me3.pcc": ".differences .row",
	} {
		p.goTo(place)
		p.until("$(%q)", content)
		const cutOff = `$$('a, button, input, select, .letters').filter(e => e.offsetParent && !e.closest('.row a') && e.getBoundingClientRect().right > 1000).map(e => e.outerHTML)`
		if elements := eval[[]string](p, cutOff); len(elements) > 0 {
			t.Errorf("%s has no room for %q", place, elements)
		}
	}
}

func TestPageSaysWhatItCannotShow(t *testing.T) {
	v := servePaths(t, sampleGame(t).write(t))
	p := openTab(v, "file=empty.pak")
	p.see(".member-list .state", "This archive is empty")
	p.goTo("view=changes")
	p.see(".state", "No changes yet")
	p.goTo("file=gone.pac")
	p.see(".failed", "not among the files")
	p.goTo("file=sonic.pac&member=gone")
	p.see(".failed", "gone")

	// No picture is decoded while the test holds every turn.
	for range cap(v.decoders) {
		v.decoders <- struct{}{}
	}
	p.goTo("file=sonic.pac&member=bc1.dds")
	p.check(browser.Until(p.ctx, "$('.member .loading')"))
	<-v.decoders
	p.until("$('.stage img')")

	v.stop()
	p.goTo("file=me3.pcc")
	p.see(".failed", "kdump does not answer")
}

func TestPageKeepsTextFromBecomingMarkup(t *testing.T) {
	const markup = "<img src=x class=injected>"
	name := markup + ".pcc"
	if runtime.GOOS == "windows" {
		name = "a.pcc"
	}
	pkg := pcctest.New("ME3")
	pkg.Object(0, markup, markup, pkg.List(pkg.Tag(markup, "StrProperty", pkg.String(markup))))
	talk := pcctest.TalkFile([]pcctest.Line{{ID: 1, Text: pcctest.Text(markup)}}, nil)
	files := contents{name: pkg.Bytes(), "talk.tlk": talk, "plain.tlk": pcctest.SampleTalkFile()}
	p := openTab(servePaths(t, files.write(t)), "")
	file := "file=" + url.QueryEscape(name)
	for place, selector := range map[string]string{
		file + "&member=1": ".values .value", file + "&view=study&field=.exports.0": ".inspector", "file=talk.tlk": ".line",
		"view=find&q=injected": ".match", "view=compare&a=plain.tlk&b=talk.tlk": ".differences .value", "file=" + url.QueryEscape(markup): ".failed",
	} {
		p.goTo(place)
		p.see(selector, markup)
		if eval[bool](p, "Boolean($('.injected'))") {
			t.Errorf("%s has an element from the file", place)
		}
	}
	if eval[bool](p, "Promise.try(() => Boolean(document.body.innerHTML = '<b>')).catch(() => false)") {
		t.Error("the policy lets a string become markup")
	}
}

func TestPageHasOnlyTheRowsOnScreen(t *testing.T) {
	files := contents{}
	for name, count := range map[string]int{"a.pcc": 100, "b.pcc": 20_000} {
		pkg := pcctest.New("ME3")
		for i := range count {
			pkg.Object(0, fmt.Sprintf("Lamp%05dx", i), "Actor", pkg.List())
		}
		files[name] = pkg.Bytes()
	}
	p := openTab(servePaths(t, files.write(t)), "file=a.pcc")
	p.see(".overview", "100 exports")
	few := eval[int](p, "$$('*').length")
	p.goTo("file=b.pcc")
	p.see(".overview", "20,000 exports")
	if many := eval[int](p, "$$('*').length"); many != few {
		t.Errorf("the page has %d nodes for 20,000 exports, and %d for 100", many, few)
	}
	p.do(chromedp.Focus(chromedp.CSS(".members")))
	p.press(kb.End)
	p.see(".member-head", "Lamp19999x")
	p.goTo("file=b.pcc&view=study&field=.exports.19999")
	p.see(".tree [aria-selected=true]", "Lamp19999x")
}
