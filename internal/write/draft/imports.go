package draft

import (
	"fmt"
	"path/filepath"
	"strings"
)

// FileName is the name by which other packages know this one, such as "Engine".
func (o *Objects) FileName() string {
	name, _, _ := strings.Cut(filepath.Base(o.draft.Original.Options().Name), ".")
	return name
}

// GamePath returns an object's whole name in the game, by which other packages import
// it. That of an export starts with the file's name, unless the export is forced:
// cooked in from another package, whose name its path starts with.
func (o *Objects) GamePath(ref int32) (path string, ok bool) {
	if path, ok = o.Path(ref); !ok {
		return "", false
	}
	entry, _ := o.Entry(ref)
	for entry.Outer != 0 {
		ref = entry.Outer
		entry, _ = o.Entry(ref)
	}
	if ref > 0 && entry.ExportFlags&IsForced == 0 {
		return o.FileName() + "." + path, true
	}
	return path, true
}

// Import returns the reference to an object of another package, which is an import
// or an export there. Unless the draft has an object with its GamePath and class, it
// appends an import, and likewise for each outer.
func (d *Draft) Import(from *Objects, ref int32) (int32, error) {
	path, hasPath := from.GamePath(ref)
	class, hasClass := from.ClassName(ref)
	if !hasPath || !hasClass {
		return 0, fmt.Errorf("object %d of %s is damaged or does not exist", ref, from.FileName())
	}
	if own := d.Objects().FindOfClass(path, class); own != 0 {
		return own, nil
	}
	entry, _ := from.Entry(ref)
	name, _ := from.ObjectName(ref)
	var outer int32
	if entry.Outer != 0 {
		var err error
		if outer, err = d.Import(from, entry.Outer); err != nil {
			return 0, err
		}
	} else if path != name {
		outer = d.ImportNamed(0, from.FileName(), "Core", "Package")
	}
	return d.ImportNamed(outer, name, from.packageOfClass(ref), class), nil
}

// ImportNamed returns the object of a class that has a name within an outer, and appends an import if there is none.
func (d *Draft) ImportNamed(outer int32, name, classPackage, class string) int32 {
	path := name
	if above, ok := d.Objects().Path(outer); ok {
		path = above + "." + name
	}
	if own := d.Objects().FindOfClass(path, class); own != 0 {
		return own
	}
	return d.AddImport(Import{ClassPackage: d.Name(classPackage), Class: d.Name(class), Outer: outer, Object: d.Name(name)})
}

// FindOfClass returns the first object with a path and a class, or 0.
func (o *Objects) FindOfClass(path, class string) int32 {
	for _, ref := range o.Find(path) {
		if own, _ := o.ClassName(ref); strings.EqualFold(own, class) {
			return ref
		}
	}
	return 0
}

// packageOfClass is ClassPackage for an export too.
func (o *Objects) packageOfClass(ref int32) string {
	if name, ok := o.ClassPackage(ref); ok {
		return name
	}
	entry, _ := o.Entry(ref)
	class, ok := o.GamePath(entry.Class)
	if !ok {
		return "Core" // where Class itself is
	}
	name, _, _ := strings.Cut(class, ".")
	return name
}
