package find

import (
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/job/runner"
)

// values searches the documents: their values, what those stand for, and their paths.
func (f *fileSearch) values() error {
	// Each item of a list repeats its path, so a small file could make any amount of them.
	const pathBytesPerByte = 256 // several times what real files have
	limit := f.file.Limits().Shared
	pathBytes := -max(exports.PlainSize(f.archive), f.archive.MemberSize) * pathBytesPerByte
	return f.eachValue(nil, func(p doc.Part, c *doc.Cursor) error {
		if pathBytes += int64(len(c.PathBytes())); pathBytes > limit {
			return fault.OverLimit("shared", limit, "the paths of its values repeat long names")
		}
		about := doc.AboutOf(c.Node)
		if about.IsUntyped {
			f.untyped++
		}
		if !f.pattern.matches(c.Text()) && !f.pattern.matchesBytes(c.PathBytes()) && (about.Note == "" || !f.matchesLine(about.Note)) {
			return nil
		}
		hit := hitOf(p, c)
		_ = f.pattern.mark(&hit) || f.pattern.markWhere(&hit) // a match may not show once it is quoted
		return f.add(hit)
	})
}

// isSearched leaves out dialogue, which is searched as text, and the headers, which repeat the names.
func isSearched(k *doc.Kind) bool { return !k.IsDialogue && k.Region != doc.Header }

// eachValue visits the values of the selected parts. mayHold, unless it is nil, passes over
// a part by its bytes. It is asked once without a kind, and then for each.
func (f *fileSearch) eachValue(mayHold func(doc.Part, *doc.Kind, []byte) bool, visit func(doc.Part, *doc.Cursor) error) error {
	ctx := f.task.Context
	g, leave := f.games.Visit(f.task.Path)
	defer leave()
	f.file.Game = g
	parts := slices.DeleteFunc(f.selectFrom(f.file.Parts()), func(p doc.Part) bool { return !p.IsExport() && !slices.ContainsFunc(p.Kinds(), isSearched) })
	return f.file.Each(ctx, parts, func(p doc.Part, err error) error {
		if f.damaged(err); err != nil {
			return ctx.Err()
		}
		data, _ := p.Bytes(ctx)
		if mayHold != nil && !mayHold(p, nil, data) {
			return nil
		}
		d, err := p.OpenAs(ctx, slices.DeleteFunc(p.Kinds(), func(k *doc.Kind) bool {
			return !isSearched(k) || mayHold != nil && !mayHold(p, k, data)
		}))
		if runner.EndsFile(err) {
			return err
		}
		f.damaged(err)
		for c := range doc.Walk("", d) {
			if err := visit(p, c); err != nil {
				return err
			}
		}
		f.flushIfLate()
		return ctx.Err()
	})
}

// hitOf spells a value as props shows it.
func hitOf(p doc.Part, c *doc.Cursor) Hit {
	return Hit{Member: p.Name(), In: Props, Where: string(c.Path()), Value: doc.Show(c.Node)}
}
