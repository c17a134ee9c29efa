package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/inputs"
)

// gameSize is about how many packages a game has.
const gameSize = 6000

// find measures searches of the big PAC, and of many real packages.
func (b *bench) find() {
	b.findBytes()
	b.shell("rm -rf ./*")
	if _, err := os.Stat(b.corpus); err != nil {
		log.Print("bench: no real packages; give their folder with -corpus")
		return
	}
	b.findInGame()
}

func (b *bench) findBytes() {
	b.writeMembers(bigCount, bigSize)
	check(os.WriteFile(filepath.Join(b.dir, "in", "needle.rfl"), []byte("the Emerald lies here"), 0o666))
	b.exec(b.words(packPAC)...)
	const search = "kdump find --in bytes emerald big.pac"
	sides := []side{b.command(search), b.command("kdump verify big.pac"), b.command("kdump find --in bytes gem big.pac")}
	if _, err := exec.LookPath("rg"); err == nil {
		sides = append(sides, b.command("rg --text --ignore-case --fixed-strings emerald in"))
	}
	t := b.compare(sides...)
	_, peak := b.usage(search)
	row("`find --in bytes`, the PAC", fmt.Sprintf("%s, %.0f MiB", ms(t[0]), peak), "its `verify`", ms(t[1]), times(t[0]/t[1])+" its time")
	if len(t) > 3 {
		row("", "", "`rg` on the extracted tree, UTF-8 only", ms(t[3]), times(t[0]/t[3])+" its time")
	}
	row("the same for a word of three letters", ms(t[2]), "its `verify`", ms(t[1]), times(t[2]/t[1])+" its time")
}

func (b *bench) findInGame() {
	b.linkPackages("game", b.searched)
	b.linkPackages("games", 10*b.searched)
	searches := []struct {
		flags, of string
		baseline  int
		// alsoTenfold is set for one search of each kind, since it takes long.
		alsoTenfold bool
	}{
		{"--in names Miranda", "a rare word", 0, true},
		{"--in names Texture", "a word in most", 0, false},
		{"--uses Engine.PointLight", "a rare class", 1, false},
		{"--uses Core.Package", "a class in most", 1, false},
		{"--uses Engine.Actor.Location", "a variable, in code", 1, false},
		{"--uses 81540", "a string id", 1, true},
	}
	baselines := []string{"ls", "verify"}
	sides := []side{b.command("kdump ls game"), b.command("kdump verify game")}
	for _, s := range searches {
		sides = append(sides, b.command("kdump find "+s.flags+" game"))
	}
	t := b.compare(sides...)
	for i, s := range searches {
		_, peak := b.usage("kdump find " + s.flags + " game")
		own, base := t[len(baselines)+i], t[s.baseline]
		result := fmt.Sprintf("%s, %.0f MiB", ms(own), peak)
		if s.alsoTenfold {
			_, peak = b.usage("kdump find " + s.flags + " games")
			result += fmt.Sprintf("; %.0f MiB for ten times as many", peak)
		}
		row(fmt.Sprintf("`find %s`, %s, %d packages", s.flags, s.of, b.searched),
			result, "their `"+baselines[s.baseline]+"`", ms(base), times(own/base)+" its time")
	}
}

// linkPackages fills a folder with count hard links to copies of the real
// packages. Each round of them gets a folder, and they keep their names.
func (b *bench) linkPackages(folder string, count int) {
	var packages []inputs.Input
	for _, in := range (inputs.Search{}).Find(context.Background(), []string{b.corpus}).Inputs {
		if in.Format == decompress.FormatPCC {
			packages = append(packages, in)
		}
	}
	pathOf := func(i int) string {
		return filepath.Join(b.dir, folder, fmt.Sprint(i/len(packages)), packages[i%len(packages)].Relative)
	}
	for i := range count {
		check(os.MkdirAll(filepath.Dir(pathOf(i)), 0o777))
		if i < len(packages) {
			check(os.WriteFile(pathOf(i), must(os.ReadFile(packages[i].Path)), 0o666))
		} else {
			check(os.Link(pathOf(i%len(packages)), pathOf(i)))
		}
	}
}
