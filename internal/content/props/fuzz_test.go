package props_test

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/dev/pcctest"
)

// FuzzProperties gives an export of each kind the fuzzer's bytes.
func FuzzProperties(f *testing.F) {
	var packages []*pcctest.Package
	for i, game := range pcctest.Games {
		for _, p := range []*pcctest.Package{withDeclarations(game), withPrefixes(game)} {
			for _, e := range p.Exports {
				f.Add(uint8(i), e.Data)
			}
		}
		p := withDeclarations(game)
		p.Add(pcctest.Export{Name: "Declared", Class: p.Exports[len(p.Exports)-1].Class})
		p.Add(pcctest.Export{Name: "Light", Class: p.Class("DominantSpotLightComponent"), SharesData: true})
		p.Add(pcctest.Export{Name: "Actor", Class: p.Class("Actor"), Flags: pcctest.HasStack, SharesData: true})
		packages = append(packages, p)
	}
	f.Fuzz(func(t *testing.T, game uint8, data []byte) {
		p := packages[int(game)%len(packages)]
		first := len(p.Exports) - 3
		p.Exports[first].Data = data
		archive := pcctest.Open(t, p.Bytes())
		read, err := readAll(t, archive, archive.Members()[first:], decompress.Limits{})
		if err != nil || len(read) != 3 {
			t.Fatalf("read %d of 3 exports: %v", len(read), err)
		}
		for _, e := range read {
			if !pcctest.IsFault(e.Err) || e.End > e.Size || e.End < 0 && e.Err == nil {
				t.Errorf("ends at %d of %d with %v", e.End, e.Size, e.Err)
			}
			if line := asJSON(e); !json.Valid([]byte(line)) || strings.Count(line, "\n") != 1 {
				t.Errorf("not a line of JSON: %s", line)
			}
			if text := asText(e, true); safetext.Lines(text) != text {
				t.Errorf("would act on a terminal: %q", text)
			}
		}
	})
}
