package objects_test

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/format/layout"
)

// A pair is a real package before and after a commit of a mod.
type pair struct {
	before, after *doc.File
	// added has the numbers in after of the exports that before lacks, and links what each of those holds besides its tags.
	added []string
	links map[string][]string
}

// eachPair gives each pair with an export of before that another mod may clone.
func eachPair(t *testing.T, test func(t *testing.T, p pair, cloned string)) {
	for name, cloned := range map[string]string{
		"kismet-ME2": "SeqAct_RandomSwitch_0", "actor-LE2": "BioTriggerVolume_14", "class-LE2": "MERGameContentKismet.MERSeqAct_RandomizeProbe",
		"functions-LE1": "OnAuxButtonPressed", "functions-LE3": "Shield_Object_Center",
		"mesh-LE1": "HMF.HMF_BRT_FACEPLATE_MDL", "plot-LE2": "DataCodexMap",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := samples.Corpus(t, "data/pcc/pairs/"+name)
			p := pair{before: openPath(t, filepath.Join(dir, "before.pcc")), after: openPath(t, filepath.Join(dir, "after.pcc")), links: map[string][]string{}}
			for _, row := range samples.Table(t, filepath.Join(dir, "changes.tsv.gz")) {
				if row["change"] == "added" {
					p.added = append(p.added, row["index"])
				}
			}
			for _, row := range samples.Table(t, filepath.Join(dir, "after.pcc.refs.tsv.gz")) {
				p.links[row["index"]] = append(p.links[row["index"]], row["offset"]+" "+strings.ToLower(row["target"]))
			}
			test(t, p, cloned)
		})
	}
}

// virtualPlace is in a call of a virtual function, which a port puts last in its class.
var virtualPlace = regexp.MustCompile(`#\d+\(`)

// checkAdded holds a file's copies of the added exports against the corpus's table of references, and their values against after.
func (p pair) checkAdded(t *testing.T, f *doc.File) {
	reader := layout.NewReader(f.Objects(), f.Limits())
	for _, index := range p.added {
		source, err := p.after.FindPart(index)
		check(t, err)
		ref := f.Objects().FindOfClass(source.Member.Object, source.Member.Class)
		if ref <= 0 {
			t.Fatalf("%s is missing", source.Name())
		}
		copied := f.Part(f.Member(int(ref)))
		data, err := copied.Bytes(t.Context())
		check(t, err)
		contents, err := reader.Links(layout.Export{Ref: ref, Data: data, Origin: copied.Member.Offset()})
		check(t, err)
		var links []string
		for _, link := range contents.Links {
			word := func(at int64) int32 { return int32(binary.LittleEndian.Uint32(data[at:])) }
			target, _ := f.Objects().Path(word(link.At))
			if link.Kind == layout.Name {
				target, _ = f.Objects().Name(uint32(word(link.At)), word(link.At+4))
			}
			if link.Kind != layout.FileOffset {
				links = append(links, fmt.Sprint(link.At, " ", strings.ToLower(target)))
			} else if int64(word(link.At)) != copied.Member.Offset()+link.Value {
				t.Errorf("%s: the offset at %d is stale", copied.Name(), link.At)
			}
		}
		if !slices.Equal(links, p.links[index]) {
			t.Fatalf("%s refers to\n%q, want\n%q", copied.Name(), links, p.links[index])
		}
		// Mods often give an export another flag than its outer has, which a port does not.
		comparable := func(part doc.Part) string {
			isFlag := func(row string) bool { return strings.HasPrefix(row, "#header.export_flags") }
			return virtualPlace.ReplaceAllString(strings.ToLower(strings.Join(slices.DeleteFunc(rows(t, part), isFlag), "\n")), "(")
		}
		if got, want := comparable(copied), comparable(source); got != want {
			t.Fatalf("%s has\n%.2000s\nwant\n%.2000s", copied.Name(), got, want)
		}
	}
}

func TestPortingWhatRealModsAdded(t *testing.T) {
	eachPair(t, func(t *testing.T, p pair, _ string) {
		var lines []string
		for _, index := range p.added {
			lines = append(lines, "port "+index)
		}
		ported := edited(t, p.before, p.after, lines...)
		if got := ported.Original.NumMembers - p.before.Original.NumMembers; got != len(p.added) {
			t.Errorf("%d exports were added, want %d", got, len(p.added))
		}
		p.checkAdded(t, ported)
	})
}

func TestMergingRealModsWithAClone(t *testing.T) {
	eachPair(t, func(t *testing.T, p pair, cloned string) {
		other := edited(t, p.before, nil, "copy "+cloned)
		for _, mods := range [][]*doc.File{{other, p.after}, {p.after, other}}[:min(2, rounds-1)] {
			result, conflicts := merged(t, p.before, mods...)
			if len(conflicts) > 0 {
				t.Fatal(conflicts)
			}
			p.checkAdded(t, result)
			// Taking the clone out again must leave just what the real mod has.
			clone := other.Member(p.before.Original.NumMembers + 1).Object
			rest := edited(t, result, nil, "remove "+clone)
			for _, want := range p.after.Parts() {
				if p.after.Objects().IsTrash(int32(want.Member.Index)) || slices.Contains(p.added, fmt.Sprint(want.Member.Index)) {
					continue
				}
				got := rest.Objects().FindOfClass(want.Member.Object, want.Member.Class)
				if got <= 0 {
					t.Fatalf("%s is missing", want.Name())
				}
				if !slices.Equal(rows(t, want), rows(t, rest.Part(rest.Member(int(got))))) {
					t.Errorf("%s differs", want.Name())
				}
			}
		}
	})
}
