package text

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/format/talktable"
	"example.com/kdump/internal/write/draft"
)

// Strings gives the text of the string ids in a package. It reads no table until
// it is asked, and decodes only what it is asked for. It is safe for concurrent
// use, and a nil Strings finds nothing.
type Strings struct {
	own func() *index
	// ofGame has an index for each of the game's files, the first to be asked first.
	ofGame func() []func() *index
}

// NewStrings returns the strings of a package and its game, which may be nil.
// The language is English if it is empty.
func NewStrings(ctx context.Context, a *decompress.Archive, g *game.Game, language string) *Strings {
	language = cmp.Or(language, english)
	type key struct {
		file     *decompress.Archive
		language string
	}
	return &Strings{
		own: sync.OnceValue(func() *index { return newIndex(ctx, a, language) }),
		ofGame: sync.OnceValue(func() (indexes []func() *index) {
			files := g.TalkTables(a, func(stem string) bool { return SameLanguage(cmp.Or(languageInName(stem), english), language) })
			for _, file := range slices.Backward(files) {
				indexes = append(indexes, game.Once(g, key{file, language}, func() func() *index {
					return sync.OnceValue(func() *index { return newIndex(ctx, file, language) })
				}))
			}
			return indexes
		}),
	}
}

// Lines returns the Lookup of a file's one Strings.
func Lines(ctx context.Context, f *doc.File) func(id int32) (string, bool) {
	return stringsOf(ctx, f, cmp.Or(f.Language, english)).Lookup
}

func stringsOf(ctx context.Context, f *doc.File, language string) *Strings {
	type key string
	return doc.Shared(f, key(code(language)), func() *Strings { return NewStrings(context.WithoutCancel(ctx), f.Original, f.Game, language) })
}

// Translations yields the text of an id in each language that a file or its game has, English first.
func Translations(ctx context.Context, f *doc.File, id int32) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, names := range languages {
			if text, found := stringsOf(ctx, f, names[0]).Lookup(id); found && !yield(text) {
				return
			}
		}
	}
}

// Lookup returns the text of an id: from the package's own tables, or else from
// the game's. Of two genders, it gives the one that is stored first.
func (s *Strings) Lookup(id int32) (text string, found bool) {
	if s == nil || id <= 0 { // the values that stand for no string
		return "", false
	}
	if text, found := s.own().lookup(id); found {
		return text, true
	}
	for _, index := range s.ofGame() {
		if text, found := index().lookup(id); found {
			return text, true
		}
	}
	return "", false
}

// An index finds the entries of one file's tables in one language.
type index struct {
	limits decompress.Limits
	places map[int32]place
}

type place struct {
	table *talktable.Table
	entry int
}

// newIndex leaves out what is damaged: the text only explains an id, and verify tells of damage.
func newIndex(ctx context.Context, a *decompress.Archive, language string) *index {
	f := new(doc.Table).NewFile(draft.New(a), doc.Options{})
	tables := slices.DeleteFunc(Tables(f), func(p doc.Part) bool {
		return !SameLanguage(cmp.Or(LanguageOf(a, p.Member), english), language)
	})
	x := &index{limits: a.Options().Limits}
	if len(tables) == 0 {
		return x
	}
	_ = eachTable(ctx, f, tables, func(t *Table) error {
		if store, ok := t.store.(interface{ coded() *talktable.Table }); ok {
			x.add(store.coded())
		}
		return nil
	}, func(error) {})
	return x
}

func (t talk) coded() *talktable.Table { return t.table }

func (x *index) add(table *talktable.Table) {
	if x.places == nil {
		x.places = make(map[int32]place, table.Len())
	}
	for i := range table.Len() {
		if _, known := x.places[table.ID(i)]; !known {
			x.places[table.ID(i)] = place{table, i}
		}
	}
}

func (x *index) lookup(id int32) (string, bool) {
	p, found := x.places[id]
	if !found {
		return "", false
	}
	units, err := p.table.Text(tlk.NewDecoder(x.limits.Block, x.limits.Block, 0), p.entry)
	return wtf8.Valid(wtf8.FromUnits(units)), err == nil
}
