//go:build sweep

package view

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

func (p *tab) seeMarked(digits string) {
	p.t.Helper()
	p.until("$$('.digits .marked').map(e => e.textContent).join(' ') === %q", digits)
}

func byteAt(offset int) string { return fmt.Sprintf(".digits [data-at='%d']", offset) }

func TestPageLinksTreeAndHex(t *testing.T) {
	files := sampleGame(t)
	p := openTab(servePaths(t, files.write(t)), "file=le3.pcc&view=study")
	p.click(row(".tree", "file.version"))
	p.seeMarked("AD 02")
	p.click(byteAt(0x2B))
	p.seeSelected(".tree", "file.num_exports")
	p.seeMarked("06 00 00 00")
	p.do(chromedp.Reload())
	p.seeSelected(".tree", "file.num_exports")
	p.back()
	p.seeSelected(".tree", "file.version")
	p.click(row(".tree", "file.len_header"))
	p.until("text('.inspector h2') === 'file.len_header' && text('.inspector .doc')")

	p.click(byteAt(2))
	p.seeSelected(".tree", "file.magic")
	p.click(byteAt(0x12), chromedp.ButtonModifiers(kb.ModifierShift))
	p.see(".bounds", "17 bytes of file")
	if _, data := p.download("#range"); !bytes.Equal(data, files["le3.pcc"][2:0x13]) {
		t.Errorf("saved % X", data)
	}

	// From a compressed block to its layer, along a reference, into a member, and out again.
	p.fill("#goto", "0xC0")
	p.press(kb.Enter)
	p.seeSelected(".tree", "file.chunks.0.chunk.data")
	p.click(".inspector .links a")
	p.until("$('[name=layer]').value === 'plain' && $(%q)", byteAt(0x8E)+".cursor")
	p.goTo("file=le3.pcc&view=study&field=plain.imports.0.class_package.index")
	p.click(".tree [aria-selected=true] a")
	p.seeSelected(".tree", "plain.names.0")
	p.goTo("file=me3.pcc&view=study&field=.exports.1.data")
	p.click(".inspector .links a")
	p.see(".crumbs", "Wall")
	p.seeSelected(".tree", "member")
	p.click(byteAt(0))
	p.see(".inspector .links", "The same bytes in")
	p.click(".inspector .links a:last-child")
	p.until("$(\".tree [aria-selected=true][data-key$='.exports.1.data']\")")

	p.goTo("file=sonic.pac&view=study&layer=file&offset=0")
	p.seeSelected(".tree", "file.magic")
	p.do(chromedp.Focus(chromedp.CSS("[name=layer]")))
	p.press(kb.ArrowDown)
	p.seeSelected(".tree", "root")
}

func TestPageShowsGapsAndDamage(t *testing.T) {
	pkg := samples.Read(t, "pcc/le3_small.pcc")
	p := openTab(servePaths(t, contents{"longer.pcc": append(bytes.Clone(pkg), "left over"...), "cut.pcc": pkg[:0x2C]}.write(t)), "file=longer.pcc&view=study")
	p.fill("#goto", fmt.Sprint(len(pkg)+1))
	p.press(kb.Enter)
	p.see(".inspector", "No field claims these bytes")
	p.until("$$('.letters .marked[data-kind=gap]').map(e => e.textContent).join('') === 'left over'")

	p.click(row(".files", "cut.pcc"))
	p.until("$(%q)", row(".tree", "file.num_exports")+".damaged[aria-selected=true]")
	p.see(".inspector .notice", "cut short")
}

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
	// A tree of the test's own opens them all at once, where a click on each would take minutes.
	eval[bool](p, `import('./views/tree.js').then(({Tree}) => {
		const tree = new Tree({file: 'a.pcc'}, new AbortController().signal, () => {}, reply => reply);
		$('.tree-pane').replaceChildren(tree.element);
		for (let i = 209; i > 0; i--) tree.reveal('file.exports.' + i, true);
		tree.reveal('file.exports.209');
		return true;
	})`)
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
