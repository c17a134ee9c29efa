package objects

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/write/draft"
)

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
