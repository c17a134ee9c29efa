package decompress

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/blocks"
)

// A Sink takes the bytes of one member, in order.
type Sink interface {
	io.Writer
	// Finish is called once, last. If err is not nil the bytes are incomplete,
	// and the sink should discard them.
	Finish(err error) error
}

// Copy sends each of the members to the sink that create returns for it. It
// decodes each block once, on several cores, so create and different sinks are
// called at the same time and in no fixed order. A member that fails does not
// stop the others: the report lists it, and create may not be called for it.
func (a *Archive) Copy(ctx context.Context, members []*Member, create func(*Member) (Sink, error)) Report {
	found := &findings{file: a.options.Name}
	a.Members()
	a.copyMembers(ctx, members, nil, create, false, found)
	return found.report
}

// CopyAll is Copy for every member. It also reports the [Archive.Problems],
// decodes the blocks that no member uses, and checks the archive's checksums.
func (a *Archive) CopyAll(ctx context.Context, create func(*Member) (Sink, error)) Report {
	return a.withChecks(ctx, func(found *findings) {
		a.copyMembers(ctx, a.Members(), a.sources, create, false, found)
	})
}

// Verify decodes everything, and checks every checksum, size and reference.
func (a *Archive) Verify(ctx context.Context) Report { return a.VerifyEach(ctx, nil) }

// VerifyEach is Verify, and on the way sends the members to sinks as Copy does. If
// they share more bytes than Copy allows, or create is nil, it sends none.
func (a *Archive) VerifyEach(ctx context.Context, create func(*Member) (Sink, error)) Report {
	if create != nil && a.CheckSharing(a.Members()) != nil {
		create = nil
	}
	return a.withChecks(ctx, func(found *findings) {
		var members, copied []*Member
		if create != nil {
			members = a.Members()
		} else if a.makeMembers == nil {
			members = a.members
		}
		for _, m := range members {
			if m.err == nil && (m.crcKind != noCRC || create != nil) {
				copied = append(copied, m)
			}
		}
		failures := a.copyMembers(ctx, copied, a.sources, create, true, found)
		if len(found.report) > 0 {
			members = a.allMembers()
		}
		for _, m := range members {
			switch {
			case errors.Is(m.err, errNeedsSplit):
				found.warn(m.err, m)
			case m.err != nil:
				found.fail(m.err, m)
			case m.crcKind == noCRC && create == nil:
				found.fail(blocks.FirstFailure(failures[m.layer.source], m.span()), m)
			}
		}
		if ctx.Err() == nil {
			a.reader.checkTables(a, found)
		}
	})
}

// withChecks runs work beside the format's checksums, and joins their findings
// to those of opening.
func (a *Archive) withChecks(ctx context.Context, work func(*findings)) Report {
	found := &findings{file: a.options.Name}
	for _, p := range a.opening.report {
		if !p.Warning {
			p.Members = nil // work adds them
		}
		found.add(p)
	}
	failedRead := a.reads.fromNow()
	var sums findings
	var summing sync.WaitGroup
	summing.Go(func() { a.reader.checkSums(ctx, a, &sums) })
	work(found)
	summing.Wait()
	for _, p := range sums.report {
		found.add(p)
	}
	found.leadWith(failedRead())
	return a.named(found.report)
}

// copyMembers decodes members, and all of the sources in whole. Without create,
// it only checks the members' CRCs. It returns the blocks that failed.
func (a *Archive) copyMembers(ctx context.Context, members []*Member, whole []*blocks.Source,
	create func(*Member) (Sink, error), verifies bool, found *findings) map[*blocks.Source][]blocks.Failure {
	if err := a.CheckSharing(members); err != nil {
		found.fail(err)
		return nil
	}
	copies := make([]memberCopy, 0, len(members))
	spans := make([]blocks.Span, 0, len(members))
	for _, m := range members {
		if m.err != nil {
			found.fail(m.err, m)
			continue
		}
		// Some archives have an id that may or may not be a CRC. Only Verify
		// takes the time to find out.
		summing := m.crcKind == certainCRC || m.crcKind == likelyCRC && verifies
		copies = append(copies, memberCopy{member: m, summing: summing})
		spans = append(spans, m.span())
	}
	failures := map[*blocks.Source][]blocks.Failure{}
	for _, f := range blocks.Scan(ctx, blocks.Job{
		Spans:       spans,
		Whole:       whole,
		Open:        func(i int) (io.Writer, error) { return &copies[i], copies[i].start(create) },
		Close:       func(i int, w io.Writer, err error) { copies[i].finish(w != nil, err) },
		Progress:    a.options.Progress,
		Workers:     a.options.Workers,
		MaxRepeated: a.options.Limits.Shared,
	}) {
		found.fail(f.Err)
		failures[f.Source] = append(failures[f.Source], f)
	}
	found.fail(ctx.Err())
	for i := range copies {
		found.fail(copies[i].err, copies[i].member)
	}
	reportCRCs(copies, found)
	return failures
}

// CheckSharing refuses members that share so many bytes that reading each of them
// would be past [Limits.Shared]. Copy and CopyAll call it themselves.
func (a *Archive) CheckSharing(members []*Member) error {
	var excess int64
	for _, m := range members {
		if m.err == nil {
			excess += m.Size
		}
	}
	for _, source := range a.sources {
		excess -= source.Size()
	}
	if limit := a.options.Limits.Shared; excess > limit {
		return fault.InFile(fault.OverLimit("shared", limit, "its members share bytes, and come to %d more than it holds", excess), a.options.Name)
	}
	return nil
}

// memberCopy is one member on its way to a sink.
type memberCopy struct {
	member  *Member
	sink    Sink
	summing bool
	crc     uint32
	err     error
}

func (c *memberCopy) start(create func(*Member) (Sink, error)) (err error) {
	if create != nil {
		c.sink, err = create(c.member)
	}
	return err
}

func (c *memberCopy) Write(p []byte) (int, error) {
	if c.summing {
		c.crc = crc32.Update(c.crc, crc32.IEEETable, p)
	}
	if c.sink == nil {
		return len(p), nil
	}
	return c.sink.Write(p)
}

func (c *memberCopy) finish(started bool, err error) {
	c.err = err
	if started && c.sink != nil {
		if finishErr := c.sink.Finish(err); err == nil {
			c.err = finishErr
		}
	}
	c.sink = nil
}

// reportCRCs only warns, since a tool may change content and leave the id as it was.
func reportCRCs(copies []memberCopy, found *findings) {
	var wrong []*Member
	credible := false
	for i := range copies {
		c := &copies[i]
		if c.summing && c.err == nil {
			matches := c.crc == c.member.crc
			credible = credible || c.member.crcKind == certainCRC || matches && c.member.Size > 0
			if !matches {
				wrong = append(wrong, c.member)
			}
		}
	}
	if credible && len(wrong) > 0 {
		found.warn(fault.Corrupt("content does not match the CRC-32 that was stored for it; it was damaged or edited in place"), wrong...)
	}
}
