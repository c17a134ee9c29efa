package draft

import (
	"slices"
	"strconv"
	"strings"
)

// tables is what a draft changes in a package's tables. No entry in them
// may move, since binary data holds their numbers in places that nobody knows.
type tables struct {
	nameIndex    map[string]uint32 // by lower-case text, made on first use
	addedNames   []string
	addedImports []Import
	addedExports int
	// headers has those of the exports that were added or changed, by number.
	headers map[int32]Header
	// hasMoved says that an export of the original has another name or outer.
	hasMoved bool
	revision int

	storedHeaders []Header           // the original's, read on first use
	byPath        map[string][]int32 // by lower-case path, made on first use
	sharesPath    map[int32]bool     // made with byPath
}

// A Name is an entry of the name table with an instance number, as stored.
type Name struct {
	Index  uint32
	Number int32
}

// An Import is an entry of the import table.
type Import struct {
	ClassPackage, Class Name
	Outer               int32
	Object              Name
}

// SplitName splits "Light_3" into "Light" and the stored number 4. A suffix with
// a leading zero stays in the text.
func SplitName(name string) (text string, number int32) {
	cut := strings.LastIndexByte(name, '_')
	suffix := name[cut+1:]
	n, err := strconv.ParseUint(suffix, 10, 31)
	if cut < 1 || err != nil || strconv.FormatUint(n, 10) != suffix || n == 1<<31-1 {
		return name, 0
	}
	return name[:cut], int32(n) + 1
}

// Name returns a name such as "Light_3" as the package stores it, and appends
// its text to the table if need be.
func (d *Draft) Name(name string) Name {
	if index, ok := d.findName(name); ok {
		return Name{Index: index} // some tools store the suffix in the text
	}
	text, number := SplitName(name)
	return Name{d.NameIndex(text), number}
}

// NameIndex finds a text in the name table, ignoring case as the games do, or appends it.
func (d *Draft) NameIndex(text string) uint32 {
	index, ok := d.findName(text)
	if !ok {
		index = d.Original.Package.Tables.NumNames + uint32(len(d.addedNames))
		d.nameIndex[strings.ToLower(text)] = index
		d.addedNames = append(d.addedNames, text)
	}
	return index
}

func (d *Draft) findName(text string) (index uint32, ok bool) {
	if d.nameIndex == nil {
		d.nameIndex = map[string]uint32{}
		for i, name := range slices.Backward(d.Names()) {
			d.nameIndex[strings.ToLower(name)] = uint32(i)
		}
	}
	index, ok = d.nameIndex[strings.ToLower(text)]
	return index, ok
}

// Names returns a copy of the name table, with what was appended.
func (d *Draft) Names() []string {
	p := d.Original.Package
	names := make([]string, p.Tables.NumNames, int(p.Tables.NumNames)+len(d.addedNames))
	for i := range names {
		names[i], _ = p.Name(uint32(i), 0)
	}
	return append(names, d.addedNames...)
}

// AddImport appends an import, unless the draft has added it already, and returns its reference.
func (d *Draft) AddImport(entry Import) (ref int32) {
	if i := slices.Index(d.addedImports, entry); i >= 0 {
		return int32(-d.Original.Package.NumImports() - i - 1)
	}
	d.addedImports = append(d.addedImports, entry)
	ref = int32(-d.Objects().NumImports())
	d.Objects().index(ref)
	return ref
}

// MarkTables returns a function that drops the names and imports which were appended
// since, for an edit that is refused before it has changed any export.
func (d *Draft) MarkTables() (rewind func()) {
	names, imports := len(d.addedNames), len(d.addedImports)
	return func() {
		for _, text := range d.addedNames[names:] {
			delete(d.nameIndex, strings.ToLower(text))
		}
		if len(d.addedImports) > imports {
			d.byPath = nil
			d.revision++
		}
		d.addedNames, d.addedImports = d.addedNames[:names:names], d.addedImports[:imports:imports]
	}
}

// AddedNames returns the texts that were appended to the name table.
func (d *Draft) AddedNames() []string { return d.addedNames }

// AddedImports returns the entries that were appended to the import table.
func (d *Draft) AddedImports() []Import { return d.addedImports }
