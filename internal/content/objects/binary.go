package objects

import (
	"cmp"
	"context"
	"slices"

	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
)

// A record is an export's binary data, parsed so that fields can be found by their ids in the spec.
type record struct {
	*export
	parsed.Value
	splices []splice
}

// A splice is what takes the place of a range.
type splice struct {
	schema.Range
	bytes []byte
}

// open fails for binary data that does not have its layout.
func (p *Package) open(ctx context.Context, ref int32) (*record, error) {
	e, err := p.read(ctx, ref)
	if err != nil {
		return nil, err
	}
	return e.open()
}

func (e *export) open() (*record, error) {
	top, err := e.in.layout.Read(e.Export, e.End)
	return &record{export: e, Value: top}, e.in.part(e.Ref).Locate(err)
}

// field finds a field as a document would show it: also within those that are inline.
func field(v parsed.Value, id string) parsed.Value {
	if own := v.Get(id); own.Exists() {
		return own
	}
	for part := range v.Fields() {
		if part.Field.Inline {
			if found := field(part, id); found.Exists() {
				return found
			}
		}
	}
	return parsed.Value{}
}

func (r *record) field(id string) parsed.Value  { return field(r.Value, id) }
func (r *record) ref(id string) int32           { return int32(r.field(id).Int()) }
func (r *record) bytesOf(v parsed.Value) []byte { return r.Data[v.Start:v.End] }

func (r *record) items(id string) []parsed.Value {
	list := r.field(id)
	items := make([]parsed.Value, list.Len())
	for i := range items {
		items[i] = list.Item(i)
	}
	return items
}

// refs returns a list of references.
func (r *record) refs(id string) (refs []int32) {
	for _, item := range r.items(id) {
		refs = append(refs, int32(item.Int()))
	}
	return refs
}

// words encodes numbers of four bytes each.
func words(numbers ...int32) (out []byte) {
	for _, n := range numbers {
		out = le.AppendUint32(out, uint32(n))
	}
	return out
}

// put replaces a value, until store.
func (r *record) put(v parsed.Value, bytes []byte) {
	r.splices = append(r.splices, splice{v.Range, bytes})
}

// putItems replaces a list, and its count if it has one.
func (r *record) putItems(id string, items [][]byte) {
	if count := r.field("num_" + id); count.Exists() {
		r.put(count, words(int32(len(items))))
	}
	r.put(r.field(id), slices.Concat(items...))
}

func (r *record) putRefs(id string, refs []int32) {
	r.putItems(id, slices.Collect(slices.Chunk(words(refs...), len(words(0)))))
}

// itemsWhere returns the bytes of a list's items that pass a test.
func (r *record) itemsWhere(id string, keep func(parsed.Value) bool) (kept [][]byte) {
	for _, item := range r.items(id) {
		if keep(item) {
			kept = append(kept, r.bytesOf(item))
		}
	}
	return kept
}

func every(parsed.Value) bool { return true }

// store gives the draft the export with all that was put.
func (r *record) store() {
	slices.SortStableFunc(r.splices, func(a, b splice) int { return cmp.Compare(a.Start, b.Start) })
	var out []byte
	var done int64
	for _, s := range r.splices {
		out, done = append(append(out, r.Data[done:s.Start]...), s.bytes...), s.End
	}
	r.in.part(r.Ref).Store(append(out, r.Data[done:]...))
}

// change opens an export's binary data, and stores what edit puts.
func (p *Package) change(ctx context.Context, ref int32, edit func(*record)) error {
	r, err := p.open(ctx, ref)
	if err == nil {
		edit(r)
		r.store()
	}
	return err
}
