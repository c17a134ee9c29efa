package objects

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/write/draft"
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
	// Settling waits until the values are sure to be merged, since the words may do better.
	isTangled := false
	start, err := doc.HostOf(old, docs)
	if err == nil {
		doc.MergeOnto(start, old, docs, func(c doc.Conflict) int {
			_, isInData := c.Path.Cut("#data")
			isTangled = isTangled || isInData
			return c.Mods[0]
		})
	}
	if (err != nil || isTangled) && b.MergeWords != nil && old != nil {
		if isDone, err := b.mergeWords(ctx, base, mods, target); isDone || err != nil {
			return err
		}
	}
	if err != nil {
		return errors.New("more than one changes data that has no named values")
	}
	// What no value shows must come from the mod that has changed it.
	if i := slices.Index(docs, start); i >= 0 && old != nil {
		if err := b.overwrite(ctx, mods[i], target, false); err != nil {
			return fmt.Errorf("it %w: %v", errNotCarried, withoutFile(err))
		}
	}
	b.noteLinkOrder(old, docs, target)
	return b.patch(ctx, old, docs, mods, target)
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

// settleAmong is settle for a conflict whose Mods are places in a list of claims.
func (b *build) settleAmong(c doc.Conflict, mods []claim) int {
	var claims []claim
	for _, i := range c.Mods {
		claims = append(claims, mods[i])
	}
	return slices.Index(mods, b.settle(c.Path, c.Why, claims, c.Values...))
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

// mergeWords merges the binary data by its words, and the properties by their values. It does
// nothing to data of different lengths, nor to code, dialogue or pictures, which a splice would ruin.
func (b *build) mergeWords(ctx context.Context, base claim, mods []claim, target int32) (isDone bool, _ error) {
	kinds := base.part().Kinds()
	if base.isDefinition(base.ref) || slices.Contains(exports.TextureClasses, base.class(base.ref)) || kinds[len(kinds)-1].IsDialogue {
		return false, nil
	}
	kinds = slices.DeleteFunc(kinds, func(k *doc.Kind) bool { return k.Region != doc.Properties })
	var contents []draft.Content
	var docs []*doc.Document
	for _, c := range append([]claim{base}, mods...) {
		data, err := b.binaryInHost(ctx, c)
		if err != nil {
			return false, fmt.Errorf("it %w: %v", errNotCarried, withoutFile(err))
		}
		d, err := c.part().OpenAs(ctx, kinds)
		if contents, docs = append(contents, bytes.NewReader(data)), append(docs, d); err != nil || int64(len(data)) != contents[0].Size() {
			return false, err
		}
	}
	merged, err := b.MergeWords(ctx, contents[0], contents[1:], func(c doc.Conflict) int { return b.settleAmong(c, mods) })
	if err != nil {
		return false, err
	}
	data, errRead := io.ReadAll(io.NewSectionReader(merged, 0, merged.Size()))
	own, errOwn := b.host.read(ctx, target)
	if err := errors.Join(errRead, errOwn); err != nil {
		return false, err
	}
	b.host.part(target).Store(slices.Concat(own.Data[:own.End], data))
	return true, b.patch(ctx, docs[0], docs[1:], mods, target)
}

// binaryInHost returns the binary data of a version's export with the host's numbers.
func (b *build) binaryInHost(ctx context.Context, from claim) ([]byte, error) {
	e, err := from.read(ctx, from.ref)
	if err != nil {
		return nil, err
	}
	return b.carrier(from.Version).carryRange(e, e.binary(), 0)
}

// CarryRange returns a range of an export's binary data with the numbers that its names and
// objects have in another version of the package. Its file offsets stay as they are.
func CarryRange(ctx context.Context, from doc.Part, span schema.Range, to doc.Part) ([]byte, error) {
	c, err := newCarrier(Of(from.File), Of(to.File))
	if err != nil {
		return nil, err
	}
	c.isExact = true
	data, err := from.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	e, err := c.from.parse(ctx, int32(from.Member.Index), data)
	if err != nil {
		return nil, err
	}
	return c.carryRange(e, span, e.Origin+span.Start)
}

// carryRange relinks a range of binary data that is to lie at the file offset origin.
func (c *carrier) carryRange(e *export, span schema.Range, origin int64) ([]byte, error) {
	part := export{in: e.in, Export: e.Export, Contents: e.Contents, unlaid: e.unlaid}
	hasDefaults := e.Defaults > 0 && span.End > e.Defaults
	if hasDefaults {
		part.defaults, span.End = e.defaults, e.Defaults
	}
	part.Links = e.linksIn(span)
	if err := part.checkNumbers(); err != nil {
		return nil, err
	}
	for _, ref := range part.objects() {
		if _, err := c.place(ref); err != nil {
			return nil, fmt.Errorf("it refers to %s: %w", c.from.describe(ref), err)
		}
	}
	if err := c.checkUnknowns(&part); err != nil {
		return nil, err
	}
	out := c.appendRange(nil, &part, span, origin)
	if hasDefaults {
		out = append(out, c.tags(e.defaults)...)
	}
	return out, nil
}
