package main

import (
	"log"
	"os"
	"path/filepath"
)

// exports measures what showing binary data costs beside properties, which are all that --json prints.
func (b *bench) exports() {
	data, err := os.ReadFile(filepath.Join(b.corpus, "LE3", "Engine.pcc"))
	if err != nil {
		log.Print("bench: no real class packages; give their folder with -corpus")
		return
	}
	check(os.WriteFile(filepath.Join(b.dir, "Engine.pcc"), data, 0o666))
	t := b.compare(b.command("kdump props --rows Engine.pcc"), b.command("kdump props --json Engine.pcc"))
	row("`props --rows` of LE3's `Engine.pcc`, binary data and code included", ms(t[0]), "its `props --json`", ms(t[1]), times(t[0]/t[1])+" its time")
}
