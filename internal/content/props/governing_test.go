package props_test

import (
	"bytes"
	"testing"

	"example.com/kdump/internal/dev/pcctest"
)

func benchOf(t *testing.T, class string, data []byte, properties func(p *pcctest.Package) [][]byte) bench {
	p := pcctest.New("ME3")
	for _, name := range []string{"A", "B", "C"} {
		p.Object(0, name, "Object", p.List())
	}
	p.Name("ACF_None")
	p.Object(0, "It", class, p.List(properties(p)...), data)
	return bench{newBench(t, p, nil).File.Parts()[3]}
}

func TestPropertiesThatGovernData(t *testing.T) {
	all := func(p *pcctest.Package) [][]byte {
		return [][]byte{
			p.Tag("SizeX", "IntProperty", 4), p.Tag("NumFrames", "IntProperty", 4), p.Tag("m_nHashTableSize", "IntProperty", 4),
			p.Tag("Filename", "NameProperty", p.Name("A")), p.Tag("TextureFileCacheName", "NameProperty", p.Name("A")),
			p.Byte("RotationCompressionFormat", "Format", p.Name("ACF_Fixed")), p.Bool("bHasStaticPermutationResource", true),
			p.Array("CompressedTrackOffsets", 2, 0, 8), p.Array("m_sRowLabel", 2, p.Name("A"), p.Name("B")),
			p.Tag("SampleRate", "IntProperty", 4), p.Tag("NumPatchesX", "IntProperty", 4), p.Bool("bHasVertexColors", true),
			p.Array("LODInfo", 2, p.List(p.Tag("DisplayFactor", "FloatProperty", 1.0)), p.List(p.Tag("DisplayFactor", "FloatProperty", 0.5))),
			p.Array("PreCachedPhysScale", 2, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0),
		}
	}
	for _, c := range []struct {
		class, data, edit string
		isRefused         bool
	}{
		{"Texture2D", "mips", "SizeX=8", true},
		{"LightMapTexture2D", "mips", "TextureFileCacheName", true},
		{"Texture2D", "mips", "SizeX=4", false},
		{"Texture2D", "mips", "NumFrames=8", false},
		{"Texture2D", "", "SizeX=8", false},
		{"AnimSequence", "keys", "NumFrames=5000", true},
		{"AnimSequence", "keys", "RotationCompressionFormat=ACF_None", true},
		{"AnimSequence", "keys", "CompressedTrackOffsets[1]=12", true},
		{"WwiseStream", "bulk", "Filename", true},
		{"WwiseStream", "bulk", "Filename=B", true},
		{"SoundNodeWave", "wave", "SampleRate=8", true},
		{"Terrain", "hill", "NumPatchesX=8", true},
		{"SkeletalMesh", "lods", "bHasVertexColors=false", true},
		{"SkeletalMesh", "lods", "LODInfo[1]", true},
		{"SkeletalMesh", "lods", "LODInfo[1].DisplayFactor=0.25", false},
		{"RB_BodySetup", "hull", "PreCachedPhysScale[1]", true},
		{"BioTlkFile", "text", "m_nHashTableSize=5", true},
		{"MaterialInstanceConstant", "maps", "bHasStaticPermutationResource=false", true},
		{"MaterialInstanceConstant", "maps", "bHasStaticPermutationResource", true},
		{"MaterialInstanceConstant", "", "bHasStaticPermutationResource=false", false},
		{"Bio2DA", "cell", "m_sRowLabel[0]", true},
		{"Bio2DA", "cell", "m_sRowLabel=[C, A, B]", true},
		{"Bio2DA", "cell", "m_sRowLabel[0]=C", false},
		{"Bio2DA", "cell", "m_sRowLabel[2]=C", false},
	} {
		b := benchOf(t, c.class, []byte(c.data), all)
		err := b.apply(t.Context(), c.edit)
		if (err != nil) != c.isRefused || c.isRefused && !b.File.IsUnchanged() {
			t.Errorf("%v: %v", c, err)
		}
		if b.File.Anyway = true; c.isRefused && (b.apply(t.Context(), c.edit) != nil || b.File.IsUnchanged()) {
			t.Errorf("%v is not made anyway", c)
		}
	}
}

func TestMatricesGoWithTheirComponents(t *testing.T) {
	a, b := bytes.Repeat([]byte("a"), 64), bytes.Repeat([]byte("b"), 64)
	identity := join(1.0, 0, 0, 0, 0, 1.0, 0, 0, 0, 0, 1.0, 0, 0, 0, 0, 1.0)
	for _, c := range []struct {
		edit    string
		want    []byte
		isRisky bool
	}{
		{"[0]", b, false},
		{"[1]", a, false},
		{"", nil, false},
		{"=[B, A]", join(b, a), false},
		{"[0]=C", join(a, b), false},
		{"[1]=None", join(a, b), false},
		{"[2]=C", join(a, b, identity), true},
	} {
		actor := benchOf(t, "StaticMeshCollectionActor", join(a, b), func(p *pcctest.Package) [][]byte {
			return [][]byte{p.Array("StaticMeshComponents", 2, 1, 2)}
		})
		err := actor.apply(t.Context(), "StaticMeshComponents"+c.edit)
		if (err != nil) != c.isRisky {
			t.Errorf("%s: %v", c.edit, err)
		}
		if actor.File.Anyway = true; err != nil {
			err = actor.apply(t.Context(), "StaticMeshComponents"+c.edit)
		}
		if e := actor.read(t); err != nil || !bytes.Equal(e.Data[e.End:], c.want) {
			t.Errorf("%s leaves %q, %v", c.edit, e.Data[e.End:], err)
		}
	}
}
