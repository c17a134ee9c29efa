package objects

import (
	"context"
	"fmt"
	"io"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
)

// replace gives an export the contents of one in another package. Subobjects of one
// name are replaced too, and all else that it needs is ported. It keeps its own place.
func (p *Package) replace(ctx context.Context, target int32, from *Package, source int32) error {
	c, err := newCarrier(from, p)
	if err != nil {
		return err
	}
	if from.class(source) != p.class(target) || from.entry(source).IsClassDefault != p.entry(target).IsClassDefault ||
		from.entry(source).HasStack != p.entry(target).HasStack {
		return fmt.Errorf("%s cannot take the place of a %s", from.describe(source), p.class(target))
	}
	if err := from.checkCopy(source); err != nil {
		return err
	}
	old, err := p.read(ctx, target)
	if err != nil {
		old = nil // what is damaged has no place to keep
	}
	if outer := from.outer(source); outer != 0 && !from.isGroup(outer) && from.class(outer) == p.class(p.outer(target)) {
		c.places[outer] = p.outer(target)
	}
	if err := c.replaceWhole(source, target); err != nil {
		return err
	}
	if a, b := from.defaultObject(source), p.defaultObject(target); a != 0 && b != 0 {
		if err := c.replaceWhole(a, b); err != nil {
			return err
		}
	}
	root := c.copies[0]
	root.isDetached = true
	if err := c.follow(ctx); err != nil {
		return err
	}
	p.Note(fmt.Sprintf("replaced %s with %s of %s", p.describe(target), from.path(source), from.fileName()))
	if err := c.finish(ctx); err != nil || old == nil {
		return err
	}
	return p.keepPlace(ctx, old)
}

// replaceWhole pairs an export and all below it with those of the same names, and copies the rest.
func (c *carrier) replaceWhole(source, target int32) error {
	c.replace(source, target)
	if c.from.isGroup(source) {
		return nil
	}
	for _, inner := range c.family()[source] {
		found, err := c.match(inner, c.to.pathIn(target, c.from.name(inner)))
		if found > 0 {
			err = c.replaceWhole(inner, found)
		} else if _, isSettled := c.places[inner]; err == nil && found == 0 && !isSettled {
			first := len(c.copies)
			_, err = c.copyWhole(inner, target, c.nameOf(inner))
			for _, each := range c.copies[first:] {
				each.isListed = each.isListed || each.source == inner
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.from.describe(inner), err)
		}
	}
	return nil
}

// keepPlace gives an export back what tied it to its neighbours.
func (p *Package) keepPlace(ctx context.Context, old *export) error {
	if p.isDefinition(old.Ref) && p.isScope(old.header.Outer) {
		r, err := old.open()
		if err != nil {
			return err
		}
		return p.setRef(ctx, old.Ref, "next", r.ref("next"))
	}
	if old.object(parentSequence) == 0 {
		return nil
	}
	now, err := p.read(ctx, old.Ref)
	if err != nil {
		return err
	}
	now.set(parentSequence, "ObjectProperty", props.Ref(old.object(parentSequence)))
	return now.storeProperties()
}

// replaceBytes takes a package that has an export of the same path, or else the bytes of the export as they are.
func (p *Package) replaceBytes(ctx context.Context, target int32, e doc.Edit) error {
	other, err := decompress.Options{Name: e.Origin.File, Limits: p.Limits()}.NewReader(e.Content, e.Content.Size())
	if err == nil && other.IsPackage() {
		from := Of(p.Alike(other))
		source, err := from.counterpart(p, target)
		if err != nil {
			return err
		}
		return p.replace(ctx, target, from, source)
	}
	if e.Content.Size() > p.Limits().Tables {
		p.Replace(p.Member(int(target)), e.Content)
		return nil
	}
	data, err := io.ReadAll(io.NewSectionReader(e.Content, 0, e.Content.Size()))
	if err != nil {
		return err
	}
	if old, err := p.part(target).Bytes(ctx); err == nil && slices.Equal(old, data) {
		return nil
	}
	if err := p.part(target).Accepts(ctx, e.Content); err != nil {
		return err
	}
	now, err := p.parse(ctx, target, data)
	if err == nil {
		err = now.checkNumbers()
	}
	if err != nil {
		if err := p.Risk("the bytes are not those of such an export of this package, whose numbers they must have: %w", err); err != nil {
			return err
		}
	}
	p.part(target).Store(data)
	return nil
}

// counterpart returns the export that has the path and the class of one in another package.
func (p *Package) counterpart(other *Package, ref int32) (int32, error) {
	if found := p.table.FindOfClass(other.path(ref), other.class(ref)); found > 0 {
		return found, nil
	}
	return 0, fmt.Errorf("%s has no export %s", p.fileName(), other.describe(ref))
}
