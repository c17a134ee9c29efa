package talktable

import (
	"context"
	"errors"
	"fmt"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/tlk"
)

// An Entry is a string with its id.
type Entry struct {
	ID int32
	// Female marks the entries of a .tlk file's second table.
	Female bool
	// Text is UTF-16, not always well formed.
	Text []uint16
}

// Each decodes the entries that have text, in stored order, each over the text of
// the one before. It passes over those that are damaged, and returns the first
// one's error at the end.
func (t *Table) Each(ctx context.Context, d *tlk.Decoder, yield func(Entry) error) error {
	// Decoding is cheaper than printing, so a table over a limit is refused before any of it is yielded.
	trial := *d
	if err := t.Check(ctx, &trial); errors.Is(err, fault.ErrLimit) {
		return err
	}
	return t.each(ctx, d, yield)
}

// Check is Each without the entries.
func (t *Table) Check(ctx context.Context, d *tlk.Decoder) error {
	return t.each(ctx, d, func(Entry) error { return nil })
}

func (t *Table) each(ctx context.Context, d *tlk.Decoder, yield func(Entry) error) error {
	const manyEntries = 256
	if len(t.entries) >= manyEntries {
		d.Prepare(&t.tree)
	}
	var first error
	damaged := 0
	for i, e := range t.entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		text, err := t.Text(d, i)
		switch {
		case err == nil:
			if err := yield(Entry{e.id, e.female, text}); err != nil {
				return err
			}
		case errors.Is(err, fault.ErrLimit):
			return e.locate(err)
		default:
			damaged++
			if first == nil {
				first = e.locate(err)
			}
		}
	}
	if damaged > 1 {
		all := fault.From(first)
		all.Err = fmt.Errorf("%w; %d entries in all cannot be read", all.Err, damaged)
		return all
	}
	return first
}

// ID returns the id of entry i, of the Len that have text. Male entries come first.
func (t *Table) ID(i int) int32 { return t.entries[i].id }

// Text decodes entry i alone. The decoder's next string overwrites it.
func (t *Table) Text(d *tlk.Decoder, i int) ([]uint16, error) {
	e := &t.entries[i]
	if e.data == nil {
		return nil, fault.Corrupt("its string_index is none of the table's strings")
	}
	text, err := d.Decode(&t.tree, e.data, e.firstBit)
	if got := int64(len(text)) + 1; err == nil && e.numUnits >= 0 && got != e.numUnits {
		return nil, fault.Corrupt("its string gives %d code units, but says %d", got, e.numUnits)
	}
	return text, err
}
