package delta

import (
	"context"
	"crypto/sha256"
	"hash"
	"io"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/pairing"
)

// PairMembers goes by what is stored, since a member's name may hold its position.
func PairMembers(a, b []*decompress.Member, areExports bool) pairing.Pairs {
	pairs := pairing.New(len(a), len(b))
	by := func(key func(*decompress.Member) string) {
		pairs.By(func(i int) string { return key(a[i]) }, func(i int) string { return key(b[i]) })
	}
	by(func(m *decompress.Member) string {
		return m.StoredName + "\x00" + m.Type + "\x00" + m.Object + "\x00" + m.Class
	})
	if !areExports {
		by(func(m *decompress.Member) string { return m.StoredName })
		by(func(m *decompress.Member) string { return m.Name })
	}
	return pairs
}

// Filing compares what two archives say of a member besides its content. A resource
// type counts only if both have one.
func Filing(old, new *decompress.Member) (details []Detail) {
	if old.Type != new.Type && old.Type != "" && new.Type != "" {
		details = append(details, changed(Header, "resource type", old.Type, new.Type))
	}
	if old.StoredName != new.StoredName && old.StoredName != "" && new.StoredName != "" {
		details = append(details, changed(Header, "stored name", membername.Escape(old.StoredName), membername.Escape(new.StoredName)))
	}
	return details
}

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
