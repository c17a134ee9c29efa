package templates

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/kdump/internal/base/jsonerr"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The values of a JSON template's "format".
const (
	formatGedit = "gedit_v3"
	formatRFL   = "rfl"
)

// lenient takes the repeated keys and stray bytes that generated templates can have.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

type jsonFile struct {
	Format string `json:"format"`
	Enums  map[string]struct {
		Type   string     `json:"type"`
		Values jsonValues `json:"values"`
	} `json:"enums"`
	Structs map[string]struct {
		Parent string      `json:"parent"`
		Fields []jsonField `json:"fields"`
	} `json:"structs"`
	Objects map[string]struct {
		Struct string `json:"struct"`
	} `json:"objects"`
}

type jsonField struct {
	Name         string `json:"name"`
	Type         string `json:"type"`
	Subtype      string `json:"subtype"`
	ArraySize    int64  `json:"array_size"`
	Alignment    int    `json:"alignment"`
	Descriptions struct {
		English  string `json:"en"`
		Japanese string `json:"ja"`
	} `json:"descriptions"`
}

type jsonValue struct {
	name  string
	Value int64 `json:"value"`
}

// jsonValues are those of an enum, in their order, which a map would lose.
type jsonValues []jsonValue

func (values *jsonValues) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return cmp.Or(err, errors.New("expected an object"))
	}
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		value := jsonValue{name: name.String()}
		if err := json.UnmarshalDecode(d, &value); err != nil {
			return err
		}
		*values = append(*values, value)
	}
	_, err := d.ReadToken()
	return err
}

// A jsonReader lays the structs of a file out as a C compiler does.
type jsonReader struct {
	file  jsonFile
	types map[string]*Type
	// elements are the names of the elements of dynamic arrays, which may be the struct that holds them.
	elements  map[*Type]string
	depth     int
	numFields int
}

func readJSON(text []byte) (*Template, error) {
	r := &jsonReader{types: maps.Clone(jsonTypes), elements: map[*Type]string{}}
	if err := json.Unmarshal(text, &r.file, lenient); err != nil {
		return nil, jsonerr.Describe(err, text)
	}
	if err := checkFormat(r.file.Format); err != nil {
		return nil, err
	}
	if r.file.Format == formatRFL {
		r.types["vector3"] = paddedVector3
	}
	for name, e := range r.file.Enums {
		t, err := NewEnum(name, scalars[e.Type])
		if err != nil {
			return nil, err
		}
		for _, v := range e.Values {
			t.AddName(v.name, v.Value)
		}
		r.types[name] = t
	}
	return r.template()
}

func checkFormat(format string) error {
	switch format {
	case formatGedit, formatRFL:
		return nil
	case "":
		return errNoTemplate
	}
	return fmt.Errorf("it has the format %.40q, but only %q and %q are known", format, formatGedit, formatRFL)
}

func (r *jsonReader) template() (_ *Template, err error) {
	t := &Template{format: r.file.Format, Structs: map[string]*Type{}, Objects: map[string]*Type{}}
	for _, name := range slices.Sorted(maps.Keys(r.file.Structs)) {
		if t.Structs[name], err = r.typeNamed(name); err != nil {
			return nil, err
		}
	}
	for array, name := range r.elements {
		if array.Element, err = r.typeNamed(name); err != nil {
			return nil, err
		}
	}
	for name, object := range r.file.Objects {
		if t.Objects[name] = noParameters; object.Struct != "" {
			t.Objects[name] = t.Structs[object.Struct]
		}
		if t.Objects[name] == nil || t.Objects[name].Kind != Struct {
			return nil, fmt.Errorf("the object %s has the struct %q, which is not defined", name, object.Struct)
		}
	}
	return t, nil
}

func (r *jsonReader) typeNamed(name string) (*Type, error) {
	if t := r.types[name]; t != nil {
		return t, nil
	}
	s, isDefined := r.file.Structs[name]
	if !isDefined {
		return nil, fmt.Errorf("the type %.80q is not defined", name)
	}
	if r.depth++; r.depth > maxDepth {
		return nil, fmt.Errorf("%s contains itself, or nests more than %d deep", name, maxDepth)
	}
	defer func() { r.depth-- }()

	var fields []Field
	offset, alignment := int64(0), 1
	if s.Parent != "" {
		parent, err := r.typeNamed(s.Parent)
		if err != nil {
			return nil, err
		}
		fields, offset, alignment = slices.Clone(parent.Fields), int64(parent.Size), parent.alignment
	}
	if r.numFields += len(fields) + len(s.Fields); r.numFields > maxFields {
		return nil, errTooManyFields
	}
	for _, f := range s.Fields {
		t, err := r.fieldType(f)
		if err != nil {
			return nil, err
		}
		if f.Name == "" || f.Alignment < 0 || f.Alignment > 4096 || f.Alignment&(f.Alignment-1) != 0 {
			return nil, fmt.Errorf("a field of %s has no name, or an alignment that is no power of two up to 4096", name)
		}
		own := cmp.Or(f.Alignment, t.alignment)
		offset, alignment = roundUp(offset, own), max(alignment, own)
		fields = append(fields, Field{f.Name, int(offset), t, cmp.Or(f.Descriptions.English, f.Descriptions.Japanese)})
		if offset += int64(t.Size); t.Kind > Float && t.Kind != FixedArray {
			offset = roundUp(offset, own)
		}
	}
	t, err := NewStruct(name, roundUp(offset, alignment), fields...)
	if err == nil {
		t.alignment, r.types[name] = alignment, t
	}
	return t, err
}

func (r *jsonReader) fieldType(f jsonField) (*Type, error) {
	name := f.Type
	if name == "array" {
		if name = f.Subtype; f.ArraySize == 0 {
			array := dynamicArray(nil)
			r.elements[array] = name
			return array, nil
		}
	}
	t, err := r.typeNamed(name)
	if err != nil || f.ArraySize == 0 {
		return t, err
	}
	if name == "vector3" && f.Alignment == paddedVector3.alignment {
		t = paddedVector3
	}
	return fixedArray(t, f.ArraySize)
}

func roundUp(offset int64, alignment int) int64 { return offset + -offset&int64(alignment-1) }
