// Package config is the kind of Mass Effect's Coalesced config. A path is a file, a
// section and a key, with an index if the key has several values.
package config

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/format/coalesced"
)

// Kind is that of a config in any of the three formats.
var Kind = &doc.Kind{Name: "config", Region: doc.Data, Holds: holds, Open: open}

func holds(p doc.Part) bool {
	if !p.IsLoose() && (p.Member == nil || !p.File.Original.HoldsArchives() || !p.HasExtension(".bin")) {
		return false
	}
	// One that has the name is held even if its start is damaged, so that it is not passed over.
	name := strings.ToLower(p.FileName())
	return p.HasExtension(".bin") && (strings.HasPrefix(name, "coalesced") || strings.HasPrefix(name, "default_dlc_")) || coalesced.Is(p.Head(12))
}

type document struct {
	part      doc.Part
	config    *coalesced.Config
	isChanged bool
}

func open(ctx context.Context, p doc.Part) (doc.Doc, error) {
	data, err := p.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	config, err := coalesced.Read(data, p.File.Limits())
	return &document{part: p, config: config}, err
}

// types has the type of a value for each action, which is how a row tells that.
var types = []string{
	coalesced.Replace: "replace", coalesced.Clear: "clear", coalesced.Add: "string", coalesced.AddUnique: "add-unique", coalesced.Remove: "remove",
}

// A group is the items of one name, which a document has as one node.
type group[T any] struct {
	name  string
	items []T
}

func grouped[T any](items []T, nameOf func(T) (name string, isShown bool)) (groups []group[T]) {
	at := make(map[string]int, len(items))
	for i, item := range items {
		name, isShown := nameOf(item)
		if !isShown {
			continue
		}
		if g, ok := at[name]; ok {
			groups[g].items = append(groups[g].items, item)
		} else {
			at[name], groups = len(groups), append(groups, group[T]{name, items[i : i+1 : i+1]})
		}
	}
	return groups
}

// filesOf names each file without its folders, unless another has that name too.
func filesOf(c *coalesced.Config) []group[*coalesced.File] {
	paths := map[string]string{} // empty if there are several
	for _, f := range c.Files {
		if other, ok := paths[f.Name()]; !ok {
			paths[f.Name()] = f.Path
		} else if other != f.Path {
			paths[f.Name()] = ""
		}
	}
	return grouped(c.Files, func(f *coalesced.File) (string, bool) {
		if paths[f.Name()] == "" {
			return f.Path, true
		}
		return f.Name(), true
	})
}

func sectionsOf(files []*coalesced.File) []group[*coalesced.Section] {
	var all []*coalesced.Section
	for _, f := range files {
		all = append(all, f.Sections...)
	}
	return grouped(all, func(s *coalesced.Section) (string, bool) { return s.Name, s.IsShown() })
}

func entriesOf(sections []*coalesced.Section) (all []coalesced.Entry) {
	if len(sections) == 1 {
		return sections[0].Entries
	}
	for _, s := range sections {
		all = append(all, s.Entries...)
	}
	return all
}

func (d *document) Root() doc.Node {
	files := filesOf(d.config)
	return doc.NewLazy("", doc.Keyed, "config of "+string(d.config.Format), len(files), func(i int) doc.Node {
		sections := sectionsOf(files[i].items)
		return fileNode{doc.NewLazy(doc.Name(files[i].name), doc.Keyed, "file", len(sections), func(i int) doc.Node {
			return newSectionNode(sections[i].name, entriesOf(sections[i].items))
		}), files[i].items[0].Path}
	})
}

// A fileNode brings its path along into another config.
type fileNode struct {
	*doc.Plain
	path string
}

// A sectionNode groups its entries by key only once they are asked for, since most
// sections are only compared.
type sectionNode struct {
	*doc.Plain
	entries []coalesced.Entry
	keys    []group[coalesced.Entry]
}

func newSectionNode(name string, entries []coalesced.Entry) *sectionNode {
	return &sectionNode{Plain: doc.NewBranch(doc.Name(name), doc.Keyed, "section"), entries: entries}
}

func (n *sectionNode) Len() int {
	if n.keys == nil {
		n.keys = grouped(n.entries, func(e coalesced.Entry) (string, bool) { return e.Key, e.Action != coalesced.Comment })
	}
	return len(n.keys)
}

func (n *sectionNode) Parts() iter.Seq[doc.Node] { return doc.PartsOf(n) }

// At makes a key of several values a Whole, since their order and their actions depend on each other.
func (n *sectionNode) At(i int) doc.Node {
	n.Len()
	step, values := doc.Name(n.keys[i].name), n.keys[i].items
	if len(values) == 1 {
		return leafOf(step, values[0])
	}
	return doc.NewLazy(step, doc.Whole, "values", len(values), func(i int) doc.Node { return leafOf(doc.Index(i), values[i]) })
}

func (n *sectionNode) Matches(other doc.Node) bool {
	o, ok := other.(*sectionNode)
	return ok && slices.EqualFunc(n.entries, o.entries, sameEntry) || doc.SameParts(n, other)
}

func sameEntry(a, b coalesced.Entry) bool {
	return a.Key == b.Key && a.Action == b.Action && a.Value == b.Value
}

// leafOf has the action as its type. As a note, it could not be told from the value's own end.
func leafOf(step doc.Step, e coalesced.Entry) doc.Node {
	return doc.NewLeaf(step, types[e.Action], e.Value)
}

// SameRest compares the comments, which only ME2's format has.
func (d *document) SameRest(other doc.Doc) bool {
	o, ok := other.(*document)
	return ok && slices.Equal(d.comments(), o.comments())
}

func (d *document) comments() (lines []string) {
	for _, f := range d.config.Files {
		for _, s := range f.Sections {
			for _, e := range s.Entries {
				if e.Action == coalesced.Comment && strings.TrimSpace(e.Value) != "" {
					lines = append(lines, strings.TrimSpace(e.Value))
				}
			}
		}
	}
	return lines
}

func (d *document) Mismatch(other doc.Doc) error {
	if o, ok := other.(*document); ok && o.config.Format != d.config.Format {
		return fmt.Errorf("one is a config of %s, and one of %s", d.config.Format, o.config.Format)
	}
	return nil
}
