package toc

import (
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/schema"
)

// A Change is what has become of a file.
type Change struct {
	// Name is the slash-separated path from the table's folder.
	Name string
	// Size is Gone if there is no such file any more.
	Size int64
	// IsWritten tells new content from a file that was only looked at.
	IsWritten bool
	// MayAdd asks for an entry if the table has none.
	MayAdd bool
}

// Gone is the size of a file that has been removed.
const Gone = -1

// Update returns a table that agrees with the changes. Unless an entry comes or
// goes, nothing moves. unlisted has the files that asked for an entry in vain.
func Update(table []byte, changes []Change) (updated []byte, unlisted []string, _ error) {
	parsed, err := parse(table, true)
	if err != nil {
		return nil, nil, err
	}
	updated = slices.Clone(table)
	var moving []Change
	for _, c := range changes {
		stored, err := parsed.Buckets[bucketOf(c.Name, len(parsed.Buckets))].Entries()
		if err != nil {
			return nil, nil, err
		}
		i := slices.IndexFunc(stored, func(e *fragment.TocFile_Entry) bool { return entryOf(e).IsFor(c.Name) })
		switch {
		case i < 0 && c.MayAdd && c.Size != Gone, i >= 0 && c.Size == Gone:
			moving = append(moving, c)
		case i >= 0 && (c.IsWritten || c.Size != int64(stored[i].LenFile)):
			if err := checkSize(c.Name, c.Size); err != nil {
				return nil, nil, err
			}
			resize(updated, stored[i], c.Size)
		}
	}
	if moving == nil {
		return updated, nil, nil
	}
	return rebuild(updated, moving)
}

// resize also drops the SHA-1 of the old content.
func resize(table []byte, e *fragment.TocFile_Entry, size int64) {
	field := func(id string) []byte {
		at := schema.RangeOf(e, id)
		return table[at.Start:at.End]
	}
	binary.LittleEndian.PutUint16(field("flags"), e.Flags&^hasSHA1)
	binary.LittleEndian.PutUint32(field("len_file"), uint32(size))
	clear(field("sha1"))
}

func rebuild(table []byte, changes []Change) (rebuilt []byte, unlisted []string, _ error) {
	entries, err := Read(table)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range changes {
		if c.Size == Gone {
			entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.IsFor(c.Name) })
		} else if stored, ok := pathOfNew(entries, c.Name); ok {
			entries = append(entries, Entry{Path: stored, Size: c.Size})
		} else {
			unlisted = append(unlisted, c.Name)
		}
	}
	if len(unlisted) == len(changes) {
		return table, unlisted, nil
	}
	rebuilt, err = Build(entries)
	return rebuilt, unlisted, err
}

// pathOfNew returns the path under which to list a new file. It must lie among
// listed files, and have a name of its own: the games go by the name alone, so a
// copy that is kept as a backup would be loaded in place of the real one.
func pathOfNew(entries []Entry, name string) (stored string, ok bool) {
	for _, e := range entries {
		if strings.EqualFold(path.Base(e.Path), path.Base(name)) {
			return "", false
		}
		folder, _ := path.Split(e.Name())
		if folder != "" && len(folder) < len(name) && strings.EqualFold(folder, name[:len(folder)]) {
			stored = strings.TrimSuffix(e.Path, path.Base(e.Path)) + name[len(folder):]
		}
	}
	return stored, stored != ""
}
