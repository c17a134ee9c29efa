package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// edit measures a change that moves nothing, and one whose new name moves every export.
func (b *bench) edit() {
	const name = "BIOA_NOR10_01escape_DSG.pcc"
	b.exec("cp", filepath.Join(b.corpus, "LE1", name), name)
	size := func(path string) float64 { return float64(must(os.Stat(filepath.Join(b.dir, path))).Size()) / 1e6 }
	for _, c := range []struct{ work, setting string }{
		{"a number", "TheWorld.PersistentLevel.Main_Sequence:DefaultViewX=7"},
		{"a new name", "TheWorld.PersistentLevel.Emitter_1:Tag=Changed"},
	} {
		line := "kdump edit " + name + " --set " + c.setting + " -o out/" + name
		t := b.compare(b.command("kdump verify "+name), b.command(line))
		_, peak := b.usage(line + " --force")
		result := fmt.Sprintf("%s, %.0f MiB; %.1f MB become %.1f", ms(t[1]), peak, size(name), size("out/"+name))
		row("`edit --set` of "+c.work+" in LE1's `"+name+"`", result, "its `verify`", ms(t[0]), times(t[1]/t[0])+" its time")
	}
}
