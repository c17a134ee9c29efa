package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// update measures the changing of one member of each big archive. The member
// grows, so that all after it has to move.
func (b *bench) update() {
	b.writeMembers(bigCount, bigSize)
	b.exec(b.words(packPAC)...)
	b.exec(b.words(packPAK)...)
	b.exec(b.words("kdump pack in -o deflate.pac --format ppt2")...)
	for folder, pattern := range map[string]string{"split": "w3_*.dds", "root": "w0_*.anm.pxd"} {
		member := must(filepath.Glob(filepath.Join(b.dir, "in", pattern)))[0]
		check(os.Mkdir(filepath.Join(b.dir, folder), 0o777))
		content := append(must(os.ReadFile(member)), "and a little more"...)
		check(os.WriteFile(filepath.Join(b.dir, folder, filepath.Base(member)), content, 0o666))
	}
	for _, c := range []struct{ what, folder, file string }{
		{"in a split of the PAC", "split", "big.pac"},
		{"in the root of the PAC", "root", "big.pac"},
		{"of the PAK", "split", "big.pak"},
		{"in a split of the deflate PAC", "split", "deflate.pac"},
		{"in the root of the deflate PAC", "root", "deflate.pac"},
	} {
		line := fmt.Sprintf("kdump pack %s --update %s -o out/%[2]s", c.folder, c.file)
		t := b.compare(b.command(line), b.command("cp "+c.file+" out"))
		b.shell("rm -rf out")
		_, peak := b.usage(line)
		row("`--update` one member "+c.what, fmt.Sprintf("%s, %.0f MiB", ms(t[0]), peak), "`cp` of the archive", ms(t[1]), times(t[0]/t[1])+" its time")
	}
}
