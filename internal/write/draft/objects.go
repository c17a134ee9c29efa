package draft

import (
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
)

// Objects is the names, imports and exports of a package with a draft's changes so
// far. Its methods are those of [decompress.Package], and it follows the draft.
type Objects struct {
	original *decompress.Package
	draft    *Draft
}

// Objects returns the table of a draft whose original is a package.
func (d *Draft) Objects() *Objects { return &Objects{d.Original.Package, d} }

// GameNumber is [decompress.Package.GameNumber].
func (o *Objects) GameNumber() int { return o.original.GameNumber() }

// EngineNumber is [decompress.Package.EngineNumber].
func (o *Objects) EngineNumber() int { return o.original.EngineNumber() }

// IsLegendary is [decompress.Package.IsLegendary].
func (o *Objects) IsLegendary() bool { return o.original.IsLegendary() }

// NumNames returns the length of the name table.
func (o *Objects) NumNames() int { return o.original.NumNames() + len(o.draft.addedNames) }

// NumImports returns the length of the import table.
func (o *Objects) NumImports() int { return o.original.NumImports() + len(o.draft.addedImports) }

// NumExports returns the length of the export table.
func (o *Objects) NumExports() int { return o.original.NumExports() + o.draft.addedExports }

// Has reports whether ref is an import or an export.
func (o *Objects) Has(ref int32) bool {
	return ref != 0 && int(ref) <= o.NumExports() && int(ref) >= -o.NumImports()
}

// Name is [decompress.Package.Name].
func (o *Objects) Name(index uint32, number int32) (name string, ok bool) {
	added := int64(index) - int64(o.original.NumNames())
	switch {
	case added < 0 || added >= int64(len(o.draft.addedNames)):
		return o.original.Name(index, number)
	case number == 0:
		return o.draft.addedNames[added], true
	}
	return o.draft.addedNames[added] + "_" + strconv.FormatInt(int64(number)-1, 10), true
}

// addedImport returns nil unless ref is an import that was appended.
func (o *Objects) addedImport(ref int32) *Import {
	if i := -int64(ref) - int64(o.original.NumImports()) - 1; i >= 0 && i < int64(len(o.draft.addedImports)) {
		return &o.draft.addedImports[i]
	}
	return nil
}

// Entry is [decompress.Package.Entry]. Offset and Size are the original's, and 0 for an added export.
func (o *Objects) Entry(ref int32) (entry decompress.Entry, ok bool) {
	if added := o.addedImport(ref); added != nil {
		return decompress.Entry{NameIndex: added.Object.Index, NameNumber: added.Object.Number, Outer: added.Outer}, true
	}
	entry, ok = o.original.Entry(ref)
	if h, isChanged := o.draft.headers[ref]; isChanged {
		return decompress.Entry{
			NameIndex: h.Name.Index, NameNumber: h.Name.Number, Outer: h.Outer, Class: h.Class, Super: h.Super, Archetype: h.Archetype,
			IsClassDefault: h.ObjectFlags&IsClassDefault != 0, HasStack: h.ObjectFlags&HasStack != 0,
			ObjectFlags: h.ObjectFlags, ExportFlags: h.ExportFlags, Offset: entry.Offset, Size: entry.Size,
		}, true
	}
	return entry, ok
}

// ObjectName is [decompress.Package.ObjectName].
func (o *Objects) ObjectName(ref int32) (name string, ok bool) {
	entry, ok := o.Entry(ref)
	if !ok {
		return "", false
	}
	return o.Name(entry.NameIndex, entry.NameNumber)
}

// Path is [decompress.Package.Path].
func (o *Objects) Path(ref int32) (path string, ok bool) {
	if _, isOriginal := o.original.Entry(ref); isOriginal && !o.draft.hasMoved {
		return o.original.Path(ref)
	}
	var names []string // from the innermost
	for depth := o.draft.Original.Options().Limits.Depth; ref != 0; depth-- {
		name, ok := o.ObjectName(ref)
		entry, _ := o.Entry(ref)
		if _, isOriginal := o.original.Entry(ref); isOriginal && !o.draft.hasMoved {
			name, ok = o.original.Path(ref)
			entry.Outer = 0
		}
		if !ok || depth == 0 {
			return "", false
		}
		names, ref = append(names, name), entry.Outer
	}
	slices.Reverse(names)
	return strings.Join(names, "."), len(names) > 0
}

// ClassName is [decompress.Package.ClassName].
func (o *Objects) ClassName(ref int32) (name string, ok bool) {
	if added := o.addedImport(ref); added != nil {
		return o.Name(added.Class.Index, added.Class.Number)
	}
	entry, ok := o.Entry(ref)
	switch {
	case !ok || ref < 0:
		return o.original.ClassName(ref)
	case entry.Class == 0:
		return "Class", true
	}
	return o.ObjectName(entry.Class)
}

// ClassPackage is [decompress.Package.ClassPackage].
func (o *Objects) ClassPackage(ref int32) (name string, ok bool) {
	if added := o.addedImport(ref); added != nil {
		return o.Name(added.ClassPackage.Index, added.ClassPackage.Number)
	}
	return o.original.ClassPackage(ref)
}

// Find returns the imports and exports that have a path, whatever its case. The caller must not change the list.
func (o *Objects) Find(path string) []int32 {
	o.indexAll()
	return o.draft.byPath[strings.ToLower(path)]
}

// SharesPath reports whether Find gives others too for the path of an object.
func (o *Objects) SharesPath(ref int32) bool {
	o.indexAll()
	return o.draft.sharesPath[ref]
}

func (o *Objects) indexAll() {
	if o.draft.byPath == nil {
		o.draft.byPath, o.draft.sharesPath = make(map[string][]int32, o.NumImports()+o.NumExports()), map[int32]bool{}
		for ref := int32(-o.NumImports()); int(ref) <= o.NumExports(); ref++ {
			o.index(ref)
		}
	}
}

func (o *Objects) index(ref int32) {
	if path, ok := o.Path(ref); ok && o.draft.byPath != nil {
		path = strings.ToLower(path)
		refs := append(o.draft.byPath[path], ref)
		if o.draft.byPath[path] = refs; len(refs) > 1 {
			o.draft.sharesPath[refs[0]], o.draft.sharesPath[ref] = true, true
		}
	}
}

// Named returns the imports and exports whose own name is name, whatever its case.
func (o *Objects) Named(name string) (found []int32) {
	for ref := int32(-o.NumImports()); int(ref) <= o.NumExports(); ref++ {
		if own, ok := o.ObjectName(ref); ok && strings.EqualFold(own, name) {
			found = append(found, ref)
		}
	}
	return found
}

// TrashPackage is the group in which Legendary Explorer keeps what is left of removed exports.
const TrashPackage = "ME3ExplorerTrashPackage"

// IsTrash reports whether an object is what a removal has left in its place.
func (o *Objects) IsTrash(ref int32) bool {
	if entry, _ := o.Entry(ref); entry.Outer != 0 {
		ref = entry.Outer
	}
	name, _ := o.ObjectName(ref)
	return name == TrashPackage
}
