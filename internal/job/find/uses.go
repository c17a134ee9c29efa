package find

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/job/list"
)

// A target is the object, or if path is empty the string id, whose uses are wanted.
type target struct {
	path string // in lower case
	id   int32
}

// printedNumber is what tells objects of one path apart within a package: in a
// member's name, or after a value.
var printedNumber = regexp.MustCompile(`~\d+| \(-?\d+\)$`)

func newTarget(what string) (*target, error) {
	what = strings.TrimSpace(what)
	id, err := strconv.ParseInt(strings.TrimPrefix(what, "$"), 10, 32)
	switch {
	case err == nil && id > 0:
		return &target{id: int32(id)}, nil
	case err == nil || errors.Is(err, strconv.ErrRange):
		return nil, fmt.Errorf("%s is no string id; give an object by its path, since its number differs in each package", what)
	}
	path := strings.NewReplacer("/", ".", `\`, ".").Replace(printedNumber.ReplaceAllString(what, ""))
	if path == "" {
		return nil, errors.New("--uses needs an object's path or a string id")
	}
	return &target{path: strings.ToLower(path)}, nil
}

// refsIn returns the references to the target in the package at a path, in order.
// A name without dots that is no whole path there stands for all objects of that name.
func (t *target) refsIn(p *decompress.Package, file string) []int32 {
	inPath := make([]bool, p.NumNames())
	for i := range inPath {
		name, _ := p.Name(uint32(i), 0)
		inPath[i] = strings.Contains(t.path, strings.ToLower(name))
	}
	stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	var byPath, byName []int32
	for ref := int32(-p.NumImports()); int(ref) <= p.NumExports(); ref++ {
		entry, ok := p.Entry(ref)
		if !ok || int64(entry.NameIndex) >= int64(len(inPath)) || !inPath[entry.NameIndex] {
			continue
		}
		if slices.ContainsFunc(pathsOf(p, ref, stem), t.is) {
			byPath = append(byPath, ref)
		} else if name, _ := p.ObjectName(ref); t.is(name) {
			byName = append(byName, ref)
		}
	}
	if byPath == nil {
		return byName
	}
	return byPath
}

func (t *target) is(path string) bool { return strings.EqualFold(t.path, path) }

// pathsOf returns what an object goes by. The export Actor of Engine.pcc, the
// member Actor.Class, is the import Engine.Actor of all other packages.
func pathsOf(p *decompress.Package, ref int32, stem string) []string {
	path, _ := p.Path(ref)
	class, _ := p.ClassName(ref)
	other := stem + "." + path
	if ref < 0 {
		_, other, _ = strings.Cut(path, ".")
	}
	return []string{path, other, path + "." + class, other + "." + class}
}

// uses searches a package's imports, export headers and properties for the target.
func (f *fileSearch) uses() error {
	if f.target.path == "" {
		return f.usesInProps([]int32{f.target.id}, (*props.Leaf).StringID)
	}
	refs := f.target.refsIn(f.archive.Package, f.task.Path)
	if len(refs) == 0 {
		return nil
	}
	f.targetSeen.Store(true)
	if err := f.usesInTables(refs); err != nil {
		return err
	}
	return f.usesInProps(refs, func(leaf *props.Leaf) (int32, bool) { return int32(leaf.Object()), true })
}

func has(sorted []int32, n int32) bool {
	_, found := slices.BinarySearch(sorted, n)
	return found
}

func (f *fileSearch) usesInTables(refs []int32) (err error) {
	p := f.archive.Package
	check := func(ref int32, hit Hit) {
		if err == nil && has(refs, ref) {
			hit.Value, _ = p.Path(ref)
			hit.End = len(hit.Value)
			err = f.add(hit)
		}
	}
	for _, entry := range list.Imports(f.task.Context, p, f.Globs) {
		stored, _ := p.Entry(entry.Index)
		if has(refs, entry.Index) || has(refs, stored.Outer) {
			check(entry.Index, Hit{In: Imports, Where: importLabel(entry.Index)})
			check(stored.Outer, Hit{In: Imports, Where: importLabel(entry.Index) + " outer"})
		}
	}
	for _, m := range f.selectFrom(f.archive.Members()) {
		entry, _ := p.Entry(int32(m.Index))
		check(entry.Class, Hit{In: Header, Member: m.Name, Where: "class"})
		check(entry.Super, Hit{In: Header, Member: m.Name, Where: "super"})
		check(entry.Outer, Hit{In: Header, Member: m.Name, Where: "outer"})
		check(entry.Archetype, Hit{In: Header, Member: m.Name, Where: "archetype"})
	}
	return err
}

// usesInProps finds the values for which numberOf gives one of the numbers.
func (f *fileSearch) usesInProps(numbers []int32, numberOf func(*props.Leaf) (int32, bool)) error {
	// To sift the exports by many numbers would take longer than to decode them all.
	const mostToSiftBy = 32
	siftBy := numbers
	if len(numbers) > mostToSiftBy {
		siftBy = nil
	}
	return f.eachLeaf(siftBy, func(e *props.Export, leaf *props.Leaf, lines *text.Strings) error {
		if n, ok := numberOf(leaf); ok && has(numbers, n) {
			hit := leafHit(e, leaf, lines)
			hit.End = len(hit.Value)
			return f.add(hit)
		}
		if !leaf.IsRaw() {
			return nil
		}
		n, offset, ok := firstInRaw(leaf.Value, numbers)
		if !ok {
			return nil
		}
		f.rawArrays++
		if !f.ListRaw {
			return nil
		}
		return f.add(Hit{Member: e.Name, In: Raw, Where: leaf.Path(), Value: fmt.Sprintf("raw, with %d at byte %d", n, offset)})
	})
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
