package structs

import (
	"fmt"

	"example.com/kdump/internal/content/templates"
)

// A Fit is how well a block passes for a struct.
type Fit struct {
	// Refusal says why the size or the pointers rule the struct out.
	Refusal error
	// Doubt says which content speaks against it: a bool that is neither 0 nor 1,
	// bytes in padding, or a damaged string. A hex editor can cause these too.
	Doubt error
}

// FitParameters tests the parameters of a placed object.
func (b *Block) FitParameters(t *templates.Type) Fit {
	return b.fit(t, 1, t.Size, roundUp(t.Size, Alignment))
}

// FitRoot tests the struct of an .rfl, which may stop at the end of its last field.
func (b *Block) FitRoot(t *templates.Type) Fit {
	multiple := wordSize
	for _, l := range b.links {
		if l.kind == toArray || l.kind == stray && l.mayBeArray && t.End <= len(b.Data) && t.ByteMap().Elements[l.at] != nil {
			multiple = Alignment
		}
	}
	return b.fit(t, 1, t.End, roundUp(t.Size, multiple))
}

// NumPointers counts the listed pointers of the block itself.
func (b *Block) NumPointers() int { return len(b.links) }

// sizeError is a type of its own because a search makes thousands, and words only a few.
type sizeError struct{ found, wanted int }

func (e sizeError) Error() string {
	return fmt.Sprintf("it has %d bytes, and the file has %d", e.wanted, e.found)
}

// fit tests the block as count values of a type.
func (b *Block) fit(t *templates.Type, count, minSize, maxSize int) (f Fit) {
	if len(b.Data) < minSize || len(b.Data) > maxSize {
		return Fit{Refusal: sizeError{len(b.Data), count * t.Size}}
	}
	v := &fitter{Block: b, t: t, layout: t.ByteMap(), end: count * t.Size}
	for i := range b.links {
		own := v.fitLink(&b.links[i])
		if own.Refusal != nil {
			return own
		}
		if f.Doubt == nil {
			f.Doubt = own.Doubt
		}
	}
	for at, value := range b.Data {
		if value == 0 {
			continue
		}
		role := v.role(at)
		if role == templates.ArrayStart && b.linkAt(at) == nil {
			return Fit{Refusal: fmt.Errorf("it has an array at %s, where the file has no pointer", v.describe(at))}
		}
		if f.Doubt == nil && role != templates.AnyByte {
			f.Doubt = v.doubt(at, role)
		}
	}
	return f
}

type fitter struct {
	*Block
	t      *templates.Type
	layout *templates.ByteMap
	end    int
}

func (v *fitter) role(at int) templates.Role {
	if at >= v.end || at%v.t.Size >= len(v.layout.Roles) {
		return templates.Padding
	}
	return v.layout.Roles[at%v.t.Size]
}

func (v *fitter) describe(at int) string {
	if v.role(at) == templates.Padding {
		return fmt.Sprintf("0x%X", at)
	}
	return fmt.Sprintf("0x%X (%s%s)", at, v.t.Name, v.t.PathAt(at%v.t.Size))
}

func (v *fitter) fitLink(l *link) Fit {
	switch role := v.role(l.at); {
	case l.kind == toNothing, role == templates.StringStart && l.kind == toString, role == templates.ArrayStart && l.mayBeArray:
		return Fit{}
	case role == templates.StringStart && l.kind == stray:
		return Fit{Doubt: fmt.Errorf("the pointer at %s leads to no string", v.describe(l.at))}
	case role != templates.ArrayStart || l.kind != toArray:
		return Fit{Refusal: fmt.Errorf("the file has a pointer at %s that does not suit it", v.describe(l.at))}
	}
	if l.count == 0 {
		return Fit{}
	}
	element := v.layout.Elements[l.at%v.t.Size]
	if size := int64(l.count) * int64(element.Size); size <= int64(len(l.elements.Data)) {
		f := l.elements.fit(element, l.count, int(size), roundUp(int(size), Alignment))
		if f.Refusal == nil {
			return f
		}
	}
	return Fit{Refusal: fmt.Errorf("the elements of the array at %s are not of the type %s", v.describe(l.at), element.Name)}
}

// doubt judges a byte that is not zero.
func (v *fitter) doubt(at int, role templates.Role) error {
	switch {
	case role == templates.Padding:
		return fmt.Errorf("the file has data at %s, where it has no field", v.describe(at))
	case role == templates.BoolByte && v.Data[at] > 1:
		return fmt.Errorf("the bool at %s would be %d", v.describe(at), v.Data[at])
	case (role == templates.StringStart || role == templates.StringTail) && v.linkAt(at&^7) == nil:
		return fmt.Errorf("the string at %s holds other bytes than a listed pointer", v.describe(at&^7))
	}
	return nil
}

// Adopt settles what only a struct that fits can tell: which pointers are those of empty arrays.
func (b *Block) Adopt(t *templates.Type) {
	for i := range b.links {
		l := &b.links[i]
		if l.kind == toNothing {
			continue
		}
		switch element := t.ByteMap().Elements[l.at%t.Size]; {
		case element != nil && l.kind == toArray:
			l.elements.Adopt(element)
		case element != nil:
			*l = link{at: l.at, kind: toArray, elements: &Block{}}
		}
	}
}

// Unnamed returns the bytes that are not zero and that no value of the struct shows, by their offset.
func (b *Block) Unnamed(t *templates.Type) map[int]byte {
	v, unnamed := &fitter{Block: b, t: t, layout: t.ByteMap(), end: t.Size}, map[int]byte{}
	for at, value := range b.Data {
		if role := v.role(at); value != 0 && (role == templates.Padding || role == templates.StringTail && v.role(at&^7) != templates.StringStart) {
			unnamed[at] = value
		}
	}
	return unnamed
}
