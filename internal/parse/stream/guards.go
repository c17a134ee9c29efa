package stream

import (
	"bytes"
	"compress/zlib"
	"io"
	"math"

	"example.com/kdump/internal/base/fault"
)

// What keeps a spec safe on hostile input even if its author gave that no thought.

// Descend counts a level of a type that may contain itself. Unless it fails, Ascend must follow.
func (f *Frame) Descend() error {
	if f.r == foreign {
		return nil
	}
	if f.r.depth == f.r.MaxDepth {
		f.start = f.r.pos
		return fault.OverLimit("depth", f.r.MaxDepth, "is nested %d deep", f.r.depth+1)
	}
	f.r.depth++
	return nil
}

// Ascend undoes Descend.
func (f *Frame) Ascend() {
	if f.r != foreign {
		f.r.depth--
	}
}

// Spend charges the budget for an item that may take no bytes, and so would cost nothing.
func (f *Frame) Spend() error { return f.r.spend() }

func (r *reader) spend() error {
	switch {
	case r == foreign:
	case r.left <= 0:
		return r.overBudget()
	default:
		r.left--
	}
	return nil
}

// Recover, when deferred, makes an error of an expression's panic: a division by zero,
// an index out of range, or a field that is absent. cached is an instance's flag, or nil.
func (f *Frame) Recover(err *error, cached *bool) {
	cause := recover()
	if cause == nil {
		return
	}
	*err = fault.Corrupt("an expression of the spec has no value here: %v", cause)
	if cached != nil {
		*err = f.FailInstance(*err, cached)
	} else if f.typ != nil {
		*err = f.blame(*err)
	}
}

// Inflate is "process: zlib". What comes out counts towards the budget.
func (f *Frame) Inflate(data []byte) ([]byte, error) {
	limit := int64(math.MaxInt32)
	if f.r != foreign {
		limit = min(f.r.left, limit)
	}
	var plain []byte
	inflater, err := zlib.NewReader(bytes.NewReader(data))
	if err == nil {
		plain, err = io.ReadAll(io.LimitReader(inflater, limit+1))
	}
	switch {
	case err != nil:
		return nil, fault.Corrupt("its zlib stream is damaged: %w", err)
	case int64(len(plain)) > limit:
		return nil, fault.OverLimit("tables", limit, "inflates to too many bytes")
	case f.r != foreign:
		f.r.left -= int64(len(plain))
	}
	return plain, nil
}
