package layout

import (
	"io"
	"strings"
	"sync"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/stream"
)

// Bounds is where an export's properties lie. Its binary data starts at End.
type Bounds struct {
	// Prefix is what comes before them. It is nil in an export without data.
	Prefix *gen.PccExportPrefix
	// End is -1 if it was not found, and equals Start in a class, which has no list.
	Start, End int64
	// Count is how many sound tags there are from Start on.
	Count int
}

// Bounds returns the first property list that follows one of the prefixes that an export
// may have. If there is none, it returns the longest beginning of one, and why that does not go on.
func (r *Reader) Bounds(export int32, data []byte) (longest Bounds, failed error) {
	if len(data) == 0 {
		return Bounds{}, nil
	}
	r.followNames()
	s := stream.FromBytes(data, stream.Options{MaxItems: r.limits.Count})
	entry, _ := r.pkg.Entry(export)
	for _, isComponent := range r.readings(export) {
		prefix := r.prefix(export, isComponent)
		_, _ = s.Seek(0, io.SeekStart)
		err := prefix.Read(s, nil, prefix)
		b := Bounds{Prefix: prefix, Start: position(s), End: -1}
		if err == nil && entry.Class != 0 { // a class has no list
			b.Count, err = SkimProperties(s, r.tags)
		}
		if err == nil {
			b.End = position(s)
			return b, nil
		}
		if failed == nil || b.Count > longest.Count {
			longest, failed = b, err
		}
	}
	return longest, failed
}

// The ways in which a prefix is tried: as a component's, or not.
var (
	plainOnly      = []bool{false}
	plainFirst     = []bool{false, true}
	componentFirst = []bool{true, false}
)

// readings returns those that an export's prefix may have, the likelier first.
// Only the ancestry of its class would tell, and a package does not have that.
func (r *Reader) readings(export int32) []bool {
	entry, _ := r.pkg.Entry(export)
	switch class, _ := r.pkg.ClassName(export); {
	case entry.HasStack || entry.IsClassDefault || entry.Class == 0:
		return plainOnly
	case strings.HasSuffix(class, "Component") || strings.HasPrefix(class, "Distribution"):
		return componentFirst
	}
	return plainFirst
}

func (r *Reader) prefix(export int32, isComponent bool) *gen.PccExportPrefix {
	if !isComponent {
		entry, _ := r.pkg.Entry(export)
		return gen.NewPccExportPrefix(r.tags.IsNewLayout, entry.HasStack && entry.Class != 0, false, false, false)
	}
	class, _ := r.pkg.ClassName(export)
	isLight := class == "DominantDirectionalLightComponent" || class == "DominantSpotLightComponent"
	return gen.NewPccExportPrefix(r.tags.IsNewLayout, false, true, r.IsTemplate(export), isLight)
}

// IsTemplate reports whether an object lies within a default object. Such a component has a longer prefix.
func (r *Reader) IsTemplate(ref int32) bool {
	entry, _ := r.pkg.Entry(ref)
	for depth := r.limits.Depth; entry.Outer != 0 && depth > 0; depth-- {
		entry, _ = r.pkg.Entry(entry.Outer)
		if name, _ := r.pkg.Name(entry.NameIndex, 0); strings.HasPrefix(name, "Default__") {
			return true
		}
	}
	return false
}

// A spareTag is room for one pcc_property, which would otherwise be allocated for each tag.
type spareTag struct {
	name gen.PccProperty_NameRef
	tag  gen.PccProperty_Tag
}

var spareTags = sync.Pool{New: func() any { return new(spareTag) }}

// SkimProperties steps over a property list, and returns how many sound tags it
// passed. root has the params of pcc_property.
func SkimProperties(s *kaitai.Stream, root *gen.PccProperty) (count int, err error) {
	spare := spareTags.Get().(*spareTag)
	defer spareTags.Put(spare)
	name, tag := &spare.name, &spare.tag
	for ; ; count++ {
		start := position(s)
		*spare = spareTag{}
		if err := name.Read(s, nil, root); err != nil || root.Names[name.Index] == "None" && name.Number == 0 {
			return count, fault.At(err, "properties.name", -1)
		}
		if err := tag.Read(s, nil, root); err != nil {
			return count, fault.At(err, "properties.tag", -1)
		}
		if typeName := root.Names[tag.TypeName.Index]; !strings.HasSuffix(typeName, "Property") || tag.TypeName.Number != 0 {
			return count, fault.At(fault.Corrupt("found %.80q, expected a type of property", typeName), "properties.tag.type_name", start)
		}
	}
}

// A stream over bytes always knows its position.
func position(s *kaitai.Stream) int64 { at, _ := stream.Pos(s); return at }
