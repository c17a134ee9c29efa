package find

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/job/list"
)

// names searches the members' names and, in a package, the paths of its objects and its name table.
func (f *fileSearch) names() error {
	p := f.archive.Package
	if p != nil && len(f.Globs) == 0 && !f.pattern.mayMatchPaths(p) {
		return f.nameTable(p)
	}
	for _, m := range f.selectMembers() {
		other := m.Object + m.StoredName // it has one of the two
		if err := f.addName(Hit{Member: m.Name}, m.Name, other); err != nil {
			return err
		}
	}
	if p == nil {
		return nil
	}
	for _, entry := range list.Imports(f.task.Context, p, f.Globs) {
		f.selected.Store(true)
		if _, ok := f.pattern.match(entry.Object); ok {
			if err := f.addName(Hit{Where: importLabel(entry.Index), Table: "imports", Entry: int(-entry.Index - 1)}, entry.Object); err != nil {
				return err
			}
		}
	}
	if len(f.Globs) > 0 {
		return nil
	}
	return f.nameTable(p)
}

func importLabel(ref int32) string { return fmt.Sprint("import ", ref) }

func (f *fileSearch) nameTable(p *decompress.Package) error {
	for i := range uint32(p.NumNames()) {
		name, _ := p.Name(i, 0)
		if _, ok := f.pattern.match(name); ok {
			if err := f.addName(Hit{Where: fmt.Sprint("name ", i), Table: "names", Entry: int(i)}, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// addName adds a hit for the first of a thing's names that matches, if one does.
func (f *fileSearch) addName(hit Hit, names ...string) error {
	hit.In = Names
	for i, name := range names {
		hit.Value = name
		if name != "" && (i == 0 || name != names[0]) && f.pattern.mark(&hit) {
			return f.add(hit)
		}
	}
	return f.task.Context.Err()
}

// nameParts returns the parts of a literal pattern that can only come from a name
// table. All else in a path is a separator, a number, an escape such as %3A, or the
// class "Class", which needs no name.
func nameParts(pattern string) (parts []*literal) {
	const mostParts = 4
	for part := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return !unicode.IsLetter(r) }) {
		part = strings.TrimLeft(part, "ABCDEFabcdef")
		if !strings.Contains("class", strings.ToLower(strings.ToUpper(part))) && len(parts) < mostParts {
			parts = append(parts, newLiteral(spell(part, true, false)))
		}
	}
	return parts
}

// mayMatchPaths spares most packages the making of their paths, which takes as long as opening them.
func (p *pattern) mayMatchPaths(pkg *decompress.Package) bool {
	return !slices.ContainsFunc(p.nameParts, func(part *literal) bool {
		for i := range uint32(pkg.NumNames()) {
			name, _ := pkg.Name(i, 0)
			if _, ok := index(part, name, 0); ok {
				return false
			}
		}
		return true
	})
}
