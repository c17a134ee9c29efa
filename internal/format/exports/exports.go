// Package exports reads a package's exports into memory, in order, for the jobs
// that look inside them.
package exports

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
)

// batchSize is how much is decoded at a time. Reading exports one by one would
// let a package that scatters them have a block decoded anew for each.
const batchSize = 32 << 20

// sharedCost is what a byte that is read again counts towards the shared limit,
// which was set for copying. Parsing and printing take that much longer.
const sharedCost = 64

// Each calls visit with the bytes of each member, or with why they cannot be
// had. It ends at the first error that visit returns.
func Each(ctx context.Context, a *decompress.Archive, limits decompress.Limits, members []*decompress.Member,
	visit func(m *decompress.Member, data []byte, err error) error) error {
	refused, excess := map[*decompress.Member]error{}, -PlainSize(a)
	for _, m := range members {
		if _, err := m.Open(); err != nil {
			refused[m] = err
		} else if limit := min(limits.Tables, math.MaxInt); m.Size > limit {
			refused[m] = fault.OverLimit("tables", limit, "takes %d bytes", m.Size)
		} else {
			excess += m.Size
		}
	}
	if excess > limits.Shared/sharedCost {
		return fault.OverLimit("shared", limits.Shared, "its exports share bytes, and the %d that would be read again count %d times", excess, sharedCost)
	}
	for len(members) > 0 {
		var wanted []*decompress.Member
		n, size := 0, int64(0)
		for ; n < len(members) && size < batchSize; n++ {
			if m := members[n]; refused[m] == nil {
				wanted, size = append(wanted, m), size+m.Size
			}
		}
		buffers := load(ctx, a, wanted)
		for _, m := range members[:n] {
			err := ctx.Err()
			if err != nil {
				return err
			}
			if why := refused[m]; why != nil {
				err = visit(m, nil, why)
			} else {
				err, buffers = visit(m, buffers[0].data, buffers[0].err), buffers[1:]
			}
			if err != nil {
				return err
			}
		}
		members = members[n:]
	}
	return nil
}

// load returns a buffer for each member.
func load(ctx context.Context, a *decompress.Archive, members []*decompress.Member) []buffer {
	buffers := make([]buffer, len(members))
	bufferOf := make(map[*decompress.Member]*buffer, len(members))
	for i, m := range members {
		buffers[i].size, bufferOf[m] = m.Size, &buffers[i]
	}
	for _, p := range a.Copy(ctx, members, func(m *decompress.Member) (decompress.Sink, error) { return bufferOf[m], nil }) {
		for _, m := range p.Members {
			*bufferOf[m] = buffer{err: p.Err}
		}
	}
	return buffers
}

type buffer struct {
	size int64
	data []byte
	err  error
}

func (b *buffer) Write(p []byte) (int, error) {
	if b.data == nil {
		b.data = make([]byte, 0, b.size)
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

func (b *buffer) Finish(error) error { return nil }

// Plain returns the layer of a package that has its exports.
func Plain(a *decompress.Archive) (plain *decompress.Layer) {
	for layer, err := range a.Layers() {
		if err == nil {
			plain = layer
		}
	}
	return plain
}

// PlainSize returns the size of a package once it is decompressed.
func PlainSize(a *decompress.Archive) int64 { return Plain(a).Size }

// OfClass returns the exports of the given classes, but not the classes' default objects.
func OfClass(a *decompress.Archive, classes ...string) (found []*decompress.Member) {
	if a.Package == nil {
		return nil
	}
	for _, m := range a.Members() {
		if entry, _ := a.Package.Entry(int32(m.Index)); slices.Contains(classes, m.Class) && !entry.IsClassDefault {
			found = append(found, m)
		}
	}
	return found
}

// Locate names the export that err is about. Offsets in it then count from the
// start of the export, unless it names a layer.
func Locate(err error, m *decompress.Member) error {
	if err == nil {
		return nil
	}
	return fault.InMember(err, fmt.Sprintf("export %d (%s)", m.Index, m.Object))
}
