// Package layout takes an export of a Mass Effect package apart by the specs:
//
//	prefix | tagged properties | None | binary data
//
// It finds where each part lies, and the names, objects and file offsets in the
// prefix and the binary data. Which class has which layout is said by the spec
// pcc_export_data alone.
package layout

import (
	"errors"
	"math"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// A Package is a [decompress.Package], or one that follows a draft.
type Package interface {
	GameNumber() int
	IsLegendary() bool
	EngineNumber() int
	NumNames() int
	Name(index uint32, number int32) (name string, ok bool)
	Entry(ref int32) (entry decompress.Entry, ok bool)
	ObjectName(ref int32) (name string, ok bool)
	ClassName(ref int32) (name string, ok bool)
}

// An Export is an object of the package with its bytes.
type Export struct {
	Ref  int32
	Data []byte
	// Origin is the offset in the plain package for which its file offsets are right.
	Origin int64
}

// ErrNoLayout is matched by the error for binary data that no spec reads to its last byte.
var ErrNoLayout = errors.New("no layout")

// ErrNoData is the misfit of an export without binary data. Several classes have theirs in some games only.
var ErrNoData = errors.New("it lacks the binary data of its class")

// A Reader reads the exports of one package, on one goroutine.
type Reader struct {
	pkg    Package
	limits decompress.Limits
	game   *fragment.PccData_Game
	tags   *gen.PccProperty // has the params for the types of pcc_property

	factoryPlaces []int32
	layouts       map[string]*schema.Type // by class, and nil for one without
}

// NewReader returns the reader of a package.
func NewReader(pkg Package, limits decompress.Limits) *Reader {
	return &Reader{
		pkg: pkg, limits: limits.WithDefaults(), layouts: map[string]*schema.Type{},
		game: fragment.NewPccData_Game(uint8(pkg.GameNumber()), pkg.IsLegendary(), nil),
		tags: gen.NewPccProperty(nil, pkg.EngineNumber() == 3),
	}
}

// followNames takes on the package's names, if they have changed.
func (r *Reader) followNames() {
	names, count := r.game.Names, r.pkg.NumNames()
	if last, _ := r.pkg.Name(uint32(count-1), 0); count == len(names) && (count == 0 || last == names[count-1]) {
		return
	}
	names = slices.Grow(names[:0], count)
	for i := range count {
		name, _ := r.pkg.Name(uint32(i), 0)
		names = append(names, name)
	}
	r.game.Names, r.tags.Names, r.factoryPlaces = names, names, nil
}

// Class returns the class whose layout an export has: its own, or the nearest
// ancestor's that the package tells of. It is empty if there is none.
func (r *Reader) Class(export int32) string {
	entry, _ := r.pkg.Entry(export)
	class, _ := r.pkg.ClassName(export)
	for depth := r.limits.Depth; !entry.IsClassDefault && depth > 0; depth-- {
		if r.layoutOf(class) != nil {
			return class
		}
		definition, _ := r.pkg.Entry(entry.Class)
		if entry.Class = definition.Super; entry.Class == 0 {
			break
		}
		class, _ = r.pkg.ObjectName(entry.Class)
	}
	return ""
}

// Spec returns the id of the spec that has an export's layout, such as "pcc_mesh", or "".
func (r *Reader) Spec(export int32) (id string) {
	if layout := r.layoutOf(r.Class(export)); layout != nil {
		id, _, _ = strings.Cut(layout.ID, ".")
	}
	return id
}

// layoutOf asks the spec. A parser keeps the type that it chose, even if there are no bytes to read.
func (r *Reader) layoutOf(class string) *schema.Type {
	layout, isKnown := r.layouts[class]
	if !isKnown {
		top := fragment.NewPccExportData(class, r.game, false, 0, nil)
		_ = top.Read(stream.FromBytes(nil, stream.Options{}), nil, top)
		layout = schema.Of(top.Body)
		r.layouts[class] = layout
	}
	return layout
}

// Input returns what parses an export's binary data, which begins at start.
func (r *Reader) Input(e Export, start int64) parsed.Input {
	in := r.outline(e, start)
	if in.Args["class_name"] == "ShaderCache" {
		for _, name := range r.game.Names[len(r.factoryPlaces):] {
			r.factoryPlaces = append(r.factoryPlaces, factoryPlace(name))
		}
		in.Args["factory_places"] = r.factoryPlaces
	}
	return in
}

// outline is Input for a parse that steps over the items of a shader cache.
func (r *Reader) outline(e Export, start int64) parsed.Input {
	r.followNames()
	class := r.Class(e.Ref)
	return parsed.Input{
		Spec: "pcc_export_data", Data: e.Data, Start: start, Options: r.options(class),
		Args: schema.Args{"class_name": class, "game": r.game, "reads_code": true, "ofs_stream": e.Origin, "factory_places": []int32(nil)},
	}
}

// options bound all the lists of an export together, by the bytes that are not bulk
// data. Once it is parsed, such a byte takes up to a hundred times as much memory.
func (r *Reader) options(class string) stream.Options {
	const spare = 64 << 10
	bytesPerCount := int64(2)
	if class == "ShaderCache" { // the largest real ones by far
		bytesPerCount = 4
	}
	budget := min(r.limits.Count, math.MaxInt32)*bytesPerCount + spare
	return stream.Options{MaxItems: r.limits.Count, MaxDepth: r.limits.Depth, Budget: budget, Payloads: true}
}

// Read parses an export's binary data, which begins at start. The value is that of pcc_export_data.
func (r *Reader) Read(e Export, start int64) (parsed.Value, error) {
	value, err := parsed.Read(r.Input(e, start))
	return value, r.CheckFit(e, start, value.End, err)
}

// Misfit says why an export's binary data does not have the layout of its class. It is
// nil for a class without one, and for an export whose properties have no end.
func (r *Reader) Misfit(e Export) error {
	layout := r.layoutOf(r.Class(e.Ref))
	if layout == nil {
		return nil
	}
	b, err := r.Bounds(e.Ref, e.Data)
	switch isEmpty := b.End == int64(len(e.Data)); {
	case err != nil, isEmpty && layout.ID == "pcc_material.material_instance": // only some of those have data
		return nil
	case isEmpty:
		return ErrNoData
	}
	in := r.outline(e, b.End)
	in.Args["reads_code"] = false
	top, err := parsed.Skim(in)
	if err == nil && layout.ID == "pcc_definition.script_struct" { // its defaults are a list of properties
		_, err = SkimProperties(stream.FromBytes(defaultsOf(top), stream.Options{}), r.tags)
	}
	if err = r.CheckFit(e, b.End, top.End, err); !errors.Is(err, ErrNoLayout) {
		return nil // one past a limit may be sound
	}
	return err
}

// CheckFit judges a parse of the binary data at start, which stopped at end.
func (r *Reader) CheckFit(e Export, start, end int64, err error) error {
	size := int64(len(e.Data))
	class, _ := r.pkg.ClassName(e.Ref)
	switch {
	case errors.Is(err, fault.ErrLimit) && fault.From(err).Limit == "tables": // the budget
		return fault.OverLimit("count", r.limits.Count, "its binary data has too many values")
	case errors.Is(err, fault.ErrLimit):
		return err
	case r.Class(e.Ref) == "":
		return noLayout(fault.Unsupported("no layout is known for the %d bytes of binary data of this %.80s", size-start, class))
	case err != nil:
		return noLayout(fault.Unsupported("its binary data does not have the layout of a %.80s: %v", class, err))
	case end < size:
		return noLayout(fault.Unsupported("its binary data goes on for %d bytes after the layout of a %.80s", size-end, class))
	}
	return nil
}

func noLayout(err error) error {
	located := fault.From(err)
	located.Err = fault.Mark(located.Err.Error(), ErrNoLayout)
	return located
}

// factoryPlace returns where a shader of a type has the name of its vertex
// factory among its parameters, or -1. Only the vertex shaders of meshes have one.
func factoryPlace(shaderType string) int32 {
	startsWith := func(prefixes ...string) bool { return anyOf(shaderType, strings.HasPrefix, prefixes) }
	contains := func(parts ...string) bool { return anyOf(shaderType, strings.Contains, parts) }
	switch {
	case !contains("VertexShader"),
		!startsWith("T", "FHit", "FModShadowMesh", "FShadowDepth", "FTextureDensity", "FVelocity", "FFogVolumeApply", "FSFXWorldNormal"):
		return -1
	case !startsWith("TLight", "TBasePass"), contains("FNoLightMap", "SphericalHarmonic"):
		return 0
	case contains("ShadowTexture", "SFXPointLight"):
		return 12
	}
	return 6
}

func anyOf(text string, matches func(text, part string) bool, parts []string) bool {
	for _, part := range parts {
		if matches(text, part) {
			return true
		}
	}
	return false
}
