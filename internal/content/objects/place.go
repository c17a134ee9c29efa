package objects

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/write/draft"
)

// place returns what stands for an object in the other package: one that is there
// already, an import, or a copy. Within one package, what was not copied stands for itself.
func (c *carrier) place(ref int32) (target int32, err error) {
	if target, isSettled := c.places[ref]; isSettled || ref == 0 {
		return target, nil
	}
	if c.from == c.to {
		return ref, nil
	}
	c.depth++
	defer func() { c.depth-- }()
	switch limit := c.to.Limits().Depth; {
	case c.depth > limit:
		return 0, fault.OverLimit("depth", limit, "its outers and their classes go on for longer, or form a loop")
	case c.from.path(ref) == "":
		return 0, fmt.Errorf("object %d of %s is damaged or does not exist", ref, c.from.fileName())
	case ref < 0:
		target, err = c.placeImport(ref)
	case c.isExact:
		target, err = c.placeExactly(ref)
	default:
		target, err = c.placeExport(ref)
	}
	if err == nil {
		c.places[ref] = target
	}
	return target, err
}

func (c *carrier) placeImport(ref int32) (int32, error) {
	if own := c.ownExport(ref); own != 0 && !c.isExact {
		return own, nil
	}
	outer, err := c.place(c.from.outer(ref))
	if err != nil {
		return 0, err
	}
	if found, err := c.match(ref, c.to.pathIn(outer, c.from.name(ref))); found != 0 || err != nil {
		return found, err
	}
	classPackage, hasPackage := c.from.table.ClassPackage(ref)
	if !hasPackage || c.from.class(ref) == "" {
		return 0, errors.New("its entry is damaged")
	}
	return c.to.ImportNamed(outer, c.from.name(ref), classPackage, c.from.class(ref)), nil
}

// ownExport returns the export of to that an import stands for by the name of the file, or 0.
func (c *carrier) ownExport(ref int32) int32 {
	file, rest, _ := strings.Cut(c.from.path(ref), ".")
	if !strings.EqualFold(file, c.to.table.FileName()) {
		return 0
	}
	own := c.to.table.FindOfClass(rest, c.from.class(ref))
	if path, _ := c.to.table.GamePath(own); !strings.EqualFold(path, c.from.path(ref)) {
		return 0
	}
	return own
}

var materialClasses = []string{"Material", "DecalMaterial", "MaterialInstanceConstant", "MaterialInstanceTimeVarying", "BioMaterialInstanceConstant"}

// match returns the object at a path that is of the class of ref, or 0. It refuses one of another class.
func (c *carrier) match(ref int32, path string) (int32, error) {
	if found := c.to.table.FindOfClass(path, c.from.class(ref)); found != 0 {
		return found, nil
	}
	for _, other := range c.to.table.Find(path) {
		if c.from.is(ref, materialClasses...) && c.to.is(other, materialClasses...) {
			return other, nil
		}
		// Some files have two objects of one path, and then so may this one.
		if c.from.table.FindOfClass(c.from.path(ref), c.to.class(other)) == 0 {
			return 0, fmt.Errorf("this package has %s in its place, which is of another class", c.to.describe(other))
		}
	}
	return 0, nil
}

// placeExactly copies an export that is wanted, alone and under its own name, and finds any other.
func (c *carrier) placeExactly(ref int32) (int32, error) {
	if _, isWanted := c.wanted[ref]; isWanted {
		outer, err := c.place(c.from.outer(ref))
		if err != nil {
			return 0, err
		}
		return c.copyOne(ref, outer, c.nameOf(ref), false)
	}
	if found := cmp.Or(c.known[ref], c.to.table.FindOfClass(c.from.path(ref), c.from.class(ref))); found != 0 {
		return found, nil
	}
	return 0, errors.New("another mod removes it")
}

func (c *carrier) placeExport(ref int32) (int32, error) {
	from, to := c.from, c.to
	newName, isWanted := c.wanted[ref]
	if earlier := to.ported[from.Original][ref]; earlier != nil && !to.table.IsTrash(earlier.target) && newName == "" && !(isWanted && earlier.isWanted) {
		return earlier.target, nil
	}
	if from.is(ref, "World", "Level") {
		if own := to.first(from.class(ref)); own != 0 {
			return own, nil
		}
		return 0, errors.New("this package has no level")
	}
	if classes.IsLoadedBefore(to.Original.Game, to.table.FileName(), from.table.FileName()) && !c.leadsToWanted(ref) {
		return to.Import(from.table, ref)
	}
	if class := from.entry(ref).Class; from.defaultObject(class) == ref && class > 0 {
		if _, err := c.place(class); err != nil { // which brings its default object, if it is copied
			return 0, err
		}
	}
	outer, name, err := c.destination(ref, newName)
	if target, isSettled := c.places[ref]; isSettled || err != nil { // it came with its owner
		return target, err
	}
	switch {
	case newName != "":
		return c.copyAs(ref, outer, name)
	case from.isLocal(ref) || isWanted && from.isPlaced(ref):
		return c.placeLocal(ref, outer)
	}
	found, err := c.match(ref, to.pathIn(outer, name))
	if inGame, _ := from.table.GamePath(ref); found == 0 && err == nil && !isWanted {
		found = to.table.FindOfClass(inGame, from.class(ref))
	}
	if found != 0 || err != nil {
		return c.use(ref, found), err
	}
	return c.placeNew(ref, outer, c.nameOf(ref))
}

// leadsToWanted reports whether an export was asked for, or has one below it that was.
func (c *carrier) leadsToWanted(ref int32) bool {
	for wanted := range c.wanted {
		if c.from.isWithin(wanted, ref) {
			return true
		}
	}
	return false
}

// destination returns the outer and the name of an export's copy. newName may be empty, a name or a path.
func (c *carrier) destination(ref int32, newName string) (outer int32, name string, err error) {
	if strings.Contains(newName, ".") {
		return c.to.outerAndName(newName)
	}
	if name = newName; name == "" {
		name = c.from.name(ref)
	}
	outer, err = c.place(c.from.outer(ref))
	return outer, name, err
}

func (c *carrier) copyAs(ref, outer int32, name string) (int32, error) {
	if err := c.to.checkFree(outer, name); err != nil {
		return 0, err
	}
	return c.placeNew(ref, outer, c.to.Name(name))
}

// use settles on an object that the package has already.
func (c *carrier) use(ref, found int32) int32 {
	if found != 0 {
		c.matched = append(c.matched, ref)
	}
	return found
}

// placeLocal matches by path only between two versions of one level. A copy gets a free number.
func (c *carrier) placeLocal(ref, outer int32) (int32, error) {
	from, to := c.from, c.to
	_, isWanted := c.wanted[ref]
	found := to.table.FindOfClass(to.pathIn(outer, from.name(ref)), from.class(ref))
	// Editors leave the guid of a new level at zero.
	guid := [16]byte(from.Original.Package.Tables.Guid)
	isSameLevel := strings.EqualFold(from.table.FileName(), to.table.FileName()) ||
		found == ref && guid != [16]byte{} && guid == [16]byte(to.Original.Package.Tables.Guid)
	if found != 0 && !isWanted && (isSameLevel || from.isSequence(ref) && c.leadsToWanted(ref)) {
		return c.use(ref, found), nil
	}
	name := c.nameOf(ref)
	if free := to.freeNameIn(outer, from.name(ref)); free != from.name(ref) {
		name = to.Name(free)
	}
	return c.placeNew(ref, outer, name)
}

func (p *Package) freeNameIn(outer int32, name string) string {
	return freeName(name, func(name string) bool { return len(p.table.Find(p.pathIn(outer, name))) > 0 })
}

// placeNew copies an export that the package lacks, unless that would take along much of a level unasked.
func (c *carrier) placeNew(ref, outer int32, name draft.Name) (int32, error) {
	_, isWanted := c.wanted[ref]
	switch {
	case outer < 0 && !c.to.isGroup(outer):
		return 0, fmt.Errorf("it would lie within %s, which this package only imports", c.to.describe(outer))
	case isWanted || !c.from.isPlaced(ref):
	case c.from.isSequence(ref) && c.leadsToWanted(ref):
		return c.mainSequence(ref)
	default:
		if err := c.to.Risk("it is a part of the other level, and was not asked for; copy it along with the rest"); err != nil {
			return 0, err
		}
	}
	return c.copyWhole(ref, outer, name)
}

// mainSequence stands in for the sequence of what was asked for.
func (c *carrier) mainSequence(ref int32) (int32, error) {
	level := c.to.first("Level")
	for other := int32(1); level != 0 && c.to.table.Has(other); other++ {
		if c.to.outer(other) == level && c.to.isSequence(other) && !slices.ContainsFunc(c.copies, func(each *copied) bool { return each.target == other }) {
			return c.use(ref, other), nil
		}
	}
	return 0, fmt.Errorf("this package has no sequence to take it; copy all of %s", c.from.describe(ref))
}
