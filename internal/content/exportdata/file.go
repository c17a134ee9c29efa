package exportdata

import (
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/layout"
)

// A file is what the documents of one package share.
type file struct {
	*doc.File
	layouts *layout.Reader
	objects *props.Objects
	shared  sharedLeaves

	// hasLongText says that a name or a path is longer than any real one.
	hasLongText func() bool
	textCounted map[int32]bool // by export
	textSpent   int64
}

func fileOf(f *doc.File) *file {
	type key struct{}
	return doc.Shared(f, key{}, func() *file {
		made := &file{File: f, layouts: layout.NewReader(f.Objects(), f.Limits()), objects: &props.Objects{Objects: f.Objects()}, textCounted: map[int32]bool{}}
		made.hasLongText = sync.OnceValue(made.findLongText)
		return made
	})
}

// longText is the most that four bytes may stand for without being counted.
const longText = 1024

func (f *file) findLongText() bool {
	for i := range f.objects.NumNames() {
		if name, _ := f.objects.Name(uint32(i), 0); len(name) > longText {
			return true
		}
	}
	for ref := int32(-f.objects.NumImports()); int(ref) <= f.objects.NumExports(); ref++ {
		if f.pathSize(ref) > longText {
			return true
		}
	}
	return false
}

// pathSize measures an object's path without building it.
func (f *file) pathSize(ref int32) (size int64) {
	for depth := f.Limits().Depth; ref != 0 && depth > 0; depth-- {
		entry, _ := f.objects.Entry(ref)
		name, _ := f.objects.Name(entry.NameIndex, 0)
		size, ref = size+int64(len(name))+1, entry.Outer
	}
	return size
}

// checkText keeps a few bytes that name a long text from being repeated into any amount of output.
func (d *document) checkText() error {
	if !d.hasLongText() {
		return nil
	}
	if !d.textCounted[d.Ref] {
		d.textCounted[d.Ref] = true
		contents, _ := d.layouts.Links(d.Export) // it has just been read
		for _, link := range contents.Links {
			if link.Kind == layout.Object {
				d.textSpent += d.pathSize(int32(link.Value))
			} else if link.Kind == layout.Name {
				name, _ := d.objects.Name(uint32(link.Value), 0)
				d.textSpent += int64(len(name))
			}
		}
	}
	if limit := d.Limits().Shared; d.textSpent > limit {
		return fault.OverLimit("shared", limit, "the package's binary data repeats its names and paths into too much text")
	}
	return nil
}
