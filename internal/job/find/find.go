// Package find searches archives through their compression, with no index: for a
// pattern in names, dialogue, properties and bytes, or for the uses of an object
// or a string id.
package find

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
)

// A Kind is a part of an archive that is searched.
type Kind string

// The kinds that a pattern is looked for in.
const (
	Names Kind = "names"
	Text  Kind = "text"
	Props Kind = "props"
	Bytes Kind = "bytes"
)

// The kinds that a use is found in, besides Props.
const (
	Header  Kind = "header"
	Imports Kind = "imports"
	Raw     Kind = "raw"
)

// Kinds are those that Query.In may have, in the order that they are searched.
var Kinds = []Kind{Names, Text, Props, Bytes}

// A Query says what to look for.
type Query struct {
	// Pattern is literal and blind to case, unless Regex, Hex or CaseSensitive is set.
	Pattern                   string
	Regex, Hex, CaseSensitive bool
	// In is by default Names and Text, or Bytes for Hex.
	In []Kind

	// Uses makes Pattern an object or a string id, and finds what refers to it.
	// ListRaw makes a hit of each raw value that may do so.
	Uses, ListRaw bool

	// Globs, if there are any, select the members.
	Globs inputs.Globs
	// Language selects the dialogue that is searched, and that string ids stand for.
	Language string
	// FirstOnly leaves each file at its first hit.
	FirstOnly bool
}

// A Hit is one match or use. Its strings are as the file has them.
type Hit struct {
	// File is the input's path.
	File string
	// Member is a name that Archive.Find takes, and no other member has. It is
	// empty for an import, an entry of a name table and a .tlk file.
	Member string
	In     Kind
	// Where is a text's key, a property's path, a field of an export's header, an
	// offset such as "0x1F0", "import -4" or "name 12". It is empty for a member's name.
	Where string
	// Number is, if Numbered is set, the offset or the string id that Where spells.
	Number   int64
	Numbered bool
	// Table, if the hit is in a package's "imports" or "names", has it as its Entry, counted from 0.
	Table string
	Entry int

	// Value is the name, the text or the property's value. In Bytes it is the
	// match with the text around it.
	Value string
	// Start and End are the range of the match in Value, or in Where if InWhere is set.
	Start, End int
	InWhere    bool

	// Language and Female are those of a text.
	Language string
	Female   bool
	// Encoding is how Bytes spell the match: "utf-8", "utf-16" or "hex".
	Encoding string
}

// size is about how much memory a hit takes.
func (h *Hit) size() int { return 160 + len(h.Where) + len(h.Value) }

// A Summary sums up a run.
type Summary struct {
	// Hits were found in Files of the inputs.
	Hits, Files int
	// RawArrays counts the values of unknown type that may hide a hit. For a use,
	// only those that hold its number can.
	RawArrays int
}

// A Search is a query that has been checked. It serves one Run.
type Search struct {
	Query
	// A search has a target if it is for uses, and else a pattern.
	target  *target
	pattern *pattern
	// asRead is the pattern for dialogue as a player reads it.
	asRead *pattern
	// isOneWord marks plain letters, which only a tag can hide.
	isOneWord bool

	languages text.LanguageFilter
	// selected is set once the globs have selected a member, and targetSeen once a
	// package had the object.
	selected, targetSeen atomic.Bool
	// accounted is set once a file was searched, or a warning said why not.
	accounted atomic.Bool
}

// New checks a query. Its errors are the user's mistakes.
func New(q Query) (s *Search, err error) {
	if err := text.CheckLanguage(q.Language); err != nil {
		return nil, err
	}
	s = &Search{Query: q, languages: text.LanguageFilter{Language: q.Language}}
	if q.Uses {
		if q.Regex || q.Hex || q.CaseSensitive || len(q.In) > 0 {
			return nil, errors.New("a search for uses takes a whole path or id: no pattern, no case and no places to look in")
		}
		s.target, err = newTarget(q.Pattern)
		return s, err
	}
	for _, kind := range q.In {
		if !slices.Contains(Kinds, kind) {
			return nil, fmt.Errorf("cannot search in %q; expected names, text, props or bytes", kind)
		}
		if q.Hex && kind != Bytes {
			return nil, fmt.Errorf("a pattern in hex searches bytes, and not %s", kind)
		}
	}
	switch {
	case q.ListRaw:
		return nil, errors.New("raw values are listed only in a search for uses")
	case q.Hex:
		s.In = []Kind{Bytes}
	case len(q.In) == 0:
		s.In = []Kind{Names, Text}
	}
	if s.pattern, err = newPattern(s.Query); err != nil {
		return nil, err
	}
	s.asRead = s.pattern
	if plain := text.AsRead(q.Pattern, " "); plain != q.Pattern && plain != "" && !q.Regex && !q.Hex && !strings.ContainsAny(q.Pattern, "{<") {
		s.asRead = wordsPattern([]string{plain}, !q.CaseSensitive)
	}
	s.isOneWord = !q.Regex && !strings.ContainsFunc(q.Pattern, func(r rune) bool { return r > 'z' || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return s, nil
}

// Run searches the inputs, which include those inside an SFAR (inputs.Search.Inside).
// It gives show the hits as they are found, a few of one file at a time, in a fixed
// order and on the caller's goroutine. Faults and warnings go to r.Report.
func (s *Search) Run(ctx context.Context, r runner.Runner, found []inputs.Input, opener kinds.Opener, show func([]Hit)) (summary Summary) {
	isInput := make(map[string]bool)
	for _, in := range found {
		if !in.IsOnDisk() {
			isInput[in.Path] = true
		}
	}
	games := &game.Tour{Finder: opener.Finder}
	defer games.Close()
	r.Each(ctx, found, func(t *runner.Task) error {
		f := &fileSearch{Search: s, task: t, opener: opener, games: games, isInput: isInput, show: show}
		err := f.run()
		t.Then(func() {
			summary.Hits += f.hits
			summary.Files += min(f.hits, 1)
			summary.RawArrays += f.untyped
		})
		return err
	})
	return summary
}

// WhyNone explains a Run without hits, if it found nothing to look at.
func (s *Search) WhyNone() error {
	switch {
	case !s.accounted.Load():
		return fmt.Errorf("nothing was searched, since no file is of a kind that has %s", s.wanted())
	case s.target != nil && s.target.path != "" && !s.targetSeen.Load():
		return fmt.Errorf("no file has or imports the object %q; a search of names lists the paths that hold a word", s.Pattern)
	case len(s.Globs) > 0 && !s.selected.Load() && s.target == nil:
		return fmt.Errorf("no member matches %s; -i takes a glob, and case is ignored without it", &s.Globs)
	}
	return s.languages.Err()
}
