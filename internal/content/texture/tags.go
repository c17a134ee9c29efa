package texture

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/props"
)

// maxStreamedMips is how many mips a package may hold of a texture that the game streams.
// With more, it can crash.
const maxStreamedMips = 6

// cacheTags say where the larger mips are, and mipTags are all that go with the mips.
var (
	cacheTags = []string{"TextureFileCacheName", "TFCFileGuid", "TFCFileGuidHiRes"}
	mipTags   = append([]string{"SizeX", "SizeY", "OriginalSizeX", "OriginalSizeY", "MipTailBaseIdx", "Format", "NeverStream", "InternalFormatLODBias"}, cacheTags...)
)

// tags returns the properties that repeat what the new mips say or that the game
// needs to show them, and the names of those that no longer hold.
func (r *replacement) tags(old []props.Property) (set []props.Property, remove []string) {
	setInt := func(name string, value int) {
		set = append(set, props.Property{Name: props.Name{Text: name}, Type: "IntProperty", Value: int64(value)})
	}
	remove = slices.Clone(cacheTags)
	setInt("SizeX", r.shape.Width)
	setInt("SizeY", r.shape.Height)
	if r.shape.Mips > 1 {
		setInt("MipTailBaseIdx", r.shape.Mips-1)
	}
	if r.shape.Mips > maxStreamedMips {
		set = append(set, props.Property{Name: props.Name{Text: "NeverStream"}, Type: "BoolProperty", Value: true})
	}
	p := r.target.File.Objects()
	if p.EngineNumber() >= 3 {
		setInt("OriginalSizeX", r.shape.Width)
		setInt("OriginalSizeY", r.shape.Height)
	}
	if !p.IsLegendary() {
		return set, remove
	}
	// The texture's group caps the size that is shown, and each step of the bias down doubles that.
	group, _ := props.Find(old, "LODGroup").(props.Name)
	bias := 0
	for shown := greatestShown(group.String(), p.GameNumber()); shown < max(r.shape.Width, r.shape.Height); shown *= 2 {
		bias--
	}
	if bias == 0 || cubeOf(p, r.old.Member) != 0 {
		return set, append(remove, "InternalFormatLODBias")
	}
	setInt("InternalFormatLODBias", bias)
	return set, remove
}

var numberedGroup = regexp.MustCompile(`^(?:apl|environment|vfx)_([1-9]\d{0,3})$`)

// greatestShown returns the longest side that the Legendary Edition shows of a group's textures.
func greatestShown(group string, game int) int {
	group = cmp.Or(strings.TrimPrefix(strings.ToLower(group), "texturegroup_"), "world")
	switch group {
	case "world", "procbuilding_face":
		return 1024
	case "procbuilding_lightmap":
		return 256
	case "ambientlightmap", "character_diff", "character_norm", "character_spec":
		if game == 3 {
			return 2048
		}
	}
	if found := numberedGroup.FindStringSubmatch(group); found != nil && game == 3 {
		side, _ := strconv.Atoi(found[1]) // four digits always fit
		return 4 * side
	}
	return 4096
}
