package templates

import "maps"

// jsonTypes are those that a JSON template uses without defining them.
var jsonTypes = func() map[string]*Type {
	float, color := scalars["float32"], []string{"alpha", "red", "green", "blue"}
	floats, _ := fixedArray(float, 16) // far below the limits
	types := byName(
		vector("vector2", 4, "x", "y"), vector("vector3", 4, "x", "y", "z"),
		vector("vector4", 16, "x", "y", "z", "w"), vector("quaternion", 16, "x", "y", "z", "w"),
		uniform("matrix34", floats, 16, "m"), uniform("matrix44", floats, 16, "m"),
		uniform("colorf", float, 4, color...), uniform("color8", scalars["uint8"], 4, color...),
	)
	maps.Copy(types, scalars)
	types["flags"] = scalars["uint32"] // a template does not give their width, and most have this one
	return types
}()

var (
	// paddedVector3 is vector3 as the games hold it. Templates of objects ask for this padding on each field.
	paddedVector3 = vector("vector3", 16, "x", "y", "z")
	noParameters  = uniform("empty", nil, 1)
)

// uniform returns a struct whose fields have one type.
func uniform(name string, of *Type, alignment int, names ...string) *Type {
	var fields []Field
	size := 0
	for _, name := range names {
		fields = append(fields, Field{Name: name, Offset: size, Type: of})
		size += of.Size
	}
	t, _ := NewStruct(name, roundUp(int64(size), alignment), fields...) // far below the limits
	t.alignment = alignment
	return t
}

func vector(name string, alignment int, names ...string) *Type {
	t := uniform(name, scalars["float32"], alignment, names...)
	t.IsVector = true
	return t
}
