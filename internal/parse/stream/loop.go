package stream

import (
	"slices"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
)

// List checks the count n of a list that is about to be read, and returns an
// empty list with room for its first items.
func List[T any](f *Frame, _ []T, n int64) ([]T, error) {
	if n <= 0 {
		return nil, nil
	}
	if err := f.checkCount(n); err != nil {
		return nil, err
	}
	return make([]T, 0, min(n, 4096)), nil
}

// CheckCount is the check of List, for a caller that reads the items itself.
func CheckCount(s *kaitai.Stream, n int64) error {
	var f Frame
	f.Use(s)
	return f.checkCount(n)
}

func (f *Frame) checkCount(n int64) error {
	switch {
	case n <= f.r.MaxItems:
		return nil
	case n > f.Left():
		return fault.Corrupt("%d items cannot fit in the %d bytes that are left", n, max(f.Left(), 0))
	}
	return fault.OverLimit("count", f.r.MaxItems, "has %d items", n)
}

// Count checks that a list without a count may have an nth item.
func (f *Frame) Count(n int) error {
	if int64(n) <= f.r.MaxItems {
		return nil
	}
	f.item = -1
	return f.r.tooManyItems()
}

func (r *reader) tooManyItems() error {
	return fault.OverLimit("count", r.MaxItems, "has at least %d items", r.MaxItems+1)
}

// CountAhead refuses a list without a count that has too many items, before
// they take up memory. The caller must empty the list afterwards. Other damage
// is left for the loop that follows to find.
func (f *Frame) CountAhead(owner any) error {
	r, list := f.r, f.typ.Fields[f.field].List
	if r == foreign || f.Left() <= r.MaxItems {
		return nil
	}
	start, budget, wasRecording, refs := r.cursor(), r.left, r.Record, r.Refs
	defer func() {
		r.moveTo(start)
		r.left, r.Record, r.Refs = budget, wasRecording, refs
	}()
	r.Record, r.Refs = r.Record && !r.Lazy, nil
	// A list that is kept gets the one spare value over and over, which is
	// enough for an item that refers to the one before it.
	item := schema.Item{Keep: list.Used}
	for ; !item.Last && !(list.ToEnd && r.isAtEnd()); item.Index++ {
		if int64(item.Index) == r.MaxItems {
			return r.tooManyItems()
		}
		if list.Read(owner, f.s, &item) != nil {
			break
		}
		item.Spare = item.Value
	}
	return nil
}

// Next takes an item from a batch, which it renews for the items that are left.
func Next[T any](batch *[]T, left int) *T {
	if len(*batch) == 0 {
		*batch = make([]T, min(left, 256))
	}
	item := &(*batch)[0]
	*batch = (*batch)[1:]
	return item
}

// Place returns where an item reader puts a new value: in the spare one, if that fits.
func Place[T any](item *schema.Item) *T {
	if spare, ok := item.Spare.(*T); ok {
		return spare
	}
	return new(T)
}

// Just returns the value that an item reader has just read, as an item of its list.
func Just[T any](item *schema.Item, _ []T) T { return item.Value.(T) }

// Room doubles a list that is full. The small steps of append leave four times the garbage.
func Room[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list))
}
