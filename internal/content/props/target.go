package props

import "example.com/kdump/internal/content/doc"

// A target is what nodes say of an object. A search asks for it at every reference,
// so the reader keeps it until the tables change.
type target struct {
	text  string
	names []string
	link  *doc.Address
}

func (r *Reader) target(ref Ref) *target {
	if known := r.targets[ref]; known != nil && r.revision == r.draft.Revision() {
		return known
	}
	t := &target{}
	path, ok := r.objects.Path(ref)
	if t.text = path; !ok || r.mayHaveTwin(ref) {
		t.text = r.objects.Text(ref)
	}
	if ok {
		t.names = []string{path}
	}
	if ok && ref > 0 {
		t.link = &doc.Address{Member: r.draft.Member(int(ref)).Name}
	}
	if int(ref) >= -r.archive.Package.NumImports() { // an added import may be dropped again
		r.targets[ref] = t
	}
	return t
}

// A sibling is a name within an outer.
type sibling struct {
	name          uint32
	number, outer int32
}

// mayHaveTwin tells whether another object could have the same path, without making all the paths.
func (r *Reader) mayHaveTwin(ref Ref) bool {
	of := func(ref Ref) sibling {
		e := r.entry(ref)
		return sibling{e.NameIndex, e.NameNumber, e.Outer}
	}
	if r.siblings == nil {
		r.siblings = make(map[sibling]int32, r.objects.NumImports()+r.objects.NumExports())
		for each := Ref(-r.objects.NumImports()); int(each) <= r.objects.NumExports(); each++ {
			r.siblings[of(each)]++
		}
	}
	for ; ref != 0; ref = Ref(of(ref).outer) {
		if r.siblings[of(ref)] > 1 {
			return true
		}
	}
	return false
}
