package objects_test

import (
	"bytes"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/parsed"
)

// shadersOf returns the code of each shader in a package's cache by its id, and the ids that its material maps name.
// Reading the cache checks the end that each item states.
func shadersOf(t *testing.T, f *doc.File) (code map[string][]byte, named []string) {
	part, err := f.FindPart("SeekFreeShaderCache")
	check(t, err)
	data, err := part.Bytes(t.Context())
	check(t, err)
	reader, e := layout.NewReader(f.Objects(), f.Limits()), layout.Export{Ref: int32(part.Member.Index), Data: data, Origin: part.Member.Offset()}
	bounds, err := reader.Bounds(e.Ref, data)
	check(t, err)
	cache, err := reader.Read(e, bounds.End)
	check(t, err)
	code = map[string][]byte{}
	bytesOf := func(v parsed.Value) []byte { return data[v.Start:v.End] }
	cache.Walk(func(v parsed.Value) bool {
		if compiled := v.Get("compiled"); compiled.Exists() {
			kind, _ := f.Objects().Name(uint32(v.Get("kind").Get("index").Int()), 0)
			code[string(bytesOf(v.Get("id")))] = append([]byte(kind), bytesOf(compiled.Get("code"))...)
		} else if id := v.Get("shader"); id.Exists() {
			named = append(named, string(bytesOf(id)))
		}
		return true
	})
	return code, named
}

func TestAMaterialBringsItsShaders(t *testing.T) {
	source := openPath(t, samples.Corpus(t, "real/pcc/LE2/SFXHeavyWeapon_Blackstorm_MER.pcc"))
	empty := openPath(t, samples.Corpus(t, "real/pcc/LE2/LE2EmptySeekFree.pcc"))
	all, _ := shadersOf(t, source)
	first, second := edited(t, empty, source, "port Dot_Glow"), edited(t, empty, source, "port Materials.HeatSink")
	both, conflicts := merged(t, empty, first, second)
	if len(conflicts) > 0 {
		t.Error(conflicts)
	}
	var counts []int
	for _, f := range []*doc.File{first, second, edited(t, first, source, "port Materials.HeatSink"), both} {
		code, named := shadersOf(t, f)
		for _, id := range named {
			if code[id] == nil || !bytes.Equal(code[id], all[id]) {
				t.Fatalf("the shader %x is missing, or is not the source's", id)
			}
		}
		counts = append(counts, len(named))
	}
	if counts[0] == 0 || counts[1] == 0 || counts[2] != counts[0]+counts[1] || counts[3] != counts[2] {
		t.Errorf("the maps name %v shaders", counts)
	}
}
