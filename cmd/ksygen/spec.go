package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/kdump/internal/parse/schema"
)

// unnamed starts the id that the compiler gives to a field without one.
const unnamed = "_unnamed"

// spec is what the rewrite and the descriptors need to know of a .ksy file.
type spec struct {
	id        string
	name      string      // its path within the folder of specs, without .ksy
	types     []*specType // the top level first
	goImports []string    // of the compiler's code
	all       []*spec     // those of the folder, which it may import
}

// publicSpecs have their parsers in package gen, whose names a release freezes.
var publicSpecs = []string{
	"pac_201", "pac_container", "pac_image", "pak_archive", "pak_names",
	"pcc_export_prefix", "pcc_package", "pcc_property", "pcc_struct", "pcc_talk_table", "pcc_texture",
	"sfar_archive", "sfar_names", "tlk_file",
}

func (s *spec) isPublic() bool { return slices.Contains(publicSpecs, s.id) }

func (s *spec) imports(other *spec) bool {
	return slices.ContainsFunc(s.types[0].Meta.Imports, func(name string) bool { return path.Base(name) == path.Base(other.name) })
}

func (s *spec) goPackage() string {
	if s.isPublic() {
		return "gen"
	}
	return "fragment"
}

type specType struct {
	Meta struct {
		ID        string
		Extension yaml.Node `yaml:"file-extension"`
		Imports   []string
		Endian    yaml.Node
		BitEndian string `yaml:"bit-endian"`
	}
	Doc        string
	Params     []*specField
	Seq        []*specField
	Instances  ordered[*specField]
	Types      ordered[*specType]
	Enums      ordered[ordered[yaml.Node]]
	Label      string       `yaml:"-webide-representation"`
	OwnLabel   string       `yaml:"-kdump-label"`
	Title      string       `yaml:"-kdump-title"`
	Path       *schema.Path `yaml:"-kdump-path"`
	Inline     bool         `yaml:"-kdump-inline"`
	Frame      string       `yaml:"-kdump-frame"`
	Names      []string     `yaml:"-kdump-names"`
	FrameField string       `yaml:"-kdump-frame-field"`

	spec   *spec
	outer  *specType
	id     string // as in schema.Type
	goName string
	fields []*specField // seq, then instances
	// inPlace declares the Go fields in which children are kept, to save allocating them.
	inPlace string
	// countsDepth is set on one type of each circle of types that contain each other.
	countsDepth bool
	// What the compiler's code says: the Go types of the params, and whether the file chooses the byte order.
	goParams    []string
	hasOwnOrder bool
}

type specField struct {
	ID          string
	Doc         string
	Repeat      string
	RepeatExpr  yaml.Node `yaml:"repeat-expr"`
	RepeatUntil yaml.Node `yaml:"repeat-until"`
	Type        yaml.Node
	Size        yaml.Node
	SizeEOS     bool      `yaml:"size-eos"`
	PadRight    yaml.Node `yaml:"pad-right"`
	IO          yaml.Node
	Contents    yaml.Node
	Terminator  yaml.Node
	Process     yaml.Node
	If          yaml.Node
	Pos         yaml.Node
	Value       yaml.Node
	Valid       yaml.Node
	Payload     bool        `yaml:"-kdump-payload"`
	Omit        bool        `yaml:"-kdump-omit"`
	IfFits      bool        `yaml:"-kdump-if-fits"`
	Format      string      `yaml:"-kdump-format"`
	Expects     string      `yaml:"-kdump-expects"`
	Ref         *schema.Ref `yaml:"-kdump-ref"`
	ShownIf     string      `yaml:"-kdump-shown-if"`
	Key         string      `yaml:"-kdump-key"`
	Storage     bool        `yaml:"-kdump-storage"`
	ReadOnly    bool        `yaml:"-kdump-read-only"`
	Whole       bool        `yaml:"-kdump-whole"`
	Inline      bool        `yaml:"-kdump-inline"`
	OrigID      yaml.Node   `yaml:"-orig-id"`

	owner      *specType
	index      int // in specType.fields
	instance   bool
	goEncoding string // the expression for a string's encoding.Encoding

	// What the spec's layout makes of it. See uses.go.
	uses              int
	shapes, isMeasure bool
	isFollowed        bool // followsStorage is at work on it
}

// ordered is a YAML map in the order of the file.
type ordered[T any] []keyed[T]

type keyed[T any] struct {
	key   string
	value T
}

func (o *ordered[T]) UnmarshalYAML(node *yaml.Node) error {
	for i := 0; i+1 < len(node.Content); i += 2 {
		item := keyed[T]{key: node.Content[i].Value}
		if err := node.Content[i+1].Decode(&item.value); err != nil {
			return err
		}
		*o = append(*o, item)
	}
	return nil
}

func loadSpecs(dir string, names []string) ([]*spec, error) {
	specs, byID := make([]*spec, len(names)), map[string]string{}
	for i, name := range names {
		s, err := loadSpec(filepath.Join(dir, name+".ksy"))
		if err != nil {
			return nil, fmt.Errorf("%s.ksy: %w", name, err)
		}
		if other, isTaken := byID[s.id]; isTaken {
			return nil, fmt.Errorf("%s.ksy and %s.ksy both have the id %s", other, name, s.id)
		}
		s.name, s.all, specs[i], byID[s.id] = name, specs, s, name
	}
	markRecursion(specs)
	for _, s := range specs {
		s.traceUses()
	}
	return specs, nil
}

func loadSpec(path string) (*spec, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var top specType
	if err := yaml.Unmarshal(text, &top); err != nil {
		return nil, err
	}
	s := &spec{id: top.Meta.ID}
	s.add(&top, s.id, upperCamel(s.id))
	return s, nil
}

func (s *spec) add(t *specType, id, goName string) {
	t.spec, t.id, t.goName, t.fields = s, id, goName, t.Seq
	for _, instance := range t.Instances {
		instance.value.ID, instance.value.instance = instance.key, true
		if !instance.value.Omit {
			t.fields = append(t.fields, instance.value)
		}
	}
	for i, f := range t.fields {
		if f.ID == "" {
			f.ID = fmt.Sprint(unnamed, i)
		}
		if f.Format == "" && strings.HasPrefix(f.ID, "ofs_") {
			f.Format = "hex"
		}
		f.owner, f.index = t, i
	}
	for _, param := range t.Params {
		param.owner = t
	}
	s.types = append(s.types, t)
	for _, inner := range t.Types {
		inner.value.outer = t
		s.add(inner.value, id+"."+inner.key, goName+"_"+upperCamel(inner.key))
	}
}

func (s *spec) typeNamed(goName string) *specType {
	for _, t := range s.types {
		if t.goName == goName {
			return t
		}
	}
	return nil
}

// fieldStoredIn finds the field whose value the Go struct keeps under name.
func (t *specType) fieldStoredIn(name string) *specField {
	for _, f := range t.fields {
		if f.storage() == name {
			return f
		}
	}
	return nil
}

// descriptor is the name of the variable that holds the type's schema.Type.
func (t *specType) descriptor() string { return "schema" + t.goName }

// storage is the Go struct field that holds the value, or an instance's cache.
func (f *specField) storage() string {
	switch {
	case f.instance:
		return lowerFirst(upperCamel(f.ID))
	case strings.HasPrefix(f.ID, unnamed):
		return f.ID
	}
	return upperCamel(f.ID)
}

// itemReader is the method that reads one item of a list.
func (f *specField) itemReader() string { return "_item_" + f.storage() }

func upperCamel(id string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(id, "_") {
		if word != "" {
			name.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return name.String()
}

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }
