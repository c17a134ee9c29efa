package exports

import (
	"io"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
)

// TextureClasses are the classes whose properties are followed by mips.
var TextureClasses = []string{"Texture2D", "LightMapTexture2D", "TextureFlipBook", "ShadowMapTexture2D", "TerrainWeightMapTexture"}

// ParseMips parses what follows a texture's properties, which end at start.
func ParseMips(p *decompress.Package, s *kaitai.Stream, start int64) (*gen.PccTexture, error) {
	read := func(hasSourceArt bool) (*gen.PccTexture, error) {
		parsed := gen.NewPccTexture(hasSourceArt, p.EngineNumber() != 1)
		if _, err := s.Seek(start, io.SeekStart); err != nil {
			return nil, err
		}
		return parsed, parsed.Read(s, nil, parsed)
	}
	isGame3 := p.GameNumber() == 3
	parsed, err := read(!isGame3)
	// An uncooked package has source art even so, whose flags pass for a count of 0.
	if isGame3 && err == nil && len(parsed.Mips) == 0 {
		if uncooked, err := read(true); err == nil {
			return uncooked, nil
		}
	}
	return parsed, err
}
