package kdump

import (
	"context"
	"errors"
	"image"
	"io/fs"
	"iter"
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/texture"
)

// A Value is one number, name, line or the like.
type Value struct {
	Address string
	// Type is as the member's format names it, such as "float32". A line of dialogue is "text".
	Type string
	// Text is as [File.Set] takes it.
	Text string
}

// Members returns the names of the members of a kind, such as "texture", "text" or
// "material", or of all members for "". A file without members is one, named "".
func (f *File) Members(kind string) (names []string) {
	for _, p := range f.doc.Parts() {
		if kind == "" || slices.ContainsFunc(p.Kinds(), func(k *doc.Kind) bool { return k.Name == kind }) {
			names = append(names, p.Name())
		}
	}
	return names
}

// Values yields the values of the given members, or else of all. A member that is
// damaged gives what can be read and then an error, and the others follow.
func (f *File) Values(ctx context.Context, members ...string) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		var parts []doc.Part
		for _, member := range members {
			if p, err := f.doc.FindPart(member); err == nil {
				parts = append(parts, p)
			} else if !yield(Value{}, err) {
				return
			}
		}
		if len(members) == 0 {
			parts = f.doc.Parts()
		}
		parts = slices.DeleteFunc(parts, func(p doc.Part) bool { return len(p.Kinds()) == 0 })
		enough := errors.New("the caller has stopped")
		err := f.doc.Each(ctx, parts, func(p doc.Part, err error) error {
			if !yieldValues(ctx, p, err, yield) {
				return enough
			}
			return ctx.Err()
		})
		if err != nil && err != enough {
			yield(Value{}, err)
		}
	}
}

func yieldValues(ctx context.Context, p doc.Part, unreadable error, yield func(Value, error) bool) (more bool) {
	if unreadable != nil {
		return yield(Value{}, unreadable)
	}
	d, err := p.Open(ctx)
	for path, n := range doc.Leaves(d) {
		if !yield(Value{doc.Address{Member: p.Name(), Path: path}.String(), n.Type(), n.Text()}, nil) {
			return false
		}
	}
	return err == nil || yield(Value{}, err)
}

// Get returns the Text of the value at an address.
func (f *File) Get(ctx context.Context, address string) (string, error) {
	at, err := f.address(address)
	if err != nil {
		return "", err
	}
	p, err := f.doc.FindPart(at.Member)
	if err != nil {
		return "", err
	}
	d, err := p.Open(ctx)
	n := d.Get(at.Path)
	switch {
	case n == nil && err != nil:
		return "", err
	case n == nil:
		return "", p.Locate(fault.New(fs.ErrNotExist, "has no value %s", at.Path))
	case !doc.IsValue(n):
		return "", p.Locate(fault.New(fs.ErrInvalid, "%s has several values, and no text of its own", at.Path))
	}
	return n.Text(), nil
}

func (f *File) address(text string) (doc.Address, error) {
	at, _, hasValue := f.doc.ParseAssignment(text)
	if hasValue || at.Path == "" {
		return at, fault.InFile(fault.New(fs.ErrInvalid, "%q is no address, which is MEMBER:PATH", text), f.doc.Path())
	}
	return at, nil
}

// Image decodes a texture at its full size; of a cube or an array, the first face or
// layer. If its larger mips are in a cache that is not found, it returns the largest
// at hand, and an error.
func (f *File) Image(ctx context.Context, member string) (image.Image, error) {
	p, err := f.doc.FindPart(member)
	if err != nil {
		return nil, err
	}
	img, err := texture.Image(ctx, p, 0)
	return img, p.Locate(err)
}
