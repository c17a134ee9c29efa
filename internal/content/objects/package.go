// Package objects adds, copies, renames and removes the exports of a Mass Effect package.
//
// Exports hold the numbers of names and objects, so no entry of a table ever moves:
// a new export is appended, and a removed one becomes trash in its place. An export
// reaches another package only through the relinker (relink.go), which refuses
// bytes in which it cannot find every number.
package objects

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/write/draft"
)

// A Package is a file of exports, with its pending changes.
type Package struct {
	*doc.File
	table  *draft.Objects
	tags   *props.Reader
	layout *layout.Reader
	// ported has, for each package that was copied from, the copy of each of its exports.
	ported map[*decompress.Archive]map[int32]*copied
}

// Of takes a file that is a package.
func Of(f *doc.File) *Package {
	type key struct{}
	return doc.Shared(f, key{}, func() *Package {
		return &Package{
			File: f, table: f.Objects(), tags: props.ReaderOf(f),
			layout: layout.NewReader(f.Objects(), f.Limits()), ported: map[*decompress.Archive]map[int32]*copied{},
		}
	})
}

// These are empty for what is no object.

func (p *Package) path(ref int32) string      { path, _ := p.table.Path(ref); return path }
func (p *Package) name(ref int32) string      { name, _ := p.table.ObjectName(ref); return name }
func (p *Package) class(ref int32) string     { class, _ := p.table.ClassName(ref); return class }
func (p *Package) outer(ref int32) int32      { return p.entry(ref).Outer }
func (p *Package) text(n draft.Name) string   { text, _ := p.table.Name(n.Index, n.Number); return text }
func (p *Package) part(export int32) doc.Part { return p.Part(p.Member(int(export))) }

func (p *Package) entry(ref int32) decompress.Entry {
	entry, _ := p.table.Entry(ref)
	return entry
}

// describe names an object in a message.
func (p *Package) describe(ref int32) string {
	return fmt.Sprintf("%.200s (%.80s)", cmp.Or(p.path(ref), fmt.Sprint("object ", ref)), p.class(ref))
}

func (p *Package) fileName() string { return filepath.Base(p.Path()) }

// pathIn returns the path that an object with a name would have within an outer.
func (p *Package) pathIn(outer int32, name string) string {
	if outer == 0 {
		return name
	}
	return p.path(outer) + "." + name
}

// is reports whether an object is an instance of one of the classes, and not its default object.
func (p *Package) is(ref int32, classes ...string) bool {
	return slices.Contains(classes, p.class(ref)) && !p.entry(ref).IsClassDefault
}

// first returns the first export of a class, or 0.
func (p *Package) first(class string) int32 {
	for ref := int32(1); p.table.Has(ref); ref++ {
		if p.is(ref, class) {
			return ref
		}
	}
	return 0
}

// outermost returns the object that an object's path starts with.
func (p *Package) outermost(ref int32) int32 {
	for depth := p.Limits().Depth; p.outer(ref) != 0 && depth > 0; depth-- {
		ref = p.outer(ref)
	}
	return ref
}

// isWithin reports whether an object is another, or lies below it.
func (p *Package) isWithin(ref, outer int32) bool {
	for depth := p.Limits().Depth; ref != 0 && ref != outer && depth > 0; depth-- {
		ref = p.outer(ref)
	}
	return ref == outer
}

// A family has the exports directly within each object.
type family map[int32][]int32

func (p *Package) family() family {
	f := family{}
	for ref := int32(1); p.table.Has(ref); ref++ {
		// One whose outers form a loop has no path, and would make a walk endless.
		if _, hasPath := p.table.Path(ref); hasPath {
			f[p.outer(ref)] = append(f[p.outer(ref)], ref)
		}
	}
	return f
}

// whole returns an export and all below it, outers first.
func (f family) whole(export int32) []int32 {
	all := []int32{export}
	for i := 0; i < len(all); i++ {
		all = append(all, f[all[i]]...)
	}
	return all
}

const defaultPrefix = "Default__"

// defaultObject returns the export beside a class that has its default values, or 0.
func (p *Package) defaultObject(class int32) int32 {
	if !p.is(class, "Class") {
		return 0
	}
	for _, ref := range p.table.Find(p.pathIn(p.outer(class), defaultPrefix+p.name(class))) {
		if p.entry(ref).Class == class {
			return ref
		}
	}
	return 0
}

// isGroup reports whether an object only gives those within it a path. The top level is such.
func (p *Package) isGroup(ref int32) bool { return ref == 0 || p.is(ref, "Package") }

func (p *Package) isActor(ref int32) bool {
	return p.is(p.outer(ref), "Level") && p.entry(ref).HasStack
}

func (p *Package) isSequence(ref int32) bool {
	return p.is(ref, "Sequence", "PrefabSequence", "PrefabSequenceContainer")
}

// isPlaced tells actors and sequence objects, whose names mean nothing outside their level.
func (p *Package) isPlaced(ref int32) bool {
	return p.isActor(ref) || p.isSequence(p.outer(ref)) || p.isSequence(ref) && p.is(p.outer(ref), "Level")
}

// isLocal reports whether an export is a part of its own file that an editor has numbered,
// such as PathNode_3. Another file's object of that path is not the same one.
func (p *Package) isLocal(ref int32) bool {
	entry := p.entry(ref)
	isLoose := entry.Outer == 0 && entry.ExportFlags&draft.IsForced == 0 && !entry.IsClassDefault && !p.is(ref, "Package", "Class")
	return entry.NameNumber != 0 && (isLoose || p.is(entry.Outer, "Level") || p.isSequence(entry.Outer))
}

// isDefinition tells classes and their members.
func (p *Package) isDefinition(ref int32) bool {
	return p.isField(ref) || p.is(ref, "Class", "State", "Function", "ScriptStruct", "Enum", "Const")
}

func (p *Package) isField(ref int32) bool {
	return p.layout.Class(ref) != "" && strings.HasSuffix(p.class(ref), "Property")
}

// isScope tells the definitions that have members.
func (p *Package) isScope(ref int32) bool {
	return p.is(ref, "Class", "State", "Function", "ScriptStruct")
}

// checkName refuses what could not be told from a path or an address.
func checkName(name string) error {
	isOdd := func(r rune) bool { return r < ' ' || strings.ContainsRune(`.:/\="`, r) }
	const longest = 1023 // the engine's own bound
	if name == "" || name != strings.TrimSpace(name) || strings.EqualFold(name, "None") || strings.ContainsFunc(name, isOdd) || len(name) > longest {
		return fmt.Errorf(`%.80q cannot be the name of an object: it must not be empty or None, nor hold any of . : / \ = "`, name)
	}
	return nil
}

// checkFree refuses a name that an import or an export within the outer has.
func (p *Package) checkFree(outer int32, name string) error {
	if taken := p.table.Find(p.pathIn(outer, name)); len(taken) > 0 {
		return fmt.Errorf("the package already has %s", p.describe(taken[0]))
	}
	return checkName(name)
}

// freeName raises the number of a name until isTaken is false for it.
func freeName(name string, isTaken func(name string) bool) string {
	text, next := draft.SplitName(name)
	for ; isTaken(name); next++ {
		name = fmt.Sprint(text, "_", uint32(next))
	}
	return name
}

// add appends an export without data. As in the games' own files, it is forced if its outer is.
func (p *Package) add(h draft.Header) (int32, error) {
	if h.Outer > 0 {
		h.ExportFlags = h.ExportFlags&^draft.IsForced | p.entry(h.Outer).ExportFlags&draft.IsForced
	}
	return p.addAsIs(h)
}

func (p *Package) addAsIs(h draft.Header) (int32, error) {
	ref := int32(p.table.NumExports() + 1)
	if err := p.SetHeaders(map[int32]draft.Header{ref: h}); err != nil {
		return 0, err
	}
	if p.path(ref) == "" {
		return 0, fmt.Errorf("%.80s would lie within too many objects", p.text(h.Name))
	}
	return ref, nil
}
