package objects

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"example.com/kdump/internal/content/doc"
)

const (
	wholeExport doc.Path = "the whole member"
	binaryData  doc.Path = "binary data"
)

// overwrite gives an export of the host the contents of a mod's, relinked, and its header too if that is asked for.
func (b *build) overwrite(ctx context.Context, from claim, target int32, withHeader bool) error {
	if from.Version == b.host {
		return nil
	}
	return b.host.Atomically(func() error {
		c := b.carrier(from.Version)
		c.replace(from.ref, target)
		c.copies[0].keepsHeader = !withHeader
		return c.followAndWrite(ctx)
	})
}

// mergeContents gives an export of the host what the mods have made of it. base has no Version if they all add it.
func (b *build) mergeContents(ctx context.Context, base claim, mods []claim, target int32) {
	member := b.host.part(target).Name()
	take := func(c claim) {
		if err := b.overwrite(ctx, c, target, false); err != nil {
			b.lose(c.Version, b.host, member, wholeExport, err)
		}
	}
	switch own := slices.IndexFunc(mods, func(c claim) bool { return c.Version == b.host }); {
	case b.host.is(target, shaderCache) && (len(mods) > 1 || own < 0):
		for _, c := range mods {
			if c.Version == b.host {
				continue
			}
			if err := b.host.Atomically(func() error { return b.carrier(c.Version).addShaders(ctx, c.ref, nil) }); err != nil {
				b.lose(c.Version, b.host, member, binaryData, err)
			}
		}
	case !slices.ContainsFunc(mods[1:], func(c claim) bool { return !sameContents(ctx, mods[0].part(), c.part()) }):
		take(mods[max(own, 0)])
	default:
		before := b.Outcome
		err := b.host.Atomically(func() error { return b.mergeValues(ctx, base, mods, target) })
		if err == nil {
			return
		}
		b.Outcome = before
		winner := b.settle(wholeExport, firstLine(err), mods)
		take(winner)
		if _, isRefusal := errors.AsType[*doc.Refusal](err); isRefusal || errors.Is(err, errNotCarried) {
			// Another host may have the data that could not be carried.
			b.losers = append(b.losers, slices.DeleteFunc(ranksOf(mods), func(rank int) bool { return rank == winner.rank })...)
		}
	}
}

func firstLine(err error) string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return firstLine(joined.Unwrap()[0])
	}
	return withoutFile(err).Error()
}

var errNotCarried = errors.New("cannot be relinked")

// mergeValues merges the documents of an export that the mods have changed in different ways.
func (b *build) mergeValues(ctx context.Context, base claim, mods []claim, target int32) (err error) {
	var old *doc.Document
	if base.Version != nil {
		if old, err = contentsOf(ctx, base.part()); err != nil {
			return err
		}
	}
	docs := make([]*doc.Document, len(mods))
	for i, c := range mods {
		if docs[i], err = contentsOf(ctx, c.part()); err != nil {
			return err
		}
	}
	start, err := doc.HostOf(old, docs)
	tangle, isWhole := tangleIn(start, old, docs, err)
	if (err != nil || tangle != nil) && b.MergeWords != nil && old != nil {
		if isDone, err := b.mergeWords(ctx, base, mods, target); isDone || err != nil {
			return err
		}
	}
	switch {
	case err != nil:
		return errors.New("more than one changes data that has no named values")
	case isWhole:
		// Properties may describe the data, as a texture's size does, so the losers' go too.
		winner := b.settleAmong(*tangle, mods)
		var rest []claim
		for i, c := range mods {
			if i == winner || !slices.Contains(tangle.Mods, i) {
				rest = append(rest, c)
			}
		}
		b.mergeContents(ctx, base, rest, target)
		return nil
	}
	// What no value shows must come from the mod that has changed it. So does binary data
	// that only one changes, with the properties that describe it.
	i := slices.Index(docs, start)
	if i < 0 {
		i = onlyChangerOfData(old, docs)
	}
	if i >= 0 && old != nil {
		if err := b.overwrite(ctx, mods[i], target, false); err != nil && docs[i] == start {
			return fmt.Errorf("it %w: %v", errNotCarried, withoutFile(err))
		}
	}
	b.noteLinkOrder(old, docs, target)
	return b.patch(ctx, old, docs, mods, target)
}

const dataStep doc.Step = "#data"

// tangleIn returns the first conflict in the binary data, without settling it. isWhole says that it is about all of that.
func tangleIn(start, old *doc.Document, docs []*doc.Document, mismatch error) (first *doc.Conflict, isWhole bool) {
	if mismatch == nil {
		doc.MergeOnto(start, old, docs, func(c doc.Conflict) int {
			if rest, isInData := c.Path.Cut(dataStep); isInData && first == nil {
				first, isWhole = &c, rest == ""
			}
			return c.Mods[0]
		})
	}
	return first, isWhole
}

// onlyChangerOfData returns the place of the one document whose binary data is not the old one's, or -1.
func onlyChangerOfData(old *doc.Document, docs []*doc.Document) int {
	last, only := len(docs[0].Sections)-1, -1
	for i, d := range docs {
		if old == nil || d.Sections[last].Kind.Region != doc.Data || doc.Same(old.Sections[last].Root(), d.Sections[last].Root()) {
			continue
		} else if only >= 0 {
			return -1
		}
		only = i
	}
	return only
}

// patch makes in the host's export the changes of the documents, which may have only some of its sections.
func (b *build) patch(ctx context.Context, old *doc.Document, docs []*doc.Document, mods []claim, target int32) error {
	var kinds []*doc.Kind
	for _, section := range docs[0].Sections {
		kinds = append(kinds, section.Kind)
	}
	own, err := b.host.part(target).OpenAs(ctx, kinds)
	if err != nil {
		return err
	}
	edits := doc.MergeOnto(own, old, docs, func(c doc.Conflict) int {
		return b.settleAmong(c, mods)
	})
	return b.host.Apply(ctx, edits)
}

var outputLink = regexp.MustCompile(`^OutputLinks\[\d+\]\.Links`)

// noteLinkOrder tells of an output of a sequence object that several mods lead to more objects.
func (b *build) noteLinkOrder(old *doc.Document, docs []*doc.Document, target int32) {
	adders := map[string]*doc.Document{}
	for _, d := range docs {
		if old == nil || old.Get("OutputLinks") == nil {
			return
		}
		for _, change := range old.Diff(d) {
			output := outputLink.FindString(string(change.Path))
			if first, isKnown := adders[output]; output == "" || change.Old != nil {
				continue
			} else if isKnown && first != d && first != nil {
				b.Warnings = append(b.Warnings, fmt.Errorf("%s: several mods add to %s of %s; all are kept, but their order may matter", b.host.Path(), output, b.host.describe(target)))
				adders[output] = nil
			} else if !isKnown {
				adders[output] = d
			}
		}
	}
}
