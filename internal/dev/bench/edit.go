package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// edit measures a change that moves nothing, and one whose new name moves every export.
func (b *bench) edit() {
	const level = "BIOA_NOR10_01escape_DSG.pcc"
	size := func(path string) float64 { return float64(must(os.Stat(filepath.Join(b.dir, path))).Size()) / 1e6 }
	for _, c := range []struct{ work, game, name, setting string }{
		{"a number", "LE1", level, "TheWorld.PersistentLevel.Main_Sequence:DefaultViewX=7"},
		{"a new name", "LE1", level, "TheWorld.PersistentLevel.Emitter_1:Tag=Changed"},
		{"a new name", "LE3", "Engine.pcc", "Default__Actor:Tag=Changed_name"},
	} {
		b.exec("cp", "-f", filepath.Join(b.corpus, c.game, c.name), c.name)
		line := "kdump edit " + c.name + " --set " + c.setting + " -o out/" + c.name
		t := b.compare(b.command("kdump verify "+c.name), b.command(line))
		_, peak := b.usage(line + " --force")
		before, after := size(c.name), size("out/"+c.name)
		result := fmt.Sprintf("%s, %.0f MiB; %.1f MB become %.1f, %s", ms(t[1]), peak, before, after, times(after/before))
		row("`edit --set` of "+c.work+" in "+c.game+"'s `"+c.name+"`", result, "its `verify`", ms(t[0]), times(t[1]/t[0])+" its time")
	}
}
