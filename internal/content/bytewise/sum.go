package bytewise

import (
	"context"
	"crypto/sha256"
	"hash"
	"io"

	"example.com/kdump/decompress"
)

// A Sum stands for a member's content. It is zero for one that was not read.
type Sum [sha256.Size]byte

// IsKnown reports whether the member was read.
func (s Sum) IsKnown() bool { return s != Sum{} }

// SumMembers returns the sum of each member that is wanted. It reads the whole
// archive, so that any damage to it shows.
func SumMembers(ctx context.Context, a *decompress.Archive, wanted func(i int) bool) ([]Sum, decompress.Report) {
	sums := make([]Sum, a.NumMembers)
	return sums, a.CopyAll(ctx, func(m *decompress.Member) (decompress.Sink, error) {
		if !wanted(m.Index - 1) {
			return summer{io.Discard, nil}, nil
		}
		return summer{sha256.New(), &sums[m.Index-1]}, nil
	})
}

type summer struct {
	io.Writer
	sum *Sum
}

func (s summer) Finish(failed error) error {
	if s.sum != nil && failed == nil {
		s.Writer.(hash.Hash).Sum(s.sum[:0])
	}
	return nil
}

// SumOf returns the sum of a file's content.
func SumOf(ctx context.Context, content Content) (Sum, error) {
	sum := sha256.New()
	for chunk, err := range Chunks(ctx, content) {
		if err != nil {
			return Sum{}, err
		}
		sum.Write(chunk.Data[0])
	}
	return Sum(sum.Sum(nil)), nil
}
