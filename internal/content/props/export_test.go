package props

import (
	"slices"

	"example.com/kdump/internal/write/draft"
)

// Encoder returns what the Editor encodes a list with. It gives nil for a list
// that has stored bytes, which would only be copied.
func Encoder(d *draft.Draft) func([]Property) []byte {
	e := newEncoder(d)
	return func(list []Property) []byte {
		if slices.ContainsFunc(list, func(p Property) bool { return p.stored != nil }) {
			return nil
		}
		return e.list(nil, list)
	}
}
