package main

import (
	"log"
	"os"
)

// heap measures what cmd/kdump gains by putting off the collector, which GOGC turns off.
func (b *bench) heap() {
	if _, err := os.Stat(b.corpus); err != nil {
		log.Print("bench: no real packages; give their folder with -corpus")
		return
	}
	b.linkPackages("packages", 600)
	list := func(setting string) side {
		return timed(func() { b.exec("env", "GOGC="+setting, b.kdump, "ls", "packages") })
	}
	t := b.compare(list(""), list("100"))
	row("`ls` of 600 packages", ms(t[0]), "the same without the heap ballast", ms(t[1]), times(t[0]/t[1])+" its time")
}
