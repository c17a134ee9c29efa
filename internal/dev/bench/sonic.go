package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// sonic measures parameters and stages.
func (b *bench) sonic() {
	data := filepath.Join(b.corpus, "..", "..", "data")
	if _, err := os.Stat(data); err == nil {
		check(os.Symlink(data, filepath.Join(b.dir, "data")))
		b.setParameter()
		b.stageRows()
	}
	b.growStages()
}

func (b *bench) setParameter() {
	const set = "kdump edit data/pac/tool_403_playercommon.pac --set player_common.rfl:cyberspace.cyberMode.lowGravityScale=0.66 -o out/a.pac --types data/templates"
	t := b.compare(b.command(set), b.command(set+"/bt/frontiers/SonicParameters.bt"))
	row("one `--set` in `player_common.rfl`, with all the corpus's templates", ms(t[0]), "with only its own", ms(t[1]), times(t[0]/t[1])+" its time")
}

func (b *bench) stageRows() {
	for _, c := range []struct{ what, line string }{
		{"by offset", "kdump props --rows data/pac/tool_405_w02h11_gedit.pac"},
		{"by name", "kdump props --rows data/pac/tool_403_w8d05_gedit.pac --types data/templates/json/frontiers.json"},
	} {
		b.shell(strings.Join(b.words(c.line), " ") + " > rows.txt")
		count := bytes.Count(must(os.ReadFile(filepath.Join(b.dir, "rows.txt"))), []byte("\n"))
		t := b.compare(b.command(c.line), b.command("kdump --version"))
		rate := func(seconds float64) string { return fmt.Sprintf("%.1f million values/s", float64(count)/seconds/1e6) }
		row(fmt.Sprintf("`props --rows` of the largest real stage %s, %d values", c.what, count),
			ms(t[0])+", "+rate(t[0]), "starting kdump", ms(t[1]), rate(t[0]-t[1])+" without that")
	}
}

// growStages compares and merges mods that each move a tenth of the objects, and add as many.
func (b *bench) growStages() {
	const small, large = 5_000, 50_000
	check(os.CopyFS(filepath.Join(b.dir, "samples"), os.DirFS("testdata/sonic")))
	for _, count := range []int{small, large} {
		name := func(stem string) string { return fmt.Sprint(stem, count, ".gedit") }
		b.placeRings("samples/area.gedit", name("base"), 0, count, 1, 0)
		b.placeRings(name("base"), name("first"), 0, 2*count, 10, 1)
		b.placeRings(name("base"), name("second"), 5, 2*count, 10, 2)
	}
	for _, c := range []struct{ what, line string }{
		{"`diff --deep`", b.kdump + " diff --deep baseN.gedit firstN.gedit --types samples/types > /dev/null; test $? = 1"},
		{"`merge`", "kdump merge baseN.gedit firstN.gedit secondN.gedit -o out/merged.gedit --types samples/types"},
	} {
		of := func(count int) side {
			return b.command(strings.ReplaceAll(c.line, "N.gedit", fmt.Sprint(count, ".gedit")))
		}
		t := b.compare(of(large), of(small))
		row(fmt.Sprintf("%s of stages of %d objects", c.what, large), ms(t[0]), fmt.Sprintf("of %d", small), ms(t[1]), times(t[0]/t[1])+" its time")
	}
}

// placeRings puts every step-th ring from first up to end at a height, and adds those that are missing.
func (b *bench) placeRings(stage, out string, first, end, step, height int) {
	var objects []string
	for i := first; i < end; i += step {
		objects = append(objects, fmt.Sprintf(`{"id": "%032x", "name": "Many%d", "type": "Ring", "position": [%[2]d, %d, 0],
			"parameters": {"respawnTime": 1, "isVisible": true}}`, int64(i+1)*2654435761, i, height))
	}
	check(os.WriteFile(filepath.Join(b.dir, "rings.hson"), []byte(`{"version": 1, "objects": [`+strings.Join(objects, ",")+"]}"), 0o666))
	b.exec(b.words("kdump edit " + stage + " --props rings.hson --types samples/types -o " + out)...)
}
