package decompress

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/parse/stream"
)

// A Package resolves the names and object references of a Mass Effect package.
// A reference is 0 for nothing, n for the nth export and -n for the nth import.
// Its methods are safe for concurrent use.
type Package struct {
	// Tables is the parsed plain package. Its instances, the tables among them,
	// are read on first use, and so are for one goroutine at a time.
	Tables *gen.PccPackage

	layer     *Layer
	names     []string
	nameSizes []int64 // once they are escaped
	game      game
	imports   []imported
	exports   []export
	// broken says why an object has no path.
	broken map[int32]error
	// badReferences are those that no path depends on.
	badReferences []badReference
}

// object is what a path needs of an import or an export.
type object struct {
	name     uint32
	number   int32
	outer    int32
	depth    int32 // 0 until it is resolved, -1 while it is being
	pathSize int64
}

type imported struct {
	object
	classPackage, class nameRef
}

type nameRef struct {
	index  uint32
	number int32
}

type export struct {
	object
	objectFlags               uint64
	class, super, archetype   int32
	offset, size, exportFlags uint32
	isClassDefault, hasStack  bool
}

// An Entry is what the import or export table says of an object. Its name and
// references are as stored, and in a damaged package may be out of range.
type Entry struct {
	// NameIndex and NameNumber are the arguments of [Package.Name].
	NameIndex  uint32
	NameNumber int32
	Outer      int32

	// The rest is zero for an import, whose class [Package.ClassName] gives. Class
	// is 0 for an export that is itself a class.
	Class, Super             int32
	IsClassDefault, HasStack bool
	Archetype                int32
	// ObjectFlags and ExportFlags have the bits that the spec of a package names.
	ObjectFlags uint64
	ExportFlags uint32
	// Offset and Size are the range of the export's bytes in the plain package.
	Offset, Size int64
}

type badReference struct {
	owner int32
	err   error
}

func readPackage(layer *Layer) (*Package, error) {
	t := gen.NewPccPackage()
	p := &Package{Tables: t, layer: layer, broken: map[int32]error{}}
	options := layer.file.bounds(layer.Size)
	options.Payloads = true // for the callers who reach one through Tables
	err := t.Read(stream.New(layer.source, layer.Size, options), nil, t)
	if err != nil {
		return nil, err
	}
	p.game = pcGames[versionPair{t.Version, t.Licensee}]
	if t.NumChunks != 0 {
		return nil, faultAt(layer.Name, "num_chunks", "found %d, expected none; the first chunk starts inside the summary", t.NumChunks)
	}
	// A count that is too high is refused before the tables ahead of it take memory.
	err = cmp.Or(checkCount(t.IO_(), "names", int64(t.OfsNames), int64(t.NumNames)),
		checkCount(t.IO_(), "imports", int64(t.OfsImports), int64(t.NumImports)),
		checkCount(t.IO_(), "exports", int64(t.OfsExports), int64(t.NumExports)))
	if err != nil {
		return nil, err
	}
	p.names, err = readTable(t, "names", t.OfsNames, t.NumNames, func(_ int32, e *gen.PccPackage_NameEntry) string {
		text, _ := e.Name.Text() // a choice between fields cannot fail
		return text
	})
	if err == nil {
		p.imports, err = readTable(t, "imports", t.OfsImports, t.NumImports, p.keepImport)
	}
	if err == nil {
		p.exports, err = readTable(t, "exports", t.OfsExports, t.NumExports, p.keepExport)
	}
	if err != nil {
		return nil, err
	}
	return p, p.resolvePaths()
}

// readTable returns what keep makes of each entry of a table, and of its number from 1.
func readTable[Entry, Kept any, Parser interface {
	*Entry
	Read(*kaitai.Stream, *gen.PccPackage, *gen.PccPackage) error
}](t *gen.PccPackage, field string, offset, count uint32, keep func(int32, Parser) Kept) ([]Kept, error) {
	const smallestEntry = 4
	size, _ := stream.Size(t.IO_()) // our streams always know it
	table := make([]Kept, 0, min(int64(count), size/smallestEntry))
	err := eachItem(t.IO_(), field, int64(offset), int64(count), t, t, func(i int, entry Parser) error {
		table = append(table, keep(int32(i+1), entry))
		return nil
	})
	return table, err
}

func (p *Package) keepImport(number int32, e *gen.PccPackage_ImportEntry) imported {
	p.noteBad(-number, p.checkName(-number, "class_package", e.ClassPackage.Index))
	p.noteBad(-number, p.checkName(-number, "class_name", e.ClassName.Index))
	return imported{
		object:       object{name: e.ObjectName.Index, number: e.ObjectName.Number, outer: e.Outer},
		classPackage: nameRef{e.ClassPackage.Index, e.ClassPackage.Number},
		class:        nameRef{e.ClassName.Index, e.ClassName.Number},
	}
}

func (p *Package) keepExport(ref int32, e *gen.PccPackage_ExportEntry) export {
	p.noteBad(ref, p.checkRef(ref, "super_ref", e.SuperRef))
	p.noteBad(ref, p.checkRef(ref, "archetype", e.Archetype))
	for _, component := range e.Components {
		if err := p.checkName(ref, "components.name", component.Name.Index); err != nil {
			p.noteBad(ref, err)
			break
		}
	}
	isClassDefault, _ := e.ObjectFlags.IsClassDefault() // a test of bits cannot fail
	hasStack, _ := e.ObjectFlags.HasStack()
	return export{
		object: object{name: e.ObjectName.Index, number: e.ObjectName.Number, outer: e.Outer},
		class:  e.ClassRef, super: e.SuperRef, archetype: e.Archetype,
		offset: e.OfsData, size: e.LenData,
		objectFlags: uint64(e.ObjectFlags.High)<<32 | uint64(e.ObjectFlags.Low), exportFlags: e.ExportFlags.Bits,
		isClassDefault: isClassDefault, hasStack: hasStack,
	}
}

func (p *Package) noteBad(owner int32, err error) {
	if err != nil {
		p.badReferences = append(p.badReferences, badReference{owner, err})
	}
}

func (p *Package) reportBadReferences(a *Archive, found *findings) {
	for ref := int32(-1); len(p.broken) > 0 && p.inRange(ref); ref-- {
		found.fail(p.broken[ref])
	}
	for _, bad := range p.badReferences {
		if bad.owner > 0 {
			found.fail(bad.err, a.allMembers()[bad.owner-1])
		} else {
			found.fail(bad.err)
		}
	}
}

// object takes a ref that is in range and not 0.
func (p *Package) object(ref int32) *object {
	if ref < 0 {
		return &p.imports[-ref-1].object
	}
	return &p.exports[ref-1].object
}

// inRange reports whether ref is 0 or one of the package's objects.
func (p *Package) inRange(ref int32) bool {
	return int64(ref) >= -int64(p.Tables.NumImports) && int64(ref) <= int64(p.Tables.NumExports)
}

// entryPath is the field path of an object's entry.
func entryPath(ref int32) string {
	if ref < 0 {
		return fmt.Sprint("imports.", -ref-1)
	}
	return fmt.Sprint("exports.", ref-1)
}

func (p *Package) checkRef(owner int32, field string, ref int32) error {
	if p.inRange(ref) {
		return nil
	}
	return faultAt(p.layer.Name, entryPath(owner)+"."+field, "found %d, but there are %d imports and %d exports", ref, p.Tables.NumImports, p.Tables.NumExports)
}

func (p *Package) checkName(owner int32, field string, index uint32) error {
	if int64(index) < int64(len(p.names)) {
		return nil
	}
	return faultAt(p.layer.Name, entryPath(owner)+"."+field+".index", "found %d, but there are %d names", index, len(p.names))
}

// NumNames returns the length of the name table.
func (p *Package) NumNames() int { return len(p.names) }

// NumImports returns the length of the import table.
func (p *Package) NumImports() int { return len(p.imports) }

// NumExports returns the length of the export table.
func (p *Package) NumExports() int { return len(p.exports) }

// Name returns the text of a name, with its number if it has one. ok is false
// if the index is out of range.
func (p *Package) Name(index uint32, number int32) (name string, ok bool) {
	switch {
	case int64(index) >= int64(len(p.names)):
		return "", false
	case number == 0:
		return p.names[index], true
	}
	return p.names[index] + "_" + strconv.FormatInt(int64(number)-1, 10), true
}

// Entry returns an object's entry. ok is false if ref is 0 or out of range.
func (p *Package) Entry(ref int32) (entry Entry, ok bool) {
	switch {
	case ref == 0 || !p.inRange(ref):
		return Entry{}, false
	case ref < 0:
		o := p.object(ref)
		return Entry{NameIndex: o.name, NameNumber: o.number, Outer: o.outer}, true
	}
	e := &p.exports[ref-1]
	return Entry{e.name, e.number, e.outer, e.class, e.super, e.isClassDefault, e.hasStack, e.archetype, e.objectFlags, e.exportFlags,
		int64(e.offset), int64(e.size)}, true
}
