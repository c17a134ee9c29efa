// Package soundness tells whether members can be read as what they are, by parsing
// each with the kinds that hold it.
package soundness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/lines"
	"example.com/kdump/internal/format/layout"
)

// headSize is as much as any kind looks at to know a member, or to skim it.
const headSize = 8 << 10

// A verdict is what parsing one part has found. Its kind is nil if none holds the part.
type verdict struct {
	member *decompress.Member
	kind   *doc.Kind
	err    error
	// isStranger is set if the part does not even start as its name or class says.
	isStranger bool
	// isMisfit is set if err is only that of [doc.Kind.Misfit].
	isMisfit bool
}

// isBroken is false for a reference that leads nowhere and for a misfit, both of which real mods have.
func (v verdict) isBroken() bool {
	return v.err != nil && !v.isMisfit && !errors.Is(v.err, fault.ErrBadReference)
}

// needsAll reports whether a part of these kinds cannot be judged by its head.
func needsAll(held []*doc.Kind) bool {
	return slices.ContainsFunc(held, func(k *doc.Kind) bool { return k.Skim == nil }) || len(held) > 1
}

// A skimmer is a Doc that can find most damage at a fraction of what reading all of it takes.
type skimmer interface{ Skim() error }

// tellsOfExport reports whether opening an export as a kind can find damage that checking the tables does not.
func tellsOfExport(k *doc.Kind) bool {
	return k.Region == doc.Properties || k.IsDialogue || k.Skim != nil
}

// judge is given all of a part, or only its head if that will do. A quick one takes a skimmer's word.
func judge(ctx context.Context, p doc.Part, held []*doc.Kind, size int64, isQuick bool) verdict {
	if len(held) == 0 {
		return verdict{}
	}
	v := verdict{member: p.Member, kind: held[len(held)-1]}
	if !needsAll(held) {
		v.err, held = v.kind.Skim(p.Head(headSize), size), nil
	}
	for _, k := range held {
		if isQuick && p.IsExport() && !tellsOfExport(k) {
			continue
		}
		opened, err := k.Open(ctx, p)
		if quick, ok := opened.(skimmer); err == nil && ok && isQuick {
			err = quick.Skim()
		} else if damaged, ok := opened.(doc.Damaged); err == nil && ok {
			err = damaged.Damage()
		}
		if v.err = cmp.Or(err, v.err); v.isBroken() {
			break // later regions fail for the same damage
		}
	}
	isForeign := errors.Is(v.err, fault.ErrForeign)
	if v.err = p.Locate(v.err); !errors.Is(v.err, decompress.ErrCorrupt) {
		v.err = nil // a variant that kdump does not know, or one past a limit, may be sound
	}
	v.isStranger = v.err != nil && (isForeign || p.IsExport() || !kinds.Table.IsLoose("", p.Head(headSize)))
	if !v.isBroken() {
		if err := p.Misfit(ctx, held); err != nil && !errors.Is(err, layout.ErrNoData) {
			v.err, v.isMisfit, v.isStranger = err, true, false
		}
	}
	return v
}

// IsPlainText reports whether an archive is a loose text, in which there is nothing to check.
func IsPlainText(a *decompress.Archive) bool {
	return a.IsLoose() && slices.Contains(kinds.Open(a, doc.Options{}).Part(nil).Kinds(), lines.Kind)
}

// Verify is [decompress.Archive.Verify], and parses the members while they are decoded.
func Verify(ctx context.Context, a *decompress.Archive) decompress.Report {
	if !a.HasMembers() || a.HoldsArchives() { // what an SFAR holds is verified as files
		report := a.Verify(ctx)
		if p := kinds.Open(a, doc.Options{}).Part(nil); a.IsLoose() {
			if v := judge(ctx, p, p.Kinds(), a.StoredSize, false); v.err != nil {
				report = append(report, decompress.Problem{Err: v.err, Warning: !v.isBroken() || v.isStranger})
			}
		}
		return report
	}
	c := &checker{ctx: ctx, archive: a}
	report := a.VerifyEach(ctx, func(m *decompress.Member) (decompress.Sink, error) { return &sink{checker: c, member: m}, nil })
	return append(report, c.problems()...)
}

// problems takes strangers for broken only among sound members. If half are strangers,
// names may mean something else in this archive, and if all are, they plainly do.
func (c *checker) problems() (report decompress.Report) {
	slices.SortFunc(c.faults, func(a, b verdict) int { return a.member.Index - b.member.Index })
	var strangers []*decompress.Member
	for _, v := range c.faults {
		if v.isStranger && v.isBroken() {
			strangers = append(strangers, v.member)
		}
	}
	if c.sound == 0 && len(strangers) == len(c.faults) {
		return nil
	}
	isForeign := len(strangers) > 0 && len(strangers) >= c.sound
	for _, v := range c.faults {
		if !isForeign || !v.isStranger || !v.isBroken() {
			report = append(report, decompress.Problem{Err: v.err, Members: []*decompress.Member{v.member}, Warning: !v.isBroken()})
		}
	}
	if isForeign {
		err := fmt.Errorf("%s: many members do not hold what their names or classes say", c.archive.Options().Name)
		report = append(report, decompress.Problem{Err: err, Members: strangers, Warning: true})
	}
	return report
}

// A checker is the state of one Verify, whose sinks run side by side.
type checker struct {
	ctx     context.Context
	archive *decompress.Archive

	mu     sync.Mutex
	idle   []*doc.File // each is for one goroutine at a time
	sound  int
	faults []verdict
}

func (c *checker) withFile(use func(*doc.File) verdict) {
	var f *doc.File
	c.mu.Lock()
	if last := len(c.idle) - 1; last >= 0 {
		f, c.idle = c.idle[last], c.idle[:last]
	}
	c.mu.Unlock()
	if f == nil {
		f = kinds.Open(c.archive, doc.Options{})
	}
	v := use(f)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, f)
	if v.err != nil {
		v.err = inWords(v.err)
		c.faults = append(c.faults, v)
	}
	if v.kind != nil && v.kind != lines.Kind && v.member.Size > 0 && !v.isBroken() { // any bytes pass for a text
		c.sound++
	}
}

// inWords returns an error without its cause, since a parser's holds on to all the bytes that it was reading.
func inWords(err error) error {
	located := fault.From(err)
	var kept error
	if errors.Is(err, fault.ErrBadReference) {
		kept = fault.ErrBadReference
	}
	located.Err = fault.Mark(located.Err.Error(), kept)
	return located
}

// A sink keeps a member's head, and the rest only if its kinds need that.
type sink struct {
	*checker
	member           *decompress.Member
	data             []byte
	held             []*doc.Kind
	isKnown, isWhole bool
}

func (s *sink) Write(p []byte) (int, error) {
	rest := p
	if !s.isKnown {
		n := min(len(p), headSize-len(s.data))
		s.data, rest = append(s.data, p[:n]...), p[n:]
		if len(rest) > 0 {
			s.withFile(func(f *doc.File) verdict { s.identify(f); return verdict{} })
		}
	}
	if s.isWhole {
		s.data = append(s.data, rest...)
	}
	return len(p), nil
}

func (s *sink) identify(f *doc.File) {
	s.held, s.isKnown = f.Part(s.member).With(s.data).Kinds(), true
	if s.isWhole = needsAll(s.held); s.isWhole && s.member.Size > f.Limits().Tables {
		s.held, s.isWhole = nil, false
	} else if s.isWhole {
		s.data = slices.Grow(s.data, int(s.member.Size)-len(s.data))
	}
}

func (s *sink) Finish(failed error) error {
	if failed == nil {
		s.withFile(func(f *doc.File) verdict {
			if !s.isKnown {
				s.identify(f)
			}
			return judge(s.ctx, f.Part(s.member).With(s.data), s.held, s.member.Size, true)
		})
	}
	return nil
}
