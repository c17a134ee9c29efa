package classes

// A Field is the declaration of a property, or of an array's elements. The
// methods of a nil Field say that nothing is known.
type Field struct {
	Name string
	Type string // as in "IntProperty"
	// Count is more than 1 for an array of fixed size.
	Count int
	// IsForeign says that another package declares it.
	IsForeign bool

	set        *Set
	in         *source
	definition *definition
	element    *Field
}

func (s *Set) fieldOf(o object) *Field {
	d := o.in.definition(o.ref)
	return &Field{Name: o.name(), Type: d.class, Count: d.count, IsForeign: o.in != s.own, set: s, in: o.in, definition: d}
}

// TagType returns the type that the field's tags have.
func (f *Field) TagType() string { return TagType(f.Type) }

// TagType returns how a declared type is tagged: classes and components are as any object.
func TagType(declared string) string {
	if declared == "ClassProperty" || declared == "ComponentProperty" {
		return "ObjectProperty"
	}
	return declared
}

func (f *Field) is(fieldType string) bool { return f != nil && f.Type == fieldType }

func (f *Field) target() object { return object{f.in, f.definition.target} }

// Element returns the declaration of an array's elements.
func (f *Field) Element() *Field {
	if !f.is("ArrayProperty") {
		return nil
	}
	if inner := f.target(); f.element == nil && f.in.isExport(inner.ref) && isField(f.in.definition(inner.ref).class) {
		f.element = f.set.fieldOf(inner)
	}
	return f.element
}

// Struct returns the type of a struct.
func (f *Field) Struct() *Type {
	if !f.is("StructProperty") {
		return nil
	}
	return f.set.typeOf(f.target())
}

// EnumName returns the name of a byte's enum. It is empty for a plain byte.
func (f *Field) EnumName() string {
	if !f.is("ByteProperty") && !f.is("BioMask4Property") {
		return ""
	}
	return f.target().name()
}

// EnumValues returns the values of a byte's enum, or nil if they are out of reach.
func (f *Field) EnumValues() []string {
	if f.EnumName() == "" {
		return nil
	}
	enum := f.set.resolve(f.target())
	if enum.in == nil {
		return nil
	}
	return enum.in.definition(enum.ref).values
}

// Class returns the class that an object must have, or for a ClassProperty the
// one that it must be or derive from. It is empty for an interface, which any class may have.
func (f *Field) Class() string {
	switch {
	case f.is("ClassProperty"):
		return object{f.in, f.definition.metaClass}.name()
	case f.is("ObjectProperty") || f.is("ComponentProperty"):
		return f.target().name()
	}
	return ""
}
