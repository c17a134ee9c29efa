package props

import "slices"

// carry returns a value of another package with the references of this one. It is
// taken on trust, since the mod that has it may have been made for other classes.
func (b *builder) carry(value any) (_ any, err error) {
	switch v := value.(type) {
	case Ref:
		return b.carryObject(v)
	case Delegate:
		v.Object, err = b.carryObject(v.Object)
		return v, err
	case Raw:
		return v, b.checkCarried(v)
	case Struct:
		v = slices.Clone(v)
		for i := 0; i < len(v) && err == nil; i++ {
			v[i].stored = nil
			v[i].Value, err = b.carry(v[i].Value)
		}
		return v, err
	case *Array:
		a := *v
		a.stored = nil
		if a.Elements = slices.Clone(v.Elements); v.mayHoldNumbers() {
			return &a, b.checkCarried(v.Raw)
		}
		for i := 0; i < len(a.Elements) && err == nil; i++ {
			a.Elements[i], err = b.carry(a.Elements[i])
		}
		return &a, err
	}
	return value, nil
}

func (b *builder) checkCarried(data Raw) error {
	if b.reader.objects.canTake(data, b.from) {
		return nil
	}
	return withGame(b.refuse("it has raw bytes, which may be the numbers of names or objects that differ between the packages"), "")
}

// carryObject returns the object with the path that ref has in the other package.
func (b *builder) carryObject(ref Ref) (Ref, error) {
	objects := b.reader.objects
	path, ok := b.from.Path(ref)
	found := objects.Find(path)
	twin := slices.IndexFunc(found, func(own int32) bool { return objects.sameObject(Ref(own), b.from, ref) })
	switch {
	case ref == 0:
		return 0, nil
	case !ok:
		return 0, b.refuse("it refers to object %d, which does not exist", ref)
	case slices.Contains(found, int32(ref)):
		return ref, nil
	case twin >= 0:
		return Ref(found[twin]), nil
	case len(found) == 1:
		return Ref(found[0]), nil
	case len(found) > 1:
		return 0, b.refuse("it refers to %.200s, and %d objects have that path", path, len(found))
	case ref > 0:
		return 0, b.refuse("it refers to the export %.200s, which this package lacks", path)
	}
	imported, err := b.draft.Import(b.from.Objects, int32(ref))
	return Ref(imported), err
}
