package decompress

import (
	"strconv"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
)

// resolvePaths follows every chain of outers once, to find the broken ones and
// to learn, before any is built, how much room the paths would take.
func (p *Package) resolvePaths() error {
	maxDepth := p.layer.file.options.Limits.Depth
	p.nameSizes = make([]int64, len(p.names))
	for i, name := range p.names {
		p.nameSizes[i] = membername.Size(name)
	}
	var chain []int32
	for ref := int32(-len(p.imports)); int(ref) <= len(p.exports); ref++ {
		var err error
		var outer object
		chain = chain[:0]
		for at := ref; at != 0 && err == nil; {
			o := p.object(at)
			if o.depth < 0 {
				err = faultAt(p.layer.Name, entryPath(at)+".outer", "its outers form a loop")
			} else if o.depth > 0 {
				outer, err = *o, p.broken[at]
				break
			} else {
				o.depth, chain = -1, append(chain, at)
				err, at = p.checkRef(at, "outer", o.outer), o.outer
			}
		}
		for i := len(chain) - 1; i >= 0; i-- {
			o := p.object(chain[i])
			o.depth = outer.depth + 1
			if err == nil {
				err = p.checkName(chain[i], "object_name", o.name)
			}
			switch {
			case err != nil:
				p.broken[chain[i]] = err
				o.pathSize = p.nameSize(o.name, o.number) // its member is named without outers
			case int64(o.depth) > maxDepth:
				return fault.At(fault.OverLimit("depth", maxDepth, "lies %d outers deep", o.depth), entryPath(chain[i]), -1)
			default:
				o.pathSize = outer.pathSize + p.nameSize(o.name, o.number) + 1
			}
			outer = *o
		}
	}
	return p.checkPathSizes()
}

// nameSize returns the bytes that a name takes in a member's, or 0 if it is out of range.
func (p *Package) nameSize(index uint32, number int32) int64 {
	if int64(index) >= int64(len(p.names)) {
		return 0
	}
	size := p.nameSizes[index]
	if number != 0 {
		var digits [len("-2147483649")]byte
		size += int64(len("_") + len(strconv.AppendInt(digits[:0], int64(number)-1, 10)))
	}
	return size
}

// checkPathSizes holds all the objects' paths and class names to the tables limit.
func (p *Package) checkPathSizes() error {
	var total int64
	for _, e := range p.imports {
		total += e.pathSize + p.nameSize(e.class.index, e.class.number) + p.nameSize(e.classPackage.index, e.classPackage.number)
	}
	for i := range p.exports {
		e := &p.exports[i]
		total += e.pathSize
		if e.class != 0 && p.inRange(e.class) {
			total += p.nameSize(p.object(e.class).name, p.object(e.class).number)
		}
	}
	if limit := p.layer.file.options.Limits.Tables; total > limit {
		return fault.OverLimit("tables", limit, "its objects' paths take %d bytes", total)
	}
	return nil
}

// ObjectName returns the last part of an object's path. ok is false if ref is
// 0, out of range or damaged.
func (p *Package) ObjectName(ref int32) (name string, ok bool) {
	if ref == 0 || !p.inRange(ref) {
		return "", false
	}
	o := p.object(ref)
	return p.Name(o.name, o.number)
}

// Path returns an object's names from its outermost outer in, joined by dots.
// ok is as for ObjectName.
func (p *Package) Path(ref int32) (path string, ok bool) {
	if ref == 0 || !p.inRange(ref) || p.broken[ref] != nil {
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

// ClassName returns the name of an import's or an export's class, which is
// "Class" for an object that is itself one. ok is as for ObjectName.
func (p *Package) ClassName(ref int32) (name string, ok bool) {
	switch {
	case ref == 0 || !p.inRange(ref):
		return "", false
	case ref < 0:
		class := p.imports[-ref-1].class
		return p.Name(class.index, class.number)
	case p.exports[ref-1].class == 0:
		return "Class", true
	}
	return p.ObjectName(p.exports[ref-1].class)
}

// ClassPackage returns the name of the package that defines an import's class.
// ok is false if ref is no import, or is damaged.
func (p *Package) ClassPackage(ref int32) (name string, ok bool) {
	if ref >= 0 || !p.inRange(ref) {
		return "", false
	}
	classPackage := p.imports[-ref-1].classPackage
	return p.Name(classPackage.index, classPackage.number)
}
