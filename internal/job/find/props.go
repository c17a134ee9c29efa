package find

import (
	"strconv"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/text"
)

// props searches the values of properties, and their names.
func (f *fileSearch) props() error {
	// Each element of an array repeats its path, so a small file could make any amount of them.
	const pathBytesPerByte = 64 // several times what real packages have
	limit := f.archive.Options().Limits.Shared
	pathBytes := -exports.PlainSize(f.archive) * pathBytesPerByte
	return f.eachLeaf(nil, func(e *props.Export, leaf *props.Leaf, lines *text.Strings) error {
		hit := leafHit(e, leaf, lines)
		pathBytes += int64(len(hit.Where))
		if pathBytes > limit {
			return fault.OverLimit("shared", limit, "the paths of its properties repeat long names")
		}
		if f.pattern.mark(&hit) || f.pattern.markWhere(&hit) || f.matchesUnquoted(leaf, lines) {
			return f.add(hit)
		}
		return f.task.Context.Err()
	})
}

// matchesUnquoted finds a string as it is, without its quotes and their escapes.
func (f *fileSearch) matchesUnquoted(leaf *props.Leaf, lines *text.Strings) bool {
	var plain []string
	if value, ok := leaf.Value.(string); ok {
		plain = []string{value}
	} else if id, ok := leaf.StringID(); ok {
		line, _ := lines.Lookup(id)
		plain = []string{leaf.Shown(), line}
	}
	for _, value := range plain {
		if _, ok := f.pattern.match(value); ok && value != "" {
			return true
		}
	}
	return false
}

// eachLeaf visits the values of the exports that hold any of the numbers, or of all if that is nil.
func (f *fileSearch) eachLeaf(numbers []int32, visit func(*props.Export, *props.Leaf, *text.Strings) error) error {
	g, leave := f.games.Visit(f.task.Path)
	defer leave()
	lines := text.NewStrings(f.task.Context, f.archive, g, f.Language)
	reader := props.NewReader(f.archive, f.archive.Options().Limits).UseGame(g)
	return reader.EachHolding(f.task.Context, f.selectFrom(f.archive.Members()), numbers, func(e *props.Export, _ *kaitai.Stream) error {
		f.damaged(e.Err)
		for leaf := range e.Leaves() {
			if err := visit(e, leaf, lines); err != nil {
				return err
			}
		}
		f.flushIfLate()
		return nil
	})
}

// leafHit spells a value as props shows it.
func leafHit(e *props.Export, leaf *props.Leaf, lines *text.Strings) Hit {
	hit := Hit{Member: e.Name, In: Props, Where: leaf.Path(), Value: leaf.Shown()}
	if id, ok := leaf.StringID(); ok {
		if line, ok := lines.Lookup(id); ok {
			hit.Value += " " + strconv.Quote(line)
		}
	}
	return hit
}
