package hostile

import (
	"encoding/json"
	"testing"

	"example.com/kdump/internal/render"
)

// maxSeed leaves out the files that are mostly content, which slow the fuzzer down.
const maxSeed = 20_000

func addSeeds(f *testing.F, pattern string) {
	for _, s := range seeds(f, pattern) {
		if len(s.data) <= maxSeed {
			f.Add(s.data)
		}
	}
}

func fuzzLibrary(f *testing.F, pattern string) {
	addSeeds(f, pattern)
	f.Fuzz(func(t *testing.T, data []byte) { _ = exerciseLibrary(t, data) })
}

func FuzzPAC(f *testing.F)    { fuzzLibrary(f, "pac/*") }
func FuzzPAC201(f *testing.F) { fuzzLibrary(f, "pac201/*") }
func FuzzSFAR(f *testing.F)   { fuzzLibrary(f, "sfar/*") }
func FuzzPAK(f *testing.F)    { fuzzLibrary(f, "pak*/*") }
func FuzzPCC(f *testing.F)    { fuzzLibrary(f, "pcc/*") }

func FuzzDump(f *testing.F) {
	addSeeds(f, "*/*")
	f.Fuzz(func(t *testing.T, data []byte) {
		exerciseDump(t, data)
		dumpOf(t, data, render.DumpOptions{Format: "tree", All: true})
		if text := dumpOf(t, data, render.DumpOptions{Format: "json", All: true, Ranges: true}); text != nil && !json.Valid(text) {
			t.Fatalf("the dump is not JSON: %s", text)
		}
	})
}
