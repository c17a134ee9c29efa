//go:build sweep

package view

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestPageMakesASonicModFromAnEmptyStart(t *testing.T) {
	folder, game := steam(t, "Sonic", sonicFiles(t))
	p := openTab(serve(t, Options{Steam: []string{folder}}), "")
	p.click(".installed button")
	p.click(row(".files", "Sonic/"+w1))
	p.click("[data-tab=dialogue]")
	p.click(row(".dialogue", "menu_title"))
	p.fill("#value", "Typed")
	p.click(row(".dialogue", "greeting")) // which applies it
	p.see(".dialogue .changed", "Typed")
	p.see(".editor strong", "greeting")
	p.fill("#value", "Not yet applied")
	p.pressCtrl("s")
	p.fill("#mod-name", "Mine")
	p.click("#choose")
	p.see(".floating", "Saved 1 file in Mine")
	p.see(".saving", "saved")

	mod := filepath.Join(game, "mods", "Mine")
	mustBeInstallable(t, mod, game)
	written := servePaths(t, mod)
	written.shows("file=raw/stage/w1.pac&member=dialogue_en.cnvrs-text&filter=typed", "menu_title=Typed")
	written.shows("file=raw/stage/w1.pac&member=dialogue_en.cnvrs-text&filter=applied", "greeting=Not yet applied")
}

func TestPageMakesAMassEffectModFromAnEmptyStart(t *testing.T) {
	_, game := steam(t, "ME3", massEffectFiles(t))
	mods := t.TempDir()
	p := openTab(servePaths(t), "")
	p.click("#choose-game")
	p.fill("#folder-path", game)
	p.click("#choose")
	p.click(row(".files", "ME3/BioGame/CookedPCConsole/Level.pcc"))
	p.click(".members [data-key*=DeskLamp]")
	p.click(row(".values", "Watts"))
	p.fill("#value", "60")
	p.press(kb.Enter)
	p.see(".values .changed", "60")
	p.click("#save-mod")
	p.fill("#folder-path", mods)
	p.fill("#mod-name", "Bright")
	p.click("#choose")
	p.see(".floating", "ME3Tweaks")

	mustBeInstallable(t, filepath.Join(mods, "Bright"), game)
	servePaths(t, mods).shows("file=Bright/DLC_MOD_Bright/CookedPCConsole/Level.pcc&member=Sample.DeskLamp&filter=watts", "Watts=60")
}
