// Bench measures kdump against its baselines and prints the tables of
// docs/performance.md. Run it through "make bench", on Linux.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// bench is the setting of one run. Its commands run in dir, with kdump on the path.
type bench struct {
	kdump, dir, corpus string
	rounds, searched   int
}

func main() {
	var b bench
	flag.StringVar(&b.kdump, "kdump", "./kdump", "the binary to measure")
	flag.StringVar(&b.corpus, "corpus", "../shared/corpus/real/pcc", "a folder of real packages")
	flag.IntVar(&b.rounds, "rounds", 7, "how often each side runs")
	flag.IntVar(&b.searched, "searched", gameSize/10, "how many packages find searches; its memory is also measured on ten times as many")
	scratch := flag.String("dir", "/dev/shm", "a tmpfs with 10 GB free")
	only := flag.String("only", "", "the parts to run, joined by commas (default: all)")
	flag.Parse()
	log.SetFlags(0)
	if err := b.run(*scratch, strings.Split(*only, ",")); err != nil {
		log.Fatal("bench: ", err)
	}
}

// A failure ends the run, by a panic that run turns back into an error: no step
// has any other way to deal with one.
type failure struct{ error }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func (b *bench) run(scratch string, parts []string) (err error) {
	defer func() {
		if r := recover(); r != nil {
			f, ok := r.(failure)
			if !ok {
				panic(r)
			}
			err = f.error
		}
	}()
	b.kdump, b.corpus = must(filepath.Abs(b.kdump)), must(filepath.Abs(b.corpus))
	b.dir = must(os.MkdirTemp(scratch, "kdump-bench-"))
	defer os.RemoveAll(b.dir)
	fmt.Println("| Work | kdump | Baseline | Its result | Ratio |\n|---|---|---|---|---|")
	for _, part := range []struct {
		name string
		run  func()
	}{
		{"archives", b.archives}, {"packages", b.packages}, {"tree", b.tree}, {"classes", b.classes}, {"exports", b.exports}, {"edit", b.edit},
		{"port", b.port}, {"config", b.config}, {"update", b.update}, {"find", b.find}, {"merge", b.merge}, {"mods", b.mods}, {"view", b.view}, {"sonic", b.sonic},
		{"encoders", b.encoders}, {"heap", b.heap}, {"memory", b.memory}, {"scale", b.scale},
	} {
		if parts[0] == "" || slices.Contains(parts, part.name) {
			part.run()
			b.shell("rm -rf ./*")
		}
	}
	return nil
}

func row(cells ...string) {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	fmt.Println("| " + strings.Join(cells, " | ") + " |")
}
