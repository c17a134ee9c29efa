package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/pcctest"
)

// A level describes a package as another tool would save it, with changes that kdump itself cannot make.
type level struct {
	// firstName comes before all others, and so gives each another number.
	firstName string
	// owner is a class to import and to refer to.
	owner string
	// addedExport may be several names.
	addedExport         string
	watts, volume, tone int
	flags, spareFlags   uint64
	hasSuper            bool
	lacksSpare          bool
	// words is the array Words, and data the binary data of Horn.
	words, data string
	// soundName is a name whose number is added to that data.
	soundName string
	trailer   string
}

func (l level) bytes() []byte {
	p := pcctest.New("ME3")
	if l.firstName != "" {
		p.Name(l.firstName)
	}
	for _, name := range strings.Fields("Lamp Horn Spare Actor Watts Volume Owner Words IntProperty ObjectProperty ArrayProperty Engine Package Class") {
		p.Name(name)
	}
	actor := p.Class("Actor")
	p.Import(p.Import(0, "Core", "Package"), "Package", "Class") // the class of trash
	lamp := pcctest.Export{Name: "Lamp", Class: actor, Flags: l.flags}
	owner, data := 0, []byte(l.data+"aaaabbbbcccc"[min(len(l.data), 12):])
	if l.owner != "" {
		owner = p.Class(l.owner)
	}
	if l.hasSuper {
		lamp.Super = p.Class("Light")
	}
	if l.soundName != "" {
		data = append(data, p.Name(l.soundName)...)
	}
	var words []any
	for _, word := range l.words + "xyz"[min(len(l.words), 3):] {
		if word != '-' {
			words = append(words, p.String(string(word)))
		}
	}
	lamp.Data = pcctest.Join(-1, p.List(p.Tag("Watts", "IntProperty", l.watts), p.Tag("Owner", "ObjectProperty", owner), p.Array("Words", len(words), words...)))
	p.Add(lamp)
	p.Object(0, "Horn", "Actor", p.List(p.Tag("Volume", "IntProperty", l.volume)), data)
	if !l.lacksSpare {
		p.Add(pcctest.Export{Name: "Spare", Class: actor, Flags: l.spareFlags, Data: pcctest.Join(-1, p.List())})
	}
	for name := range strings.FieldsSeq(l.addedExport) {
		p.Object(0, name, "Actor", p.List(p.Tag("Volume", "IntProperty", l.tone)))
	}
	return append(p.Bytes(), l.trailer...)
}

func writeLevels(t *testing.T, levels ...level) (paths []string) {
	dir := t.TempDir()
	for i, l := range levels {
		paths = append(paths, filepath.Join(dir, fmt.Sprint(i), "Level.pcc"))
		writeFile(t, paths[i], string(l.bytes()))
	}
	return paths
}

func TestDiffOfPackages(t *testing.T) {
	for _, c := range []struct {
		mod  level
		want []string
	}{
		{level{firstName: "Early"}, nil},
		{level{firstName: "Early", watts: 5}, []string{"changed Lamp.Actor: Watts: 0 -> 5"}},
		{level{owner: "Pawn"}, []string{"changed Level.pcc: import Engine.Pawn: none -> Core.Class", "changed Lamp.Actor: Owner: None -> Engine.Pawn"}},
		{level{hasSuper: true}, []string{"changed Level.pcc: import Engine.Light: none -> Core.Class", "changed Lamp.Actor: #header.super: none -> Engine.Light"}},
		{level{flags: 0x10}, []string{"changed Lamp.Actor: #header.object_flags: 0x0 -> 0x10"}},
		{level{lacksSpare: true, addedExport: "Bell"}, []string{"removed Spare.Actor", "added Bell.Actor"}},
		{level{data: "aaaaB"}, []string{"changed Horn.Actor: bytes: 62 -> 42"}},
	} {
		paths := writeLevels(t, level{}, c.mod)
		sameLines(t, fmt.Sprintf("%+v", c.mod), differences(t, paths[0], paths[1]), c.want)
	}
}

func TestMergeOfPackages(t *testing.T) {
	for name, c := range map[string]struct {
		a, b, want level
		warning    string
	}{
		"one adds an export":        {a: level{addedExport: "Bell"}, b: level{watts: 5}, want: level{addedExport: "Bell", watts: 5}},
		"each adds an export":       {a: level{addedExport: "Bell"}, b: level{addedExport: "Gong"}, want: level{addedExport: "Bell Gong"}},
		"both add the same export":  {a: level{addedExport: "Bell"}, b: level{addedExport: "Gong Bell"}, want: level{addedExport: "Bell Gong"}},
		"one adds, one removes":     {a: level{addedExport: "Bell"}, b: level{lacksSpare: true}, want: level{addedExport: "Bell", lacksSpare: true}},
		"each appends an element":   {a: level{words: "xyzA"}, b: level{words: "xyzB"}, want: level{words: "xyzAB"}},
		"one removes an export":     {a: level{lacksSpare: true}, b: level{volume: 5}, want: level{lacksSpare: true, volume: 5}},
		"each adds an import":       {a: level{owner: "Pawn"}, b: level{hasSuper: true}, want: level{owner: "Pawn", hasSuper: true}},
		"both add one import":       {a: level{owner: "Light"}, b: level{hasSuper: true}, want: level{owner: "Light", hasSuper: true}},
		"a header and a property":   {a: level{flags: 0x10}, b: level{watts: 5}, want: level{flags: 0x10, watts: 5}},
		"the same change, and more": {a: level{watts: 5}, b: level{watts: 5, volume: 6}, want: level{watts: 5, volume: 6}},
		"names are numbered anew":   {a: level{firstName: "One", watts: 5}, b: level{firstName: "Two", owner: "Pawn", volume: 6}, want: level{watts: 5, owner: "Pawn", volume: 6}},
		"data and a property":       {a: level{data: "longer than it was"}, b: level{volume: 5}, want: level{data: "longer than it was", volume: 5}},
		"different words of data":   {a: level{data: "A"}, b: level{data: "aaaaB"}, want: level{data: "AaaaB"}},
		"data with a new name":      {a: level{soundName: "Honk"}, b: level{owner: "Pawn"}, want: level{soundName: "Honk"}},
		"two trailers":              {a: level{watts: 5, trailer: "one"}, b: level{volume: 6, trailer: "two"}, want: level{watts: 5, volume: 6}, warning: "3 bytes after its end"},
	} {
		t.Run(name, func(t *testing.T) {
			paths := writeLevels(t, level{}, c.a, c.b, c.want)
			for _, mods := range [][]string{{paths[1], paths[2]}, {paths[2], paths[1]}} {
				out := filepath.Join(t.TempDir(), "Level.pcc")
				var stdout, stderr strings.Builder
				status := run(t.Context(), slices.Concat([]string{"merge", "--bytes", "-o", out, paths[0]}, mods), &stdout, &stderr)
				if status != exitOK || !strings.Contains(stderr.String(), c.warning) || c.warning == "" && stderr.Len() > 0 {
					t.Fatalf("status %d\n%s%s", status, &stdout, &stderr)
				}
				if c.a.soundName != "" {
					// The data must keep its numbers, so its package is built on.
					sameLines(t, "diff", differences(t, paths[3], out), differences(t, paths[0], paths[2]))
					continue
				}
				sameLines(t, "diff", differences(t, paths[3], out), nil)
			}
		})
	}
}

func TestConflictsOfPackages(t *testing.T) {
	for name, c := range map[string]struct {
		a, b     level
		conflict string
		// first and last are what --prefer gives.
		first, last level
	}{
		"a property":            {level{watts: 5, volume: 7}, level{watts: 6, flags: 1}, "Lamp.Actor: Watts", level{watts: 5, volume: 7, flags: 1}, level{watts: 6, volume: 7, flags: 1}},
		"a header":              {level{flags: 1}, level{flags: 2, watts: 5}, "Lamp.Actor: #header.object_flags", level{flags: 1, watts: 5}, level{flags: 2, watts: 5}},
		"binary data":           {level{data: "A"}, level{data: "B", watts: 5}, "Horn.Actor: #data", level{data: "A", watts: 5}, level{data: "B", watts: 5}},
		"one element":           {level{words: "xyP"}, level{words: "xyQ"}, "Lamp.Actor: Words[2]", level{words: "xyP"}, level{words: "xyQ"}},
		"one path, added twice": {level{addedExport: "Bell"}, level{addedExport: "Bell", tone: 2}, "Bell.Actor: the whole member", level{addedExport: "Bell"}, level{addedExport: "Bell", tone: 2}},
		"removed and changed":   {level{lacksSpare: true}, level{spareFlags: 1}, "Spare.Actor: the whole member", level{lacksSpare: true}, level{spareFlags: 1}},
		// Each has its new name under one number, which the data holds.
		"data that cannot move": {level{soundName: "Beep"}, level{soundName: "Honk"}, "Horn.Actor: #data", level{soundName: "Beep"}, level{soundName: "Honk"}},
	} {
		t.Run(name, func(t *testing.T) {
			paths := writeLevels(t, level{}, c.a, c.b, c.first, c.last)
			out := filepath.Join(t.TempDir(), "Level.pcc")
			args := []string{"merge", paths[0], paths[1], paths[2], "-o", out, "--json"}
			var stdout, stderr strings.Builder
			if status := run(t.Context(), args, &stdout, &stderr); status != 1 {
				t.Fatalf("status %d\n%s%s", status, &stdout, &stderr)
			}
			var conflicts []string
			for _, c := range parseRecords(t, stdout.String()) {
				conflicts = append(conflicts, fmt.Sprint(c["name"], ": ", c["where"], c["mods"]))
			}
			sameLines(t, "conflicts", conflicts, []string{fmt.Sprint(c.conflict, paths[1:3])})
			if written, _ := filepath.Glob(filepath.Join(filepath.Dir(out), "*")); written != nil {
				t.Fatal("wrote", written)
			}
			for i, prefer := range []string{"first", "last"} {
				kdump(t, append(args, "--force", "--prefer", prefer)...)
				sameLines(t, prefer, differences(t, paths[3+i], out), nil)
			}
		})
	}
}
