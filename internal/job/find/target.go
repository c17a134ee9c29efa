package find

import (
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
)

// A target is the object, or if path is empty the string id, whose uses are wanted.
type target struct {
	path string // in lower case
	id   int32
	// stored finds the four bytes of the id.
	stored *pattern
}

// printedNumber is what tells objects of one path apart within a package: in a
// member's name, or after a value.
var printedNumber = regexp.MustCompile(`~\d+| \(-?\d+\)$`)

func newTarget(what string) (*target, error) {
	what = strings.TrimSpace(what)
	id, err := strconv.ParseInt(strings.TrimPrefix(what, "$"), 10, 32)
	switch {
	case err == nil && id > 0:
		return &target{id: int32(id), stored: bytesPattern(binary.LittleEndian.AppendUint32(nil, uint32(id)))}, nil
	case err == nil || errors.Is(err, strconv.ErrRange):
		return nil, fmt.Errorf("%s is no string id; give an object by its path, since its number differs in each package", what)
	}
	path := strings.NewReplacer("/", ".", `\`, ".").Replace(printedNumber.ReplaceAllString(what, ""))
	if path == "" {
		return nil, errors.New("a search for uses needs an object's path or a string id")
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

// isClassOf reports whether the target is the class of an import, which names it
// and holds no reference to it.
func (t *target) isClassOf(p *decompress.Package, ref int32) bool {
	class, _ := p.ClassName(ref)
	path := strings.TrimSuffix(t.path, ".class")
	home, name, hasHome := strings.Cut(path, ".")
	if !hasHome {
		return strings.EqualFold(path, class)
	}
	classHome, _ := p.ClassPackage(ref)
	return strings.EqualFold(name, class) && strings.EqualFold(home, classHome)
}
