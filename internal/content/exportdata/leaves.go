package exportdata

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"

	"example.com/kdump/gen"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/specdoc"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/parsed"
)

var le = binary.LittleEndian

// speller returns what makes one value of each name, object, string, bulk record and piece of code.
func (d *document) speller(ctx context.Context) func(parsed.Value) *specdoc.Leaf {
	return func(v parsed.Value) *specdoc.Leaf {
		switch typed := v.Any.(type) {
		case int32:
			if isObject(v) {
				return d.objectLeaf(v.Field.ID, props.Ref(typed))
			}
		case *fragment.PccData_NameRef:
			return d.nameLeaf(typed)
		case *fragment.PccData_Text:
			text := strings.TrimSuffix(typed.Latin1+typed.Utf16, "\x00")
			return &specdoc.Leaf{Type: "string", Text: text, About: doc.About{IsText: true}, Encode: d.encodeString}
		case *fragment.PccDefinition_Program:
			return &specdoc.Leaf{Node: func(step doc.Step) doc.Node { return &code{step: step, of: d, value: v, ctx: ctx} }}
		case *gen.PccTexture_BulkData:
			return &specdoc.Leaf{Node: func(step doc.Step) doc.Node { return d.bulkRecord(step, v, typed) }}
		}
		switch {
		case v.Field == nil || !v.Field.Bulk:
			return nil
		case v.Field.ID == "defaults":
			return &specdoc.Leaf{Node: func(step doc.Step) doc.Node { return d.defaults(step, v) }}
		}
		return &specdoc.Leaf{Node: func(step doc.Step) doc.Node { return d.bulk(step, v) }}
	}
}

func isObject(v parsed.Value) bool {
	return v.Field != nil && v.Field.Ref != nil && v.Field.Ref.List == "exports" && !v.IsList()
}

// objectLeaf adds to the leaf of an object the check that its field has, if any.
func (d *document) objectLeaf(field string, ref props.Ref) *specdoc.Leaf {
	leaf := d.sharedObjectLeaf(ref)
	if _, isChecked := classWords[field]; !isChecked && field != "actors" {
		return leaf
	}
	checked := *leaf
	checked.Encode = func(text string) ([]byte, error) {
		data, err := leaf.Encode(text)
		if wanted := int32(le.Uint32(data)); err == nil && wanted != int32(ref) && wanted != 0 {
			err = d.checkObject(field, wanted)
		}
		return data, err
	}
	return &checked
}

// Most values of a class package are a few names and objects over and over, so a
// file makes the leaf of each once. BenchmarkEngine shows the gain.
type sharedLeaves struct {
	revision, imports int // of the draft, when they were made
	objects           map[props.Ref]*specdoc.Leaf
	names             map[string]*specdoc.Leaf
}

func (f *file) leaves() *sharedLeaves {
	if l := &f.shared; l.objects == nil || l.revision != f.Revision() || l.imports != f.objects.NumImports() {
		*l = sharedLeaves{f.Revision(), f.objects.NumImports(), map[props.Ref]*specdoc.Leaf{}, map[string]*specdoc.Leaf{}}
	}
	return &f.shared
}

func (f *file) sharedObjectLeaf(ref props.Ref) *specdoc.Leaf {
	known := f.leaves().objects
	if leaf := known[ref]; leaf != nil {
		return leaf
	}
	leaf := &specdoc.Leaf{Type: "object", Text: f.objects.Text(ref), Empty: "None", Encode: func(text string) ([]byte, error) {
		wanted, err := props.ReaderOf(f.File).ParseObject(text, ref)
		return le.AppendUint32(nil, uint32(wanted)), err
	}}
	if path, ok := f.objects.Path(ref); ok {
		if known[ref], leaf.About.Target = leaf, []string{path}; ref > 0 {
			leaf.About.Link = &doc.Address{Member: f.Member(int(ref)).Name}
		}
	} else if ref == 0 {
		known[ref] = leaf
	}
	return leaf
}

func (f *file) nameLeaf(n *fragment.PccData_NameRef) *specdoc.Leaf {
	known, text := f.leaves().names, f.nameText(n)
	leaf := known[text]
	if leaf == nil {
		leaf = &specdoc.Leaf{Type: "name", Text: text, Empty: "None", Encode: f.encodeName}
		if _, exists := f.objects.Name(n.Index, 0); exists && n.Number == 0 {
			known[text] = leaf
		}
	}
	return leaf
}

func (f *file) nameText(n *fragment.PccData_NameRef) string {
	if text, ok := f.objects.Name(n.Index, n.Number); ok {
		return text
	}
	return fmt.Sprintf("no such name (%d)", n.Index)
}

func (f *file) encodeName(text string) ([]byte, error) {
	const longest = 1023 // the engine's own bound
	if text == "" || len(text) > longest || strings.ContainsFunc(text, unicode.IsControl) {
		return nil, fmt.Errorf("a name must have 1 to %d characters, and no control character; the empty one is None", longest)
	}
	name := f.Name(text)
	return le.AppendUint32(le.AppendUint32(nil, name.Index), uint32(name.Number)), nil
}

// encodeString writes UTF-16 in the third game, and elsewhere only if it must.
func (f *file) encodeString(text string) ([]byte, error) {
	switch narrow, err := charmap.ISO8859_1.NewEncoder().String(text + "\x00"); {
	case strings.ContainsRune(text, 0):
		return nil, errors.New("a string cannot hold a NUL")
	case text == "":
		return le.AppendUint32(nil, 0), nil
	case err == nil && f.objects.GameNumber() != 3:
		return slices.Concat(le.AppendUint32(nil, uint32(len(narrow))), []byte(narrow)), nil
	}
	units := utf16.Encode([]rune(text + "\x00"))
	return binary.Append(le.AppendUint32(nil, uint32(-len(units))), le, units)
}
