package main

import "path/filepath"

// config measures printing and changing the largest real config.
func (b *bench) config() {
	b.exec("cp", filepath.Join(b.corpus, "../../data/mods/coalesced/LE3-Coalesced.bin"), filepath.Join(b.corpus, "LE3", "Engine.pcc"), ".")
	t := b.compare(b.command("kdump info Engine.pcc"), b.command("kdump props --rows LE3-Coalesced.bin"),
		b.command("kdump edit LE3-Coalesced.bin --set biogame.sfxgame.sfxgame.timedilation=0.5 -o out/Coalesced.bin"))
	for i, work := range []string{"`props --rows` of", "one `--set` in"} {
		row(work+" LE3's `Coalesced.bin`", ms(t[i+1]), "`info` of LE3's `Engine.pcc`", ms(t[0]), times(t[i+1]/t[0])+" its time")
	}
}
