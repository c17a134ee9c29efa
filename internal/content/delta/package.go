package delta

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/write/feed"
)

// A Package is one version of a Mass Effect package. It is for one goroutine.
type Package struct {
	*decompress.Archive
	reader  *props.Reader
	entries []*gen.PccPackage_ExportEntry
}

// NewPackage takes the game that types the properties, which may be nil.
func NewPackage(a *decompress.Archive, g *game.Game) (*Package, error) {
	entries, err := a.Package.Tables.Exports()
	if err != nil {
		return nil, fault.InFile(err, a.Options().Name)
	}
	return &Package{a, props.NewReader(a, a.Options().Limits).UseGame(g), entries}, nil
}

// name is empty for an index that is out of range.
func (p *Package) name(index uint32, number int32) string {
	text, _ := p.Package.Name(index, number)
	return text
}

func (p *Package) path(ref int32) string {
	path, ok := p.Package.Path(ref)
	switch {
	case ref == 0:
		return "None"
	case !ok:
		return fmt.Sprintf("no such object (%d)", ref)
	}
	return path
}

// importFact takes the index of an import from 0.
func (p *Package) importFact(i int) fact {
	ref := int32(-i - 1)
	class, _ := p.Package.ClassName(ref)
	classPackage, _ := p.Package.ClassPackage(ref)
	return fact{"import " + p.path(ref), classPackage + "." + class}
}

// summary has what a package says of itself, but for its layout and compression.
func (p *Package) summary() []fact {
	const compressed = 0x2000000
	t := p.Package.Tables
	text := func(s *gen.PccPackage_UnrealString) string {
		text, _ := s.Text() // a choice between fields cannot fail
		return text
	}
	var additional []string
	for _, name := range t.AdditionalPackages {
		additional = append(additional, text(name))
	}
	return []fact{
		{"game", p.Game}, {"folder", text(t.Folder)}, {"package flags", hexOf(t.Flags.Bits &^ compressed)},
		{"package type", fmt.Sprint(t.PackageType)}, {"package guid", fmt.Sprintf("%x", t.Guid)},
		{"package source", hexOf(t.PackageSource)}, {"additional packages", strings.Join(additional, ", ")},
		{"build numbers", fmt.Sprint(t.Version, t.EngineVersion, t.CookerVersion, t.Bioware, t.Reserved)},
	}
}

func hexOf(bits any) string { return fmt.Sprintf("0x%X", bits) }

// The parts of an export's header that a writer can change.
const (
	Super       = "super"
	Archetype   = "archetype"
	ObjectFlags = "object flags"
	ExportFlags = "export flags"
)

// Headers compares what the export tables say of two exports, besides their paths and classes.
func (p *Pair) Headers(old, new *decompress.Member) (details []Detail) {
	a, b := p.Old.entries[old.Index-1], p.New.entries[new.Index-1]
	object := func(where string, a, b int32) {
		if !p.SameObject(a, b) {
			details = append(details, changed(Header, where, p.Old.path(a), p.New.path(b)))
		}
	}
	bits := func(where string, a, b uint64) {
		if a != b {
			details = append(details, changed(Header, where, hexOf(a), hexOf(b)))
		}
	}
	flags := func(e *gen.PccPackage_ExportEntry) uint64 {
		return uint64(e.ObjectFlags.High)<<32 | uint64(e.ObjectFlags.Low)
	}
	object("class", a.ClassRef, b.ClassRef)
	object("outer", a.Outer, b.Outer)
	object(Super, a.SuperRef, b.SuperRef)
	object(Archetype, a.Archetype, b.Archetype)
	bits(ObjectFlags, flags(a), flags(b))
	bits(ExportFlags, uint64(a.ExportFlags.Bits), uint64(b.ExportFlags.Bits))
	bits("package flags", uint64(a.PackageFlags.Bits), uint64(b.PackageFlags.Bits))
	if !slices.Equal(a.PackageGuid, b.PackageGuid) {
		details = append(details, changed(Header, "package guid", fmt.Sprintf("%x", a.PackageGuid), fmt.Sprintf("%x", b.PackageGuid)))
	}
	if !slices.Equal(a.NetObjectCounts, b.NetObjectCounts) {
		details = append(details, changed(Header, "net object counts", fmt.Sprint(a.NetObjectCounts), fmt.Sprint(b.NetObjectCounts)))
	}
	return append(details, compareFacts(Header, p.Old.components(a), p.New.components(b))...)
}

func (p *Package) components(e *gen.PccPackage_ExportEntry) (facts []fact) {
	for _, c := range e.Components {
		facts = append(facts, fact{"component " + p.name(c.Name.Index, c.Name.Number), p.path(c.ExportIndex + 1)})
	}
	return facts
}

// Summary compares what the two packages say of themselves.
func (p *Pair) Summary() []Detail { return compareFacts(Header, p.Old.summary(), p.New.summary()) }

// Imports returns those that were removed, added or given another class.
func (p *Pair) Imports() []Detail {
	var old, new []fact
	for i, j := range p.imports.OfA {
		if f := p.Old.importFact(i); j == pairing.None {
			old = append(old, f)
		} else if now := p.New.importFact(j); now != f {
			old, new = append(old, f), append(new, now)
		}
	}
	for _, ref := range p.AddedImports() {
		new = append(new, p.New.importFact(int(-ref-1)))
	}
	return compareFacts(Header, old, new)
}

// AddedImports returns the references of the imports that only the new package has.
func (p *Pair) AddedImports() (refs []int32) {
	for j, i := range p.imports.OfB {
		if i == pairing.None {
			refs = append(refs, int32(-j-1))
		}
	}
	return refs
}

// AddedNames returns the texts that only the new package's name table has.
func (p *Pair) AddedNames() (added []string) {
	inOld := p.Old.names()
	for i := range uint32(p.New.Package.NumNames()) {
		if name := p.New.name(i, 0); !inOld[name] {
			added = append(added, name)
		}
	}
	return added
}

func (p *Package) names() map[string]bool {
	set := make(map[string]bool, p.Package.NumNames())
	for i := range uint32(p.Package.NumNames()) {
		set[p.name(i, 0)] = true
	}
	return set
}

// Renamed returns the entries of the name table whose text was replaced by a new one.
// That changes all that holds their numbers, even where no byte of it does.
func (p *Pair) Renamed() (details []Detail) {
	if p.IsStable {
		return nil
	}
	inOld, inNew := p.Old.names(), p.New.names()
	for i := range uint32(min(p.Old.Package.NumNames(), p.New.Package.NumNames())) {
		if old, new := p.Old.name(i, 0), p.New.name(i, 0); !inNew[old] && !inOld[new] {
			details = append(details, changed(Header, fmt.Sprint("name ", i), old, new))
		}
	}
	return details
}

// Tail returns the bytes that follow the end of an archive, such as a tool's notes.
func Tail(a *decompress.Archive) Content {
	if !a.IsPackage() || a.Codec != "none" {
		tail := feed.TailOf(a, "file")
		return io.NewSectionReader(tail.From, tail.Offset, tail.Size)
	}
	t := a.Package.Tables
	end := int64(t.LenHeader)
	for _, m := range a.Members() {
		end = max(end, m.Offset()+m.Size)
	}
	file, err := a.Layer("file")
	if err != nil || end > file.Size || int64(max(t.OfsNames, t.OfsImports, t.OfsExports)) > end {
		return strings.NewReader("") // its tables come last, and nothing tells where they end
	}
	return io.NewSectionReader(file, end, file.Size-end)
}
