package objects_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/objects"
	"example.com/kdump/internal/write/pcc"
)

// Small numbers in the wrong places make loops of outers, classes and members, and references
// to the wrong sort of object. Whatever is not refused must give a package that opens.
func TestDamageIsRefusedOrSurvived(t *testing.T) {
	random, made := rand.New(rand.NewPCG(2, 4)), 0
	for round := range 20 * rounds {
		sound := []*doc.File{level(t, "ME2", "A"), script(t, "LE3", "VirtualWalk", "Run")}[round%2]
		content, err := sound.Open(nil)
		check(t, err)
		file := make([]byte, content.Size())
		_, err = content.ReadAt(file, 0)
		check(t, err)
		tables := int(sound.Original.Package.Tables.OfsImports)
		for range 3 {
			at := tables + 4*random.IntN((len(file)-tables)/4)
			binary.LittleEndian.PutUint32(file[at:], uint32(random.IntN(24)-10))
		}
		a, err := decompress.Options{Name: "A.pcc"}.NewReader(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			continue
		}
		damaged := kinds.Open(a, doc.Options{})
		for export := 1; export <= a.NumMembers; export++ {
			for _, op := range []string{"copy ", "port ", "take ", "remove "} {
				f, other := damaged.Fresh(), sound.Fresh()
				if random.IntN(2) == 0 {
					f, other = other, f
				}
				if f.Anyway = true; f.Apply(t.Context(), edits(other, op+strconv.Itoa(export))) == nil && random.IntN(8) == 0 {
					made++
					checkOpens(t, f)
				}
			}
		}
		mergeDamaged(t, []*doc.File{sound, damaged, edited(t, sound, nil, "copy "+[]string{"Lamp_3", "Run"}[round%2])}, round/2)
	}
	if made == 0 {
		t.Error("all was refused")
	}
}

func checkOpens(t *testing.T, f *doc.File) {
	if _, err := pcc.Plan(t.Context(), f.Draft, f.Path()); err == nil {
		saved(t, f)
	}
}

// mergeDamaged takes one of the files for the base, and the others for mods.
func mergeDamaged(t *testing.T, files []*doc.File, base int) {
	m := &objects.Merger{Prefer: func(c objects.Conflict) int { return c.Mods[base%len(c.Mods)] }}
	for _, f := range slices.Concat(files[base%len(files):], files[:base%len(files)]) {
		sums, problems := bytewise.SumMembers(t.Context(), f.Original, func(int) bool { return true })
		if problems.Err() != nil {
			return
		}
		v, err := objects.NewVersion(t.Context(), f.Fresh(), sums, m.Base)
		check(t, err)
		if m.Base == nil {
			m.Base = v
		} else {
			m.Mods = append(m.Mods, v)
		}
	}
	if result, err := m.Merge(t.Context()); err == nil {
		checkOpens(t, result)
	}
}
