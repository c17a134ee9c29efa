package decompress

import (
	"cmp"

	"example.com/kdump/internal/base/membername"
)

// prepareMembers checks the exports, and makes them members at once only if one is damaged.
func (p *Package) prepareMembers(a *Archive) error {
	sound := len(p.layer.source.Unreadable()) == 0
	for i := range p.exports {
		e := &p.exports[i]
		a.MemberSize += int64(e.size)
		sound = sound && p.exportFault(int32(i+1)) == nil
	}
	a.NumMembers = len(p.exports)
	a.storedNames = func() []membername.Stored { return p.storedNames(a.members) }
	if sound {
		a.makeMembers = p.makeMembers
	} else {
		a.members = p.makeMembers()
	}
	return nil
}

func (p *Package) makeMembers() []*Member {
	members, list := make([]Member, len(p.exports)), make([]*Member, len(p.exports))
	for i, e := range p.exports {
		m := &members[i]
		m.place(p.layer, uint64(e.offset), e.size)
		list[i], m.err = m, p.exportFault(int32(i+1))
		m.Class, _ = p.ClassName(int32(i + 1))
	}
	return list
}

// exportFault says why an export cannot be a member, if it cannot.
func (p *Package) exportFault(ref int32) error {
	e := &p.exports[ref-1]
	if e.size > 0 && e.end() > p.layer.Size {
		// All the exports that a cut has lost get the same error.
		if last := &p.exports[len(p.exports)-1]; last.end() > p.layer.Size && p.layer == p.layer.file.first {
			return p.layer.file.cutShort(last.end())
		}
		return faultAt(p.layer.Name, entryPath(ref), "%d bytes at 0x%X run past the package, which has %d", e.size, e.offset, p.layer.Size)
	}
	if err := cmp.Or(p.broken[ref], p.checkRef(ref, "class_ref", e.class)); err != nil || e.class == 0 {
		return err
	}
	return p.checkName(e.class, "object_name", p.object(e.class).name)
}

func (e *export) end() int64 { return int64(e.offset) + int64(e.size) }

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
		if path, ok := p.Path(ref); ok {
			m.Object = path
			stored[i].Folder = folderOf(p.object(ref).outer)
		}
	}
	return stored
}
