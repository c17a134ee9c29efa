package fragment

import (
	"bytes"
	"errors"
	"testing"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/stream"
)

func TestRecursionEndsAtTheDepthLimit(t *testing.T) {
	for _, c := range []struct {
		levels int
		limit  int64
		want   error
	}{{9, 10, nil}, {10, 10, fault.ErrLimit}, {16 << 20, 0, fault.ErrLimit}} {
		for _, lazy := range []bool{false, true} {
			v, data := NewRecursive(), append(bytes.Repeat([]byte{1}, c.levels), 0)
			err := v.Read(stream.FromBytes(data, stream.Options{MaxDepth: c.limit, Lazy: lazy}), nil, v)
			if !errors.Is(err, c.want) {
				t.Errorf("%d levels under a limit of %d: %.200v", c.levels, c.limit, err)
			}
		}
	}
}

func TestImportedTypeWithinChunks(t *testing.T) {
	v := NewRecursive()
	if err := v.Read(stream.FromBytes([]byte{2, 6, 0, 3, 0, 7, 1, 0}, stream.Options{MaxDepth: 2}), nil, v); err != nil {
		t.Fatal(err)
	}
	pair := v.Root.Operands.(*Recursive_Group).Body.Items[1].Operands.(*Operands_Pair)
	if pair.First != 7 || pair.Second != 256 {
		t.Errorf("got %d, %d", pair.First, pair.Second)
	}
}
