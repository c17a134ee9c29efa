package decompress

import (
	"fmt"
	"strconv"

	"example.com/kdump/gen"
	"example.com/kdump/internal/fault"
	"example.com/kdump/internal/membername"
)

// A Package resolves the names and object references of a Mass Effect package.
// A reference is 0 for nothing, n for the nth export and -n for the nth import.
// Its methods are safe for concurrent use.
type Package struct {
	// Tables is the parsed plain package, with its names, imports and exports
	// read. Its other instances are lazy, and so for one goroutine at a time.
	Tables *gen.PccPackage

	layer   *Layer
	names   []string
	imports []*gen.PccPackage_ImportEntry
	exports []*gen.PccPackage_ExportEntry
	objects []object // the imports backwards, nothing, then the exports
}

// object is what a path needs of an import or an export.
type object struct {
	name  *gen.PccPackage_NameRef
	outer int32
	depth int32 // 0 until it is resolved, -1 while it is being
	size  int64 // of its path, roughly
	err   error // why it has no path
}

func readPackage(layer *Layer) (*Package, error) {
	p := &Package{Tables: gen.NewPccPackage(), layer: layer}
	if err := p.Tables.Read(layer.stream(), nil, p.Tables); err != nil {
		return nil, err
	}
	if p.Tables.NumChunks != 0 {
		return nil, faultAt(layer.Name, "num_chunks", "found %d, expected none; the first chunk starts inside the summary", p.Tables.NumChunks)
	}
	names, err := p.Tables.Names()
	if err != nil {
		return nil, err
	}
	p.names = make([]string, len(names))
	for i, entry := range names {
		p.names[i], _ = entry.Name.Text() // a choice between fields cannot fail
	}
	if p.imports, err = p.Tables.Imports(); err != nil {
		return nil, err
	}
	if p.exports, err = p.Tables.Exports(); err != nil {
		return nil, err
	}
	p.objects = make([]object, len(p.imports)+1+len(p.exports))
	for i, entry := range p.imports {
		*p.object(int32(-i - 1)) = object{name: entry.ObjectName, outer: entry.Outer}
	}
	for i, entry := range p.exports {
		*p.object(int32(i + 1)) = object{name: entry.ObjectName, outer: entry.Outer}
	}
	return p, p.resolveObjects()
}

func (p *Package) object(ref int32) *object { return &p.objects[len(p.imports)+int(ref)] }

// inRange reports whether ref is 0 or one of the package's objects.
func (p *Package) inRange(ref int32) bool {
	return int(ref) >= -len(p.imports) && int(ref) <= len(p.exports)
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
	return faultAt(p.layer.Name, entryPath(owner)+"."+field, "found %d, but there are %d imports and %d exports", ref, len(p.imports), len(p.exports))
}

func (p *Package) checkName(owner int32, field string, name *gen.PccPackage_NameRef) error {
	if int64(name.Index) < int64(len(p.names)) {
		return nil
	}
	return faultAt(p.layer.Name, entryPath(owner)+"."+field+".index", "found %d, but there are %d names", name.Index, len(p.names))
}

// resolveObjects follows every chain of outers once, to find the broken ones and
// to learn, before any is built, how much room the paths would take.
func (p *Package) resolveObjects() error {
	limits := p.layer.file.options.Limits
	var chain []int32
	for ref := int32(-len(p.imports)); int(ref) <= len(p.exports); ref++ {
		at, err := ref, error(nil)
		for chain = chain[:0]; at != 0 && p.object(at).depth == 0; at = p.object(at).outer {
			p.object(at).depth, chain = -1, append(chain, at)
			if err = p.checkRef(at, "outer", p.object(at).outer); err != nil {
				break
			}
		}
		outer := *p.object(at)
		if err == nil && outer.depth < 0 {
			err = faultAt(p.layer.Name, entryPath(at)+".outer", "its outers form a loop")
		}
		if err != nil {
			outer = object{err: err}
		}
		for i := len(chain) - 1; i >= 0; i-- {
			o := p.object(chain[i])
			if o.depth, o.err = outer.depth+1, outer.err; o.err == nil {
				o.err = p.checkName(chain[i], "object_name", o.name)
			}
			if o.err == nil {
				if o.size = outer.size + int64(len(p.names[o.name.Index])) + 1; int64(o.depth) > limits.Depth {
					return fault.At(fault.OverLimit("depth", limits.Depth, "lies %d outers deep", o.depth), entryPath(chain[i]), -1)
				}
			}
			outer = *o
		}
	}
	return nil
}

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

// ObjectName returns the last part of an object's path. ok is false if ref is
// 0, out of range or damaged.
func (p *Package) ObjectName(ref int32) (name string, ok bool) {
	if ref == 0 || !p.inRange(ref) {
		return "", false
	}
	o := p.object(ref)
	return p.Name(o.name.Index, o.name.Number)
}

// Path returns an object's names from its outermost outer in, joined by dots.
// ok is as for ObjectName.
func (p *Package) Path(ref int32) (path string, ok bool) {
	if ref == 0 || !p.inRange(ref) || p.object(ref).err != nil {
		return "", false
	}
	return string(p.appendPath(make([]byte, 0, 128), ref)), true
}

func (p *Package) appendPath(path []byte, ref int32) []byte {
	if outer := p.object(ref).outer; outer != 0 {
		path = append(p.appendPath(path, outer), '.')
	}
	name, _ := p.ObjectName(ref)
	return append(path, name...)
}

func (p *Package) addMembers(a *Archive) error {
	members := make([]Member, len(p.exports))
	a.members = make([]*Member, len(members))
	var pathBytes int64
	for i, entry := range p.exports {
		m, ref := &members[i], int32(i+1)
		a.members[i], m.Class = m, "Class"
		if m.err = p.checkRef(ref, "class_ref", entry.ClassRef); m.err == nil && entry.ClassRef != 0 {
			m.err = p.checkName(entry.ClassRef, "object_name", p.object(entry.ClassRef).name)
		}
		if entry.ClassRef != 0 {
			m.Class, _ = p.ObjectName(entry.ClassRef)
		}
		if err := p.object(ref).err; err != nil {
			m.err = err
		}
		if !m.place(p.layer.source, uint64(entry.OfsData), entry.LenData) {
			m.err = p.pastTheEnd(ref)
		}
		pathBytes += p.object(ref).size + int64(len(m.Class))
		if limit := a.options.Limits.Tables; pathBytes > limit {
			return fault.OverLimit("tables", limit, "its exports' paths take at least %d bytes", pathBytes)
		}
	}
	a.storedNames = func() []membername.Stored { return p.storedNames(a.members) }
	return nil
}

// pastTheEnd gives all the exports that a cut has lost the same error.
func (p *Package) pastTheEnd(ref int32) error {
	last, entry := p.exports[len(p.exports)-1], p.exports[ref-1]
	if end := int64(last.OfsData) + int64(last.LenData); end > p.layer.Size && p.layer == p.layer.file.first {
		return p.layer.file.cutShort(end)
	}
	return faultAt(p.layer.Name, entryPath(ref), "%d bytes at 0x%X run past the package, which has %d", entry.LenData, entry.OfsData, p.layer.Size)
}

// storedNames also gives the members their object paths.
func (p *Package) storedNames(members []*Member) []membername.Stored {
	folders := map[int32]membername.Folder{0: {}}
	var folderOf func(ref int32) membername.Folder
	folderOf = func(ref int32) membername.Folder {
		folder, ok := folders[ref]
		if !ok {
			name, _ := p.ObjectName(ref)
			folder = folderOf(p.object(ref).outer).Sub(name)
			folders[ref] = folder
		}
		return folder
	}
	stored := make([]membername.Stored, len(members))
	for i, m := range members {
		ref := int32(i + 1)
		stored[i].Stem, _ = p.ObjectName(ref)
		if m.Class != "" {
			stored[i].Extension = "." + m.Class
		}
		var ok bool
		if m.Object, ok = p.Path(ref); ok {
			stored[i].Folder = folderOf(p.object(ref).outer)
		}
	}
	return stored
}

// checkReferences checks those that the members' names do not depend on.
func (p *Package) checkReferences(members []*Member, found *findings) {
	for i, entry := range p.imports {
		ref := int32(-i - 1)
		found.fail(p.object(ref).err)
		found.fail(p.checkName(ref, "class_package", entry.ClassPackage))
		found.fail(p.checkName(ref, "class_name", entry.ClassName))
	}
	for i, entry := range p.exports {
		ref, m := int32(i+1), members[i:i+1]
		found.fail(p.checkRef(ref, "super_ref", entry.SuperRef), m...)
		found.fail(p.checkRef(ref, "archetype", entry.Archetype), m...)
		for _, component := range entry.Components {
			found.fail(p.checkName(ref, "components.name", component.Name), m...)
		}
	}
}
