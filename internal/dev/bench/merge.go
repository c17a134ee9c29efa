package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/kdump/internal/dev/pcctest"
)

// merge measures mods of the big archives, and mod folders of many packages.
func (b *bench) merge() {
	b.writeMembers(bigCount, bigSize)
	for _, c := range []struct{ what, format string }{{"the PAC", "tokyo"}, {"the deflate PAC", "ppt2"}, {"the PAK", "pak"}} {
		b.mergeArchives(c.what, c.format)
	}
	b.mergeFolders()
}

// mergeArchives makes mods that each lengthen one member, spread over the archive.
func (b *bench) mergeArchives(what, format string) {
	const most = 6
	b.exec(b.words("kdump pack in -o base --format " + format)...)
	members := must(filepath.Glob(filepath.Join(b.dir, "in", "*.dds")))
	var mods []string
	for i := range most {
		member := members[i*len(members)/most]
		b.shell("rm -rf changed && mkdir changed")
		check(os.WriteFile(filepath.Join(b.dir, "changed", filepath.Base(member)), append(must(os.ReadFile(member)), "more"...), 0o666))
		mods = append(mods, fmt.Sprint("mod", i))
		b.exec(b.words("kdump pack changed --update base -o " + mods[i])...)
	}
	const two = "kdump merge base mod0 mod1 -o out/two"
	t := b.compare(b.command(two), b.command("kdump verify base mod0 mod1"))
	_, peak := b.usage(two)
	_, peakOfAll := b.usage("kdump merge base " + strings.Join(mods, " ") + " -o out/all")
	row("`merge` two mods of "+what, fmt.Sprintf("%s, %.0f MiB; %.0f MiB for %d mods", ms(t[0]), peak, peakOfAll, most),
		"`verify` of the three files", ms(t[1]), times(t[0]/t[1])+" its time")
	b.shell("rm -rf base mod? out")
}

// mergeFolders makes two mods that change one export of every package.
func (b *bench) mergeFolders() {
	sample, _ := pcctest.Sample("ME3")
	check(os.WriteFile(filepath.Join(b.dir, "game.pcc"), sample.Bytes(), 0o666))
	b.exec(b.words("kdump edit game.pcc --set Sample.DeskLamp:Tag=Moved -o first.pcc")...)
	b.exec(b.words("kdump edit game.pcc --set Sample.DeskLamp:Watts=60 -o second.pcc")...)
	for _, count := range []int{gameSize / 10, gameSize} {
		for _, folder := range []string{"game", "first", "second"} {
			for i := range count {
				path := filepath.Join(b.dir, folder, fmt.Sprint(i/100), fmt.Sprint("Level", i, ".pcc"))
				check(os.MkdirAll(filepath.Dir(path), 0o777))
				check(os.Link(filepath.Join(b.dir, folder+".pcc"), path))
			}
		}
		seconds, peak := b.usage("kdump merge game first second -o out")
		row(fmt.Sprintf("`merge` two mods of the same %d small packages", count), fmt.Sprintf("%s, %.0f MiB", ms(seconds), peak), "", "", "")
		b.shell("rm -rf game first second out")
	}
}
