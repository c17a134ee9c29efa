//go:build sweep

package view

import (
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

func TestPageSearchesCopiesAndFollows(t *testing.T) {
	pkg := pcctest.New("ME3")
	pkg.Object(0, "Thing", "Object", []byte("\x10\x00\x00\x00ring....a RING!"))
	p := openTab(servePaths(t, tempFile(t, "a.pcc", pkg.Bytes())), "file=a.pcc&view=study&member=Thing&layer=member&offset=4")
	p.click("[data-type=int32] a")
	p.see(".position", "0x10")

	p.press("f")
	p.press("ring" + kb.Enter)
	p.see(".tally", "2 of 2")
	p.seeMarked("52 49 4E 47")
	p.press(kb.Enter)
	p.see(".tally", "1 of 2")
	p.see("[data-type=UTF-8]", "ring....a RING!")

	eval[bool](p, "(navigator.clipboard.writeText = async text => { window.copied = text; }, $('.hex').focus(), true)")
	p.pressCtrl("c")
	p.until("window.copied === '72 69 6E 67'")

	p.fill("#goto", "#1")
	p.press(kb.Enter)
	p.see(".tree [aria-selected=true]", "export 1")
}

func TestPageKeepsALongListOpen(t *testing.T) {
	pkg := pcctest.New("ME3")
	for i := range 210 {
		pkg.Object(0, fmt.Sprint("Thing", i), "Object")
	}
	p := openTab(servePaths(t, tempFile(t, "a.pcc", pkg.Bytes())), "file=a.pcc&view=study&field=.exports.209")
	p.seeSelected(".tree", "file.exports.209")
	p.click(row(".tree", "file.exports.209"))
	// Upwards, so that the next row is never one that has just appeared.
	for i := 209; i > 0; i-- {
		p.press(kb.ArrowRight)
		p.until("$(%q)", row(".tree", fmt.Sprint("file.exports.", i))+"[aria-expanded=true]")
		p.press(kb.ArrowUp)
		p.seeSelected(".tree", fmt.Sprint("file.exports.", i-1))
	}
	p.press(kb.End)
	p.until("!$(%q)", row(".tree", "file.exports.0"))
	p.goTo("file=a.pcc&view=study&field=.exports.209")
	p.until("$(%q)", row(".tree", "file.exports.209")+"[aria-expanded=true]")
}

func TestPageFollowsARewrittenFile(t *testing.T) {
	pkg := samples.Read(t, "pcc/le3_small.pcc")
	path := tempFile(t, "a.pcc", pkg)
	p := openTab(servePaths(t, path), "file=a.pcc&view=study&field=file.version")
	p.seeMarked("AD 02")
	check(t, os.WriteFile(path, samples.Read(t, "pcc/me3_contents.pcc"), 0o666))
	p.click(byteAt(4))
	p.seeMarked("AC 02")
	p.see(row(".tree", "file.version"), "684")
}
