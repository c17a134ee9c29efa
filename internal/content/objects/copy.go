package objects

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
)

// clone copies an export and all below it within its package. References among
// those go to the copies, and all others stay.
func (p *Package) clone(ctx context.Context, source int32, newName string, seed uint64) error {
	if err := p.checkCopy(source); err != nil {
		return err
	}
	if p.is(source, shaderCache) {
		return errors.New("a package has only one shader cache")
	}
	if entry := p.entry(source); entry.IsClassDefault {
		if err := p.Risk("a class has only one default object; copy the class %.200s, which brings its own", p.path(entry.Class)); err != nil {
			return err
		}
	}
	c, _ := newCarrier(p, p) // it is of its own game
	c.wanted[source] = newName
	outer, name, err := c.destination(source, newName)
	if err != nil {
		return err
	}
	if newName == "" {
		_, err = c.placeNew(source, outer, p.Name(p.freeNameIn(outer, name)))
	} else {
		_, err = c.copyAs(source, outer, name)
	}
	if err == nil {
		err = c.follow(ctx)
	}
	if err != nil {
		return err
	}
	for _, each := range c.copies {
		each.renewGUIDs(seed, p.path(each.target))
	}
	return c.finish(ctx)
}

func (p *Package) checkCopy(source int32) error {
	switch {
	case p.path(source) == "":
		return errors.New("its entry in the table is damaged")
	case p.table.IsTrash(source):
		return errors.New("it is only the trash that a removed export has left")
	case p.is(source, "World", "Level"):
		return errors.New("a package has only one level; copy its actors and sequences")
	}
	return nil
}

// renewGUIDs gives a clone its own ids where they tell one actor or light from another.
func (e *export) renewGUIDs(seed uint64, path string) {
	for _, p := range e.properties {
		parts, _ := p.Value.(props.Struct)
		isOwn := e.in.isActor(e.Ref) || p.Name.Text == "LightGuid" || p.Name.Text == "LightmapGuid"
		if !isOwn || p.Of.Text != "Guid" || !slices.ContainsFunc(parts, func(part props.Property) bool { return part.Value != int64(0) }) {
			continue
		}
		id := sha256.Sum256(fmt.Append(nil, seed, path, p.Label()))
		for i := range min(len(parts), 4) {
			parts[i].Value = int64(le.Uint32(id[4*i:]))
		}
	}
}

// port copies exports of another package, with all that they need. They may refer to each other.
func (p *Package) port(ctx context.Context, edits []doc.Edit) error {
	from, err := packageOf(edits[0].From.File)
	if err != nil {
		return edits[0].Refuse(err)
	}
	c, err := newCarrier(from, p)
	if err != nil {
		return edits[0].Refuse(err)
	}
	for _, e := range edits {
		source := int32(e.From.Member.Index)
		if err := from.checkCopy(source); err != nil {
			return e.Refuse(err)
		}
		c.wanted[source] = e.Value
	}
	for _, e := range edits {
		if err := c.placeWanted(ctx, int32(e.From.Member.Index)); err != nil {
			return e.Refuse(err)
		}
	}
	if err = c.follow(ctx); err == nil {
		err = c.finish(ctx)
	}
	if err != nil {
		return err
	}
	if p.ported[from.Original] == nil {
		p.ported[from.Original] = map[int32]*copied{}
	}
	for _, each := range c.copies {
		p.ported[from.Original][each.source] = &copied{target: each.target, isWanted: each.isWanted && each.isRoot}
	}
	return nil
}

// placeWanted refuses an export that the package has with other contents, since nothing would come of it.
func (c *carrier) placeWanted(ctx context.Context, source int32) error {
	if c.from.is(source, shaderCache) {
		return c.addShaders(ctx, source, nil)
	}
	target, err := c.place(source)
	switch {
	case err != nil || !slices.Contains(c.matched, source):
		return err
	case c.from.isGroup(source):
		for _, inner := range c.family()[source] {
			if _, isWanted := c.wanted[inner]; !isWanted {
				c.wanted[inner] = ""
			}
			if _, err := c.place(inner); err != nil {
				return fmt.Errorf("%s: %w", c.from.describe(inner), err)
			}
			if c.from.isGroup(inner) {
				if err := c.placeWanted(ctx, inner); err != nil {
					return err
				}
			}
		}
	case target < 0:
		return fmt.Errorf("this package imports %s; give the copy another name", c.to.describe(target))
	case !c.isSame(ctx, source):
		return fmt.Errorf("this package has its own %s, which differs; give the copy another name, or replace that one", c.to.describe(target))
	}
	return nil
}

// finish writes the copies, joins them to what holds them, and tells of it all.
func (c *carrier) finish(ctx context.Context) error {
	if err := c.write(); err != nil {
		return err
	}
	notes := c.report(ctx)
	joined, err := c.join(ctx)
	if err != nil {
		return err
	}
	if err := c.bringShaders(ctx); err != nil {
		return err
	}
	for _, note := range slices.Concat(notes, joined, c.shaderNotes) {
		c.to.Note(note)
	}
	c.warn()
	return nil
}

// warn tells of what a copy needs of the installed game, which no package can show.
func (c *carrier) warn() {
	for _, each := range c.copies {
		for _, name := range []string{"TextureFileCacheName", "Filename"} {
			if file, _ := props.Find(each.properties, name).(props.Name); c.from != c.to && isOfDLC(file.Text) {
				c.to.Warn(fmt.Errorf("%s keeps its data in %s, which must be installed", c.to.describe(each.target), file))
			}
		}
		if each.isRoot && c.to.isActor(each.target) && c.from.isNavigation(each.export) {
			c.to.Warn(fmt.Errorf("%s is in none of the level's paths until an editor builds them anew", c.to.describe(each.target)))
		}
	}
	known := map[int32]bool{} // the packages that the target imports from
	for ref := int32(-1); c.to.table.Has(ref); ref-- {
		root := c.to.outermost(ref)
		if int(-ref) > c.oldImports && !c.to.isGroup(ref) && !known[root] && !c.to.isAlwaysLoaded(ref) {
			c.to.Warn(fmt.Errorf("%s is imported, so the game must have loaded it before this package", c.to.describe(ref)))
		}
		known[root] = known[root] || !c.to.isGroup(ref)
	}
}

func (p *Package) isNavigation(e *export) bool {
	return p.tags.Classes().Class(e.header.Class).DerivesFrom("NavigationPoint") == classes.Yes ||
		props.Find(e.properties, "NavGuid") != nil || props.Find(e.properties, "nextNavigationPoint") != nil
}
