package objects

import (
	"fmt"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/content/doc"
)

// tablesOf returns what is compared of the tables besides the headers: the rest of an export's entry, or the summary and the imports.
func tablesOf(part doc.Part) doc.Node {
	p := Of(part.File)
	if part.Member == nil {
		return doc.NewBranch("", doc.Record, "", append(p.summary(), p.imports()...)...)
	}
	return p.restOfEntry(int32(part.Member.Index))
}

func fact(name string, value any) doc.Node { return doc.NewLeaf(doc.Step(name), "", fmt.Sprint(value)) }

func (p *Package) restOfEntry(ref int32) doc.Node {
	h, err := p.Header(ref)
	if err != nil {
		return nil
	}
	facts := []doc.Node{fact("package flags", hex(uint64(h.PackageFlags))), fact("package guid", fmt.Sprintf("%x", h.PackageGUID)), fact("net object counts", h.NetObjectCounts)}
	for _, c := range h.Components {
		facts = append(facts, fact("component "+p.text(c.Name), p.path(c.Export)))
	}
	return doc.NewBranch("", doc.Record, "", facts...)
}

// summary has what a package says of itself, but for its layout and compression.
func (p *Package) summary() []doc.Node {
	const compressed = 0x2000000
	t := p.Original.Package.Tables
	text := func(s *gen.PccPackage_UnrealString) string {
		text, _ := s.Text() // a choice between fields cannot fail
		return text
	}
	var additional []string
	for _, name := range t.AdditionalPackages {
		additional = append(additional, text(name))
	}
	return []doc.Node{
		fact("game", p.Original.Game), fact("folder", text(t.Folder)), fact("package flags", hex(uint64(t.Flags.Bits&^compressed))),
		fact("package type", t.PackageType), fact("package guid", fmt.Sprintf("%x", t.Guid)),
		fact("package source", hex(uint64(t.PackageSource))), fact("additional packages", strings.Join(additional, ", ")),
		fact("build numbers", fmt.Sprint(t.Version, t.EngineVersion, t.CookerVersion, t.Bioware, t.Reserved)),
	}
}

func (p *Package) imports() (facts []doc.Node) {
	for ref := int32(-1); p.table.Has(ref); ref-- {
		classPackage, _ := p.table.ClassPackage(ref)
		facts = append(facts, fact("import "+p.path(ref), classPackage+"."+p.class(ref)))
	}
	return facts
}

// extendsNamesAndImports reports whether each of those has the number that it has in an older version.
func (p *Package) extendsNamesAndImports(old *Package) bool {
	for i := range uint32(old.table.NumNames()) {
		was, _ := old.table.Name(i, 0)
		if is, ok := p.table.Name(i, 0); is != was || !ok {
			return false
		}
	}
	return p.hasSameObjects(old, -old.table.NumImports(), -1)
}

// extends is extendsNamesAndImports for the exports too.
func (p *Package) extends(old *Package) bool {
	return p.extendsNamesAndImports(old) && p.hasSameObjects(old, 1, old.table.NumExports())
}

// hasSameObjects takes packages whose names have the same numbers.
func (p *Package) hasSameObjects(old *Package, first, last int) bool {
	for ref := int32(first); int(ref) <= last; ref++ {
		was, is := old.entry(ref), p.entry(ref)
		if !p.table.Has(ref) || is.Outer != was.Outer || is.NameIndex != was.NameIndex || is.NameNumber != was.NameNumber || p.class(ref) != old.class(ref) {
			return false
		}
	}
	return true
}

func sameEntries(old, new *doc.File) func(old, new *decompress.Member) bool {
	a, b := Of(old), Of(new)
	isNumberedAlike := b.extends(a)
	return func(old, new *decompress.Member) bool {
		x, errOld := a.Header(int32(old.Index))
		y, errNew := b.Header(int32(new.Index))
		return isNumberedAlike && errOld == nil && errNew == nil && x.Equal(y)
	}
}
