package soundness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
)

// CheckDraft refuses the files that a draft was given as they are, if they are broken.
// One that is no worse than the member it replaces, a new one that does not even
// start as its name says, and a bad reference are let through; warn is told of the last.
func CheckDraft(ctx context.Context, d *draft.Draft, o decompress.Options, warn func(error)) error {
	var refusals []error
	refuse := func(v verdict) {
		if v.isBroken() {
			refusals = append(refusals, d.Risk("%w", v.err))
		}
		if v.err != nil && (d.Anyway || !v.isBroken()) {
			warn(v.err)
		}
	}
	if d.Original != nil {
		f := kinds.Open(d.Original, doc.Options{})
		for _, m := range d.Replaced() {
			v, err := judgeContent(ctx, f.Part(m), d.Replacement(m))
			if err != nil {
				return err
			}
			if v.err != nil && !(v.isStranger && wasBroken(ctx, f.Part(m))) {
				refuse(v)
			}
		}
	}
	verdicts := make([]verdict, len(d.Added))
	var judging errgroup.Group
	judging.SetLimit(min(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), mostAtOnce))
	for i, added := range d.Added {
		judging.Go(func() (err error) {
			verdicts[i], err = judgeAdded(ctx, added, o)
			return err
		})
	}
	if err := judging.Wait(); err != nil {
		return err
	}
	for _, v := range verdicts {
		refuse(v)
	}
	return cmp.Or(ctx.Err(), errors.Join(refusals...))
}

// mostAtOnce bounds how many added files are in memory, however many cores there are.
const mostAtOnce = 4

// judgeAdded has no verdict on a file that does not even start as a member of some kind.
func judgeAdded(ctx context.Context, added draft.Addition, o decompress.Options) (verdict, error) {
	if err := ctx.Err(); err != nil {
		return verdict{}, err
	}
	head, err := readStart(added.Content, headSize)
	if err != nil || !kinds.Table.IsLoose("", head) {
		return verdict{}, err
	}
	content := added.Content
	if content.Size() <= headSize {
		content = bytes.NewReader(head) // each read of a file opens it
	}
	a, err := kinds.Loose(added.Label, content, o)
	if err != nil || !a.IsLoose() { // it is an archive itself, or is blank
		return verdict{}, nil
	}
	v, err := judgeContent(ctx, kinds.Open(a, doc.Options{}).Part(nil), content)
	if v.err == nil || v.isStranger {
		return verdict{}, err
	}
	v.err = inWords(v.err)
	return v, err
}

func readStart(content draft.Content, size int64) ([]byte, error) {
	data := make([]byte, min(size, content.Size()))
	return data, feed.ReadAt(content, data, 0)
}

func wasBroken(ctx context.Context, p doc.Part) bool {
	content, err := p.Content()
	if err != nil {
		return true
	}
	v, err := judgeContent(ctx, p, content)
	return err != nil || v.isBroken() || content.Size() == 0
}

// judgeContent is judge for a part as it would be with the content, of which it reads what it needs.
func judgeContent(ctx context.Context, p doc.Part, content draft.Content) (verdict, error) {
	read := func(size int64) (doc.Part, error) {
		data, err := readStart(content, size)
		return p.With(data), err
	}
	given, err := read(headSize)
	held := given.Kinds()
	if err == nil && needsAll(held) && content.Size() > headSize {
		if content.Size() > p.File.Limits().Tables {
			return verdict{}, nil
		}
		given, err = read(content.Size())
	}
	if err != nil {
		return verdict{}, err
	}
	v := judge(ctx, given, held, content.Size(), false)
	if !v.isBroken() {
		if err := p.LosesLayout(ctx, given); err != nil {
			v.err, v.isMisfit = err, false
		}
	}
	return v, ctx.Err()
}
