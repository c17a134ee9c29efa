package find

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/exportdata"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/exports"
)

// uses searches a package's imports, export headers, properties and binary data for the target.
func (f *fileSearch) uses() error {
	if f.target.path == "" {
		if !f.mayHoldID() {
			return nil
		}
		return f.usesInValues([]int32{f.target.id}, f.target.isID)
	}
	refs := f.target.refsIn(f.archive.Package, f.task.Path)
	if len(refs) > 0 {
		f.targetSeen.Store(true)
	}
	if err := f.usesInImports(refs); err != nil || len(refs) == 0 {
		return err
	}
	if err := f.usesInHeaders(refs); err != nil {
		return err
	}
	paths := map[string]bool{}
	for _, ref := range refs {
		path, _ := f.archive.Package.Path(ref)
		paths[path] = true
	}
	return f.usesInValues(refs, func(c *doc.Cursor) bool {
		if node, ok := c.Node.(*props.Node); ok {
			return has(refs, int32(node.Object()))
		}
		return slices.ContainsFunc(doc.AboutOf(c.Node).Target, func(path string) bool { return paths[path] })
	})
}

// mayHoldID spares most packages the naming and loading of their exports, which
// takes twice as long as decompressing them. Damage is left for those to report.
func (f *fileSearch) mayHoldID() bool {
	plain := exports.Plain(f.archive)
	s := &scanner{ctx: f.task.Context, pattern: f.target.stored, size: plain.Size, found: func(Hit) error { return errEnough }}
	return plain.Copy(f.task.Context, s) != nil
}

// isID reports whether a value is the string id. It also knows the ids that the games
// store as plain integers, such as the m_nStrRefID of a spoken line or the title of a codex page.
func (t *target) isID(c *doc.Cursor) bool {
	node, isProperty := c.Node.(*props.Node)
	if !isProperty {
		text := strconv.Itoa(int(t.id))
		return c.Text() == text && namesText.Match(c.PathBytes()) || slices.Contains(doc.AboutOf(c.Node).Target, text)
	}
	if id, ok := node.StringID(); ok {
		return id == t.id
	}
	return node.Value == any(int64(t.id)) && namesStringID.Match(c.PathBytes())
}

var (
	namesStringID = regexp.MustCompile(`(?i)(strref|stringref|stringid)[^.]*$`)
	// In binary data, which has no type for them, a number under a name of text is one too.
	namesText = regexp.MustCompile(`(?i)(strref|string|title|desc|name|text)[^.]*$`)
)

func has(sorted []int32, n int32) bool {
	_, found := slices.BinarySearch(sorted, n)
	return found
}

// addUse adds a hit whose value is all the path of the target.
func (f *fileSearch) addUse(hit Hit, path string) error {
	hit.Value, hit.End = path, len(path)
	return f.add(hit)
}

func (f *fileSearch) usesInImports(refs []int32) error {
	p, selects := f.archive.Package, f.Globs.Matcher()
	for ref := int32(-1); int(-ref) <= p.NumImports(); ref-- {
		entry, _ := p.Entry(ref)
		isTarget, isWithin, isInstance := has(refs, ref), has(refs, entry.Outer), f.target.isClassOf(p, ref)
		if !isTarget && !isWithin && !isInstance {
			continue
		}
		f.targetSeen.Store(true)
		path, _ := p.Path(ref)
		class, _ := p.ClassName(ref)
		if len(f.Globs) > 0 && !selects(path) && !selects(strings.ReplaceAll(path, ".", "/")+"."+class) {
			continue
		}
		where, used := importLabel(ref), path
		switch {
		case isTarget:
		case isWithin:
			where += " (" + path + ") outer"
			used, _ = p.Path(entry.Outer)
		default:
			where += " (" + path + ") class"
			home, _ := p.ClassPackage(ref)
			used = home + "." + class
		}
		if err := f.addUse(Hit{In: Imports, Where: where, Table: "imports", Entry: int(-ref - 1)}, used); err != nil {
			return err
		}
	}
	return nil
}

func (f *fileSearch) usesInHeaders(refs []int32) error {
	p, fields := f.archive.Package, [...]string{"class", "super", "outer", "archetype"}
	for _, m := range f.selectMembers() {
		entry, _ := p.Entry(int32(m.Index))
		for i, ref := range [...]int32{entry.Class, entry.Super, entry.Outer, entry.Archetype} {
			if !has(refs, ref) {
				continue
			}
			path, _ := p.Path(ref)
			if err := f.addUse(Hit{In: Header, Member: m.Name, Where: "#header." + fields[i]}, path); err != nil {
				return err
			}
		}
	}
	return nil
}

// usesInValues finds the properties and the binary data for which isUse is true. Such a value is stored as one of the numbers.
func (f *fileSearch) usesInValues(numbers []int32, isUse func(*doc.Cursor) bool) error {
	// To sift the exports by many numbers would take longer than to decode them all.
	const mostToSiftBy = 32
	mayHold := func(p doc.Part, kind *doc.Kind, data []byte) bool {
		switch {
		case kind == nil:
			return len(numbers) > mostToSiftBy || slices.ContainsFunc(numbers, props.Raw(data).Holds)
		case kind == exportdata.Kind && f.target.path == "":
			return exportdata.MayHoldStringID(p)
		case kind == exportdata.Kind:
			return exportdata.MayReferTo(p, data, numbers)
		case strings.HasPrefix(p.Member.Class, "Bio2DA") || len(numbers) > mostToSiftBy: // a cell needs the label of its row
			props.ReaderOf(f.file).Sift(nil)
		default:
			props.ReaderOf(f.file).Sift(numbers)
		}
		return kind.Region != doc.Data // pixels refer to nothing
	}
	return f.eachValue(mayHold, func(p doc.Part, c *doc.Cursor) error {
		if isUse(c) {
			return f.addUse(hitOf(p, c), doc.Show(c.Node))
		}
		n, offset, ok := firstInRaw(untypedValue(c.Node), numbers)
		if !ok {
			return nil
		}
		f.untyped++
		if !f.ListRaw {
			return nil
		}
		return f.add(Hit{Member: p.Name(), In: Raw, Where: string(c.Path()), Value: fmt.Sprintf("raw, with %d at byte %d", n, offset)})
	})
}

// usesByName searches a file whose values name what they refer to, as a material does its textures.
func (f *fileSearch) usesByName() error {
	wanted := strings.TrimSpace(f.Pattern)
	f.targetSeen.Store(true)
	return f.eachValue(nil, func(p doc.Part, c *doc.Cursor) error {
		if slices.ContainsFunc(doc.AboutOf(c.Node).Target, func(name string) bool { return strings.EqualFold(name, wanted) }) {
			return f.addUse(hitOf(p, c), doc.Show(c.Node))
		}
		return nil
	})
}

// untypedValue returns nil unless a node is bytes of unknown type.
func untypedValue(n doc.Node) any {
	if node, ok := n.(*props.Node); ok && node.IsRaw() {
		return node.Value
	}
	if blob, ok := n.(doc.Blob); ok && doc.AboutOf(n).IsUntyped {
		data, _ := io.ReadAll(io.NewSectionReader(blob.Content(), 0, blob.Content().Size())) // it is in memory
		return props.Raw(data)
	}
	return nil
}

// firstInRaw finds any of the numbers in a value of unknown type.
func firstInRaw(value any, numbers []int32) (n int32, offset int, ok bool) {
	raw, _ := value.(props.Raw)
	step := 1
	if array, isArray := value.(*props.Array); isArray {
		raw = array.Raw
		if size := array.ElementSize(); size == props.WordSize {
			step = size
		} else if size > 0 && size < props.WordSize {
			return 0, 0, false
		}
	}
	for ; offset+props.WordSize <= len(raw); offset += step {
		if n := int32(raw[offset:].Word(0)); has(numbers, n) {
			return n, offset, true
		}
	}
	return 0, 0, false
}
