package props

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/decimal"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/write/draft"
)

// Objects is the names, imports and exports of a package, with those that a draft appends.
type Objects struct {
	pkg     *decompress.Package
	names   []string
	imports []importEntry // those appended
	// inDraft is how many of them the draft has. The others belong to the edit in hand.
	inDraft int
	byName  map[string][]Ref // the package's own, by lastName; made on first use
}

type importEntry struct {
	classPackage, class, name string
	outer                     Ref
	path                      string
}

// follow takes on what a draft has appended since the last call, and drops what it has not.
func (o *Objects) follow(d *draft.Draft) {
	o.names = append(o.names, d.AddedNames()[len(o.names)-o.pkg.NumNames():]...)
	text := func(n draft.Name) string { return Name{o.names[n.Index], n.Number}.String() }
	o.imports = o.imports[:o.inDraft]
	for _, entry := range d.AddedImports()[o.inDraft:] {
		o.add(importEntry{classPackage: text(entry.ClassPackage), class: text(entry.Class), name: text(entry.Object), outer: Ref(entry.Outer)})
	}
	o.inDraft = len(o.imports)
}

func (o *Objects) add(entry importEntry) Ref {
	entry.path = entry.name
	if outer, ok := o.Path(entry.outer); ok {
		entry.path = outer + "." + entry.name
	}
	o.imports = append(o.imports, entry)
	return Ref(-o.pkg.NumImports() - len(o.imports))
}

// added returns nil unless ref is an import that was appended.
func (o *Objects) added(ref Ref) *importEntry {
	if i := -int64(ref) - int64(o.pkg.NumImports()) - 1; i >= 0 && i < int64(len(o.imports)) {
		return &o.imports[i]
	}
	return nil
}

// importEntry takes the reference of any import.
func (o *Objects) importEntry(ref Ref) importEntry {
	if added := o.added(ref); added != nil {
		return *added
	}
	stored, _ := o.pkg.Entry(int32(ref))
	entry := importEntry{outer: Ref(stored.Outer)}
	entry.classPackage, _ = o.pkg.ClassPackage(int32(ref))
	entry.class, _ = o.pkg.ClassName(int32(ref))
	entry.name, _ = o.pkg.ObjectName(int32(ref))
	return entry
}

// Has reports whether ref is an import or an export.
func (o *Objects) Has(ref Ref) bool {
	return ref != 0 && int(ref) <= o.pkg.NumExports() && int(ref) >= -o.pkg.NumImports()-len(o.imports)
}

// Path is [decompress.Package.Path].
func (o *Objects) Path(ref Ref) (path string, ok bool) {
	if added := o.added(ref); added != nil {
		return added.path, true
	}
	return o.pkg.Path(int32(ref))
}

// find returns the objects that have a path, whatever its case.
func (o *Objects) find(path string) []Ref {
	if o.byName == nil {
		o.byName = map[string][]Ref{}
		// Only the last name is indexed: the package has not bounded the paths of its imports.
		for ref := Ref(-o.pkg.NumImports()); int(ref) <= o.pkg.NumExports(); ref++ {
			if name, ok := o.pkg.ObjectName(int32(ref)); ok {
				o.byName[lastName(name)] = append(o.byName[lastName(name)], ref)
			}
		}
	}
	var found []Ref
	consider := func(ref Ref) {
		if whole, _ := o.Path(ref); strings.EqualFold(whole, path) {
			found = append(found, ref)
		}
	}
	for _, ref := range o.byName[lastName(path)] {
		consider(ref)
	}
	for i := range o.imports {
		consider(Ref(-o.pkg.NumImports() - i - 1))
	}
	return found
}

func lastName(path string) string { return strings.ToLower(path[strings.LastIndexByte(path, '.')+1:]) }

// Show spells a value on one line that is safe for a terminal, as props shows
// it and --set takes it.
func (o *Objects) Show(value any) string { return o.spell(value, true) }

func (o *Objects) spell(value any, withNumbers bool) string {
	switch v := value.(type) {
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case float32:
		return decimal.Float(float64(v), 32)
	case string:
		return strconv.Quote(v)
	case Name:
		return safetext.Line(v.String())
	case Ref:
		path, ok := o.Path(v)
		switch {
		case v == 0:
			return "None"
		case !ok:
			return fmt.Sprintf("no such object (%d)", v)
		case withNumbers:
			return safetext.Line(path) + " (" + strconv.Itoa(int(v)) + ")"
		}
		return safetext.Line(path)
	case Delegate:
		return o.spell(v.Function, withNumbers) + " of " + o.spell(v.Object, withNumbers)
	case Struct:
		return "{" + joined(len(v), ", ", func(i int) string { return v[i].Label() + "=" + o.spell(v[i].Value, withNumbers) }) + "}"
	case *Array:
		switch {
		case v.Elements != nil:
			return "[" + joined(v.Count, ", ", func(i int) string { return o.spell(v.Elements[i], withNumbers) }) + "]"
		case v.ElementSize() == WordSize:
			return joined(v.Count, " ", func(i int) string { return o.spell(v.Raw.Word(i), false) })
		}
		return o.spell(v.Raw, false)
	case Raw:
		return fmt.Sprintf("%x", []byte(v))
	}
	return ""
}

func joined(count int, separator string, part func(i int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, separator)
}

// Label returns the property's name, with its index in an array of fixed size, safe for a terminal.
func (p *Property) Label() string {
	name := safetext.Line(p.Name.String())
	if p.ArrayIndex != 0 {
		return fmt.Sprintf("%s[%d]", name, p.ArrayIndex)
	}
	return name
}
