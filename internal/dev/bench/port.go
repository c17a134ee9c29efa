package main

import (
	"fmt"
	"os"
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
)

// port measures a real commit of a mod: all that it added is copied into the package as it was before.
func (b *bench) port() {
	pair := filepath.Join(b.corpus, "..", "..", "data", "pcc", "pairs", "mesh-LE1")
	var sides [2]*decompress.Archive
	for i, name := range []string{"before.pcc", "after.pcc"} {
		check(os.WriteFile(filepath.Join(b.dir, name), must(os.ReadFile(filepath.Join(pair, name))), 0o666))
		sides[i] = must(decompress.Open(filepath.Join(pair, name)))
		defer sides[i].Close()
	}
	line, added := "kdump edit before.pcc -o out/ported.pcc --force --from after.pcc", 0
	for _, m := range sides[1].Members() {
		if m.Index > sides[0].NumMembers {
			line, added = fmt.Sprint(line, " --copy ", m.Index), added+1
		}
	}
	t := b.compare(b.command(line), b.command("kdump verify before.pcc after.pcc"))
	_, peak := b.usage(line)
	row("`edit --from` with the "+plural.Count(added, "export")+" of a real mod's meshes", fmt.Sprintf("%s, %.0f MiB", ms(t[0]), peak),
		"`verify` of both files", ms(t[1]), times(t[0]/t[1])+" its time")
	b.shell("rm -rf before.pcc after.pcc out")
}
