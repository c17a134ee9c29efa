package find

import (
	"strconv"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/text"
)

// props searches the values of properties, and their names.
func (f *fileSearch) props() error {
	// Each element of an array repeats its path, so a small file could make any amount of them.
	limit := f.task.Options.Limits.WithDefaults().Shared
	pathBytes := -exports.PlainSize(f.archive) * 16
	lines := f.lines()
	return f.eachLeaf(f.selectFrom(f.archive.Members()), nil, func(e *props.Export, leaf *props.Leaf) error {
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

// lines gives the text of the package's string ids.
func (f *fileSearch) lines() *text.Strings {
	return text.NewStrings(f.task.Context, f.archive, f.finder.Around(f.task.Path), f.Language)
}

// eachLeaf visits the values of the exports that hold any of the numbers, or of all if that is nil.
func (f *fileSearch) eachLeaf(members []*decompress.Member, numbers []int32, visit func(*props.Export, *props.Leaf) error) error {
	reader := props.NewReader(f.archive, f.task.Options.Limits).UseGame(f.finder.Around(f.task.Path))
	return reader.EachHolding(f.task.Context, members, numbers, func(e *props.Export, _ *kaitai.Stream) error {
		f.damaged(e.Err)
		for leaf := range e.Leaves() {
			if err := visit(e, leaf); err != nil {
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
