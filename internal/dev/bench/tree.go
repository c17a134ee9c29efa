package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
)

// tree measures a look at one field of a large package, and the dump of very many members.
func (b *bench) tree() {
	b.writeMembers(200_000, 100e6)
	b.exec(b.words(packPAC)...)
	_, infoPeak := b.usage("kdump info big.pac")
	seconds, peak := b.usage("kdump big.pac -f json")
	row("`dump -f json` of 200,000 members", fmt.Sprintf("%s, %.0f MiB", ms(seconds), peak), "its `info`", fmt.Sprintf("%.0f MiB", infoPeak), times(peak/infoPeak)+" its memory")

	engine, err := os.ReadFile(filepath.Join(b.corpus, "LE3", "Engine.pcc"))
	if err != nil {
		log.Print("bench: no LE3/Engine.pcc; give the folder of real packages with -corpus")
		return
	}
	check(os.WriteFile(filepath.Join(b.dir, "Engine.pcc"), engine, 0o666))
	const info = "kdump info Engine.pcc"
	_, infoPeak = b.usage(info)
	// Both are near the end of the exports, and the offset is one that only a pointer leads to.
	for _, flags := range []string{"--field plain.exports.32000", "--at plain:0x5B8108"} {
		t := b.compare(b.command("kdump Engine.pcc "+flags), b.command(info))
		_, peak := b.usage("kdump Engine.pcc " + flags)
		row("`"+flags+"` of LE3's `Engine.pcc`", fmt.Sprintf("%s, %.0f MiB", ms(t[0]), peak), "its `info`", fmt.Sprintf("%s, %.0f MiB", ms(t[1]), infoPeak),
			times(t[0]/t[1])+" its time, "+times(peak/infoPeak)+" its memory")
	}
}
