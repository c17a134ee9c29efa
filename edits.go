package kdump

import (
	"bytes"
	"context"
	"image"
	"math/rand/v2"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/write"
)

// Set gives the value at an address a text. It adds a value that is missing if the
// kind allows that, such as a line of dialogue or the item after a list's last.
//
// Like every change, it does nothing if it returns an error. Each call reads and
// writes the member once.
func (f *File) Set(ctx context.Context, address, text string) error {
	at, err := f.address(address)
	if err != nil {
		return err
	}
	return f.apply(ctx, doc.Edit{Op: doc.OpSet, Address: at, Value: text})
}

// Unset removes a value, a line or an item. The later items of a list move up.
func (f *File) Unset(ctx context.Context, address string) error {
	at, err := f.address(address)
	if err != nil {
		return err
	}
	return f.apply(ctx, doc.Edit{Op: doc.OpUnset, Address: at})
}

// Replace gives a member other bytes, or adds it.
func (f *File) Replace(ctx context.Context, member string, data []byte) error {
	return f.apply(ctx, doc.Edit{Op: doc.OpReplace, Address: doc.Address{Member: member}, Content: bytes.NewReader(bytes.Clone(data))})
}

// Remove removes a member, or an export that nothing refers to.
func (f *File) Remove(ctx context.Context, member string) error {
	return f.apply(ctx, doc.Edit{Op: doc.OpRemove, Address: doc.Address{Member: member}})
}

// Copy clones a member, an export or a placed object, under a name that may be
// empty. Unless from is nil, it takes it from that file with what it needs, and that
// must stay open until this one is saved.
func (f *File) Copy(ctx context.Context, from *File, what, name string) error {
	if from == nil {
		from = f
	}
	e := doc.Edit{Op: doc.OpCopy, Value: name, Seed: rand.Uint64(), From: doc.Part{File: from.doc}}
	e.Address, _, _ = from.doc.ParseAssignment(what)
	return f.apply(ctx, e)
}

// SetImage gives a texture other pixels, and makes its mips. An opaque image leaves
// the texture its alpha. Of a cube or an array, it replaces the first face or layer.
func (f *File) SetImage(ctx context.Context, member string, img image.Image) error {
	p, err := f.doc.FindPart(member)
	if err == nil {
		err = write.Can(f.doc.Original)
	}
	if err != nil {
		return err
	}
	return p.Locate(texture.Replace(ctx, p, 0, texture.PictureOf("the image", img)))
}

func (f *File) apply(ctx context.Context, e doc.Edit) error {
	if err := write.Can(f.doc.Original); err != nil {
		return err
	}
	return fault.InFile(f.doc.Apply(ctx, []doc.Edit{e}), f.doc.Path())
}
