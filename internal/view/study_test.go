package view

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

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

func TestDamageLeadsToWhereParsingStops(t *testing.T) {
	pkg := samples.Read(t, "pcc/le3_small.pcc")
	garbled := bytes.Clone(pkg)
	copy(garbled[0xB6:], "not a block")
	v := servePaths(t, contents{
		"cut.pcc": pkg[:0x200], "short.pcc": pkg[:0x2C], "garbled.pcc": garbled, "noise.pac": samples.Read(t, "pac/forces_small.pac"),
	}.write(t))
	for query, want := range map[string]string{
		"file=cut.pcc":     "file",
		"file=short.pcc":   "file.num_exports",
		"file=garbled.pcc": "file.chunks.0.chunk.data",
		"file=noise.pac&member=lines_en.cnvrs-text": "member.",
	} {
		if got := ask[fieldRecord](v, "GET api/field?"+query, nil); !strings.HasPrefix(got.Path, want) || got.Error == "" || got.Start == got.End {
			t.Errorf("%s begins at %+v, want %s", query, got, want)
		}
	}
}

// A byte's field holds it, and is the row that the tree gives for its path.
func TestEveryLayerLinksBothWays(t *testing.T) {
	for _, sample := range samples.Own(t) {
		v := servePaths(t, sample.Path)
		file := "file=" + url.QueryEscape(ask[sessionRecord](v, "GET api/session", nil).First)
		for _, layer := range ask[rows[nodeRow]](v, "GET api/tree?count=3&"+file, nil).Rows {
			size := ask[rows[hexRow]](v, "GET api/hex?"+file+"&layer="+layer.Key, nil).Size
			for offset := int64(0); offset < size; offset += size/3 + 1 {
				field := ask[fieldRecord](v, fmt.Sprint("GET api/field?", file, "&layer=", layer.Key, "&offset=", offset), nil)
				if offset < field.Start || offset >= field.End {
					t.Errorf("%s: %s:%d is said to be in %+v", sample.Name, layer.Key, offset, field)
				}
				query := file + "&count=40&at=" + field.Path
				for i, c := range field.Path {
					if c == '.' {
						query += "&open=" + field.Path[:i]
					}
				}
				list := ask[rows[nodeRow]](v, "GET api/tree?"+query, nil)
				if field.Path != "" && (list.At < 0 || list.Rows[list.At-list.From].Key != field.Path) {
					t.Errorf("%s: the tree does not lead to %s", sample.Name, field.Path)
				}
			}
		}
		v.stop()
	}
}
