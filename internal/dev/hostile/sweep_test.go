//go:build sweep

package hostile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/render"
)

const (
	// maxAllocation is what one damaged file may allocate in all, freed or not.
	maxAllocation = 100 << 20
	// itemsPerField is in how many of a list's items each field is damaged.
	itemsPerField = 3
)

var indices = regexp.MustCompile(`\.\d+`)

type field struct {
	path       string
	start, end int
}

// structuralFields returns the short fields of data's first layer: every one
// that the spec has, and those of a list in a few of its items.
func structuralFields(t *testing.T, data []byte, random *rand.Rand) (fields []field) {
	text := dumpOf(t, data, render.DumpOptions{Format: "json", Fields: []string{"file"}, Ranges: true})
	if text == nil {
		return nil
	}
	var parsed struct {
		Layers []struct{ Ranges map[string][2]int }
	}
	if err := json.Unmarshal(text, &parsed); err != nil {
		t.Fatal(err)
	}
	ranges := parsed.Layers[0].Ranges
	paths := slices.Sorted(maps.Keys(ranges))
	random.Shuffle(len(paths), func(a, b int) { paths[a], paths[b] = paths[b], paths[a] })
	taken := map[string]int{}
	for _, path := range paths {
		start, end := ranges[path][0], ranges[path][1]
		kind := indices.ReplaceAllString(path, "")
		if end > start && end-start <= 8 && taken[kind] < itemsPerField {
			fields = append(fields, field{path, start, end})
			taken[kind]++
		}
	}
	return fields
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// TestSweep cuts each test file at each structural field, and corrupts the field
// in several ways. It is not parallel, so that allocations can be counted.
func TestSweep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cases := 0
	for _, s := range seeds(t, "*/*") {
		t.Run(s.name, func(t *testing.T) {
			var what string
			defer func() {
				if r := recover(); r != nil || t.Failed() {
					t.Fatalf("with %s: %v", what, r)
				}
			}()
			try := func(data []byte, mustBeFound bool) {
				before := allocated()
				err := exerciseLibrary(t, data)
				if cases++; cases%17 == 0 {
					exerciseDump(t, data)
				} else if cases%29 == 0 {
					exerciseJobs(t, s.data, data)
				}
				if used := allocated() - before; used > maxAllocation {
					t.Fatalf("allocated %d MiB", used>>20)
				}
				if err == nil && mustBeFound {
					t.Fatal("the file passes verification")
				}
			}
			// Its trailer's CRC covers all of a PAK. Of the others, only the end can be cut unnoticed.
			isSummed := bytes.HasPrefix(s.data, []byte("000")) && !strings.HasPrefix(s.name, "bad_crc")
			for _, f := range structuralFields(t, s.data, random) {
				what = fmt.Sprint("a cut at ", f.path)
				try(s.data[:f.start], isSummed || f.start < len(s.data)-32)
				for _, damage := range damages {
					what = fmt.Sprint(f.path, " ", damage.name)
					data := bytes.Clone(s.data)
					damage.apply(data[f.start:f.end])
					try(data, isSummed && !bytes.Equal(data, s.data))
				}
			}
		})
	}
	t.Log(cases, "cases")
}

var damages = []struct {
	name  string
	apply func([]byte)
}{
	{"zeroed", func(b []byte) { clear(b) }},
	{"all ones", func(b []byte) { copy(b, "\xff\xff\xff\xff\xff\xff\xff\xff") }},
	{"plus one", func(b []byte) { b[0]++ }},
	{"made huge", func(b []byte) { b[min(len(b), 4)-1] ^= 0x7F }},
}
