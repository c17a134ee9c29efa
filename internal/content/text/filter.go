package text

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/internal/content/doc"
)

// ErrNoLanguage is for a .tlk file that a LanguageFilter can neither take nor rule out.
var ErrNoLanguage = errors.New("is left out, since only a name such as BIOGame_INT.tlk would tell its language")

// A LanguageFilter selects the tables of one language from all the archives of
// a run. It is safe for concurrent use.
type LanguageFilter struct {
	// Language is empty to select every table.
	Language string

	mu       sync.Mutex
	selected bool
	others   map[string]bool
}

// Each yields the entries of those of a file's Tables that are selected, in stored
// order, and keeps none. It passes the damage that it can read on from to damaged.
func (f *LanguageFilter) Each(ctx context.Context, file *doc.File, tables []doc.Part, yield func(*Table, Entry) error, damaged func(error)) error {
	if a := file.Original; f.Language != "" && len(tables) > 0 && KindsOf(a.File).Talk {
		if LanguageOf(a, tables[0].Member) == "" {
			return ErrNoLanguage
		}
		// A talk table's name tells its language, so the others need not be read.
		tables = slices.DeleteFunc(slices.Clone(tables), func(p doc.Part) bool { return !f.selects(LanguageOf(a, p.Member)) })
	}
	return eachTable(ctx, file, tables, func(t *Table) error {
		if !f.selects(t.Language) {
			return nil
		}
		return t.store.each(ctx, func(e Entry) error { return yield(t, e) })
	}, damaged)
}

func (f *LanguageFilter) selects(language string) bool {
	if f.Language == "" {
		return true
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if SameLanguage(language, f.Language) {
		f.selected = true
		return true
	}
	if f.others == nil {
		f.others = map[string]bool{}
	}
	f.others[fmt.Sprintf("%.20s", language)] = true
	return false
}

// Err names the languages that there were, if the one asked for was not among them.
func (f *LanguageFilter) Err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.selected || len(f.others) == 0 {
		return nil
	}
	return fmt.Errorf("no text is in the language %q; there is %s", f.Language, strings.Join(slices.Sorted(maps.Keys(f.others)), ", "))
}
