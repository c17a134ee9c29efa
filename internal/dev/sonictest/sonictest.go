// Package sonictest helps to test the kinds of Sonic's parameters, stages and materials.
package sonictest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

// A File is one that knows a single kind, and keeps its warnings.
type File struct {
	*doc.File
	Warnings []string
	t        testing.TB
}

// shared lets all the tests of a package read each template once.
var shared = sync.OnceValue(func() *game.Game {
	return game.NewFinder(context.Background(), nil, decompress.Options{}).Around("")
})

// New opens an archive or a loose member.
func New(t testing.TB, kind *doc.Kind, name string, data []byte, types ...string) *File {
	t.Helper()
	archive, err := open(name, data)
	if err != nil {
		t.Fatal(err)
	}
	f := &File{t: t}
	f.File = (&doc.Table{Kinds: []*doc.Kind{kind}}).NewFile(draft.New(archive), doc.Options{
		Game: shared(), Types: types, Warnings: func(err error) { f.Warnings = append(f.Warnings, err.Error()) }})
	return f
}

// Loose is New for bytes from a fuzzer. It skips the test if they pass for an archive.
func Loose(t testing.TB, kind *doc.Kind, name string, data []byte, types ...string) *File {
	if archive, err := open(name, data); err != nil || !archive.IsLoose() {
		t.Skip()
	}
	return New(t, kind, name, data, types...)
}

func open(name string, data []byte) (*decompress.Archive, error) {
	options := decompress.Options{Name: name, IsLoose: func(string, []byte) bool { return true }}
	return options.NewReader(bytes.NewReader(data), int64(len(data)))
}

// Sample opens a file of testdata/sonic, with or without the templates there.
func Sample(t testing.TB, kind *doc.Kind, name string, withTypes bool) *File {
	if withTypes {
		return New(t, kind, name, samples.Read(t, "sonic/"+name), samples.Path("sonic/types"))
	}
	return New(t, kind, name, samples.Read(t, "sonic/"+name))
}

// Real opens a file of the corpus with some of its templates, or skips the test.
func Real(t testing.TB, kind *doc.Kind, name string, types ...string) *File {
	t.Helper()
	var paths []string
	for _, name := range types {
		paths = append(paths, samples.Corpus(t, "data/templates/"+name))
	}
	data, err := os.ReadFile(samples.Corpus(t, "data/pac/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return New(t, kind, name, data, paths...)
}

// Member returns a member, or the whole of a loose file whatever the name.
func (f *File) Member(name string) doc.Part {
	f.t.Helper()
	if !f.Original.HasMembers() {
		name = ""
	}
	part, err := f.FindPart(name)
	if err != nil {
		f.t.Fatal(err)
	}
	return part
}

// Doc opens a member.
func (f *File) Doc(member string) doc.Doc {
	f.t.Helper()
	d, err := f.Member(member).Open(f.t.Context())
	if err != nil {
		f.t.Fatal(err)
	}
	return d.Sections[0].Doc
}

// Data returns a member's bytes, with the changes so far.
func (f *File) Data(member string) []byte {
	f.t.Helper()
	data, err := f.Member(member).Bytes(f.t.Context())
	if err != nil {
		f.t.Fatal(err)
	}
	return data
}

// Edit takes "ADDRESS=VALUE" to set, "-ADDRESS" to unset and "+ADDRESS=NAME" to copy.
func (f *File) Edit(words ...string) error {
	var edits []doc.Edit
	for i, word := range words {
		e := doc.Edit{Op: doc.OpSet, Seed: uint64(i)}
		if op, ok := map[byte]doc.Op{'-': doc.OpUnset, '+': doc.OpCopy}[word[0]]; ok {
			e.Op, word = op, word[1:]
		}
		e.Address, e.Value, _ = doc.ParseAssignment(word, f.Original.HasMembers())
		edits = append(edits, e)
	}
	return f.Apply(f.t.Context(), edits)
}

// With makes edits that must not be refused, and returns the file.
func (f *File) With(words ...string) *File {
	f.t.Helper()
	if err := f.Edit(words...); err != nil {
		f.t.Fatal(err)
	}
	return f
}

// Report lists the changes so far, as in "jump.speed: 10 -> 12".
func (f *File) Report() string {
	f.t.Helper()
	changes, err := f.Changes(f.t.Context())
	if err != nil {
		f.t.Fatal(err)
	}
	var lines []string
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%v: %s -> %s", c.Address, *cmp.Or(c.Old, new("-")), *cmp.Or(c.New, new("-"))))
	}
	return strings.Join(lines, "\n")
}

// Merge gives the first of some loose mods the changes of all, and returns the paths that conflict.
func Merge(base *File, mods ...*File) (conflicts []doc.Path, _ error) {
	var roots []doc.Node
	for _, mod := range mods {
		if versioned, ok := base.Doc("").(doc.Versioned); ok {
			if err := versioned.Mismatch(mod.Doc("")); err != nil {
				return nil, err
			}
		}
		roots = append(roots, mod.Doc("").Root())
	}
	merged := doc.Merge(base.Doc("").Root(), roots, func(c doc.Conflict) int {
		conflicts = append(conflicts, c.Path)
		return c.Mods[0]
	})
	return conflicts, mods[0].Apply(base.t.Context(), doc.Patch(roots[0], merged))
}

// Rows lists a document as the corpus's tables do.
func Rows(d doc.Doc) (rows []string) {
	for path, n := range doc.Leaves(d.Root()) {
		rows = append(rows, string(path)+"\t"+n.Type()+"\t"+n.Text())
	}
	return rows
}

// ExpectRows reports the first row that differs.
func ExpectRows(t testing.TB, what string, got, want []string) {
	t.Helper()
	got, want = append(slices.Clip(got), "the end"), append(slices.Clip(want), "the end")
	for i := range got {
		if got[i] != want[i] {
			t.Errorf("%s: row %d is %q, want %q", what, i, got[i], want[i])
			return
		}
	}
}
