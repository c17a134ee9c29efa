package main

import (
	"log"
	"os"
	"path/filepath"
)

// classes measures what typing one export by the game's class packages costs.
func (b *bench) classes() {
	const level, sequence = "BioD_BlbGtl_205Evacuation.pcc", "TheWorld.PersistentLevel.Main_Sequence"
	for _, name := range []string{level, "Core.pcc", "Engine.pcc"} {
		data, err := os.ReadFile(filepath.Join(b.corpus, "ME2", name))
		if err != nil {
			log.Print("bench: no real class packages; give their folder with -corpus")
			return
		}
		check(os.WriteFile(filepath.Join(b.dir, name), data, 0o666))
	}
	props := "kdump props --json " + level + " " + sequence
	b.shell(b.kdump + props[len("kdump"):] + ` | grep '"element_type":"ObjectProperty"'`) // only Engine.pcc says so
	t := b.compare(b.command(props), b.command("kdump verify "+level), b.command("kdump verify Engine.pcc Core.pcc"))
	row("`props --json` of one export of an ME2 level, with the game's classes", ms(t[0]), "its `verify` plus theirs", ms(t[1]+t[2]), times(t[0]/(t[1]+t[2]))+" their time")
}
