package kinds_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write"
)

// A sample is a part that a kind holds, in a file of testdata that can be written.
type sample struct {
	kind    *doc.Kind
	archive *decompress.Archive
	member  string
}

func (s sample) name() string {
	return fmt.Sprintf("%s/%s:%s", s.kind.Name, filepath.Base(s.archive.Options().Name), s.member)
}

var options = decompress.Options{IsLoose: kinds.Table.IsLoose}

func fileOf(a *decompress.Archive) *doc.File {
	return kinds.Open(a, doc.Options{Types: []string{samples.Path("sonic/types")}})
}

func (s sample) file() *doc.File { return fileOf(s.archive) }

// open returns the sample's whole document in a file, which an edit may have renamed it in.
func (s sample) open(t testing.TB, f *doc.File) *doc.Document {
	t.Helper()
	part, _ := s.file().FindPart(s.member)
	if part.Member != nil {
		part.Member = f.Member(part.Member.Index)
	}
	d, err := f.Part(part.Member).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (s sample) root(t testing.TB) doc.Node {
	d := s.open(t, s.file())
	return d.Sections[slices.IndexFunc(d.Sections, func(section doc.Section) bool { return section.Kind == s.kind })].Root()
}

// samplesOfEachKind returns the parts with the most types of value: for each kind one of
// each format of file, or extension of a loose one. Every kind must have a sample.
func samplesOfEachKind(t *testing.T) (all []sample) {
	type sort struct {
		kind   *doc.Kind
		format string
	}
	var order []sort
	best, most := map[sort]sample{}, map[sort]int{}
	_ = filepath.WalkDir(samples.Path(""), func(path string, entry fs.DirEntry, _ error) error {
		if entry.Name() == "expected" || entry.Name() == "types" {
			return fs.SkipDir
		}
		a, err := options.Open(path)
		if err != nil {
			return nil
		}
		t.Cleanup(func() { a.Close() })
		if write.Can(a) != nil || a.IsSplitFile() {
			return nil
		}
		for _, part := range fileOf(a).Parts() {
			d, err := part.Open(t.Context())
			for _, section := range d.Sections {
				key, types := sort{section.Kind, a.Format}, map[string]bool{}
				if a.IsLoose() {
					key.format = filepath.Base(path)
				}
				for c := range doc.Walk("", section.Root()) {
					types[c.Type()] = true
				}
				if count := len(types); err == nil && count > most[key] {
					if most[key] == 0 {
						order = append(order, key)
					}
					best[key], most[key] = sample{section.Kind, a, part.Name()}, count
				}
			}
		}
		return nil
	})
	for _, key := range order {
		all = append(all, best[key])
	}
	for _, kind := range kinds.Table.Kinds {
		if !slices.ContainsFunc(all, func(s sample) bool { return s.kind == kind }) {
			t.Errorf("testdata has no sample of the kind %s", kind.Name)
		}
	}
	return all
}

// otherValues guesses at values that a leaf may take in place of its own.
func otherValues(n doc.Node) []string {
	text := n.Text()
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return []string{fmt.Sprint(whole ^ 1), fmt.Sprint(whole ^ 2)}
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return []string{"0.75", "-3"}
	}
	if truth, err := strconv.ParseBool(text); err == nil {
		return []string{fmt.Sprint(!truth)}
	}
	return append(doc.AboutOf(n).Choices, text+"a", text+"b")
}

// A trial is an edit that is accepted when made alone.
type trial struct {
	doc.Edit
	// isAlone marks a value that is set, and changes nothing else.
	isAlone bool
}

// trials tries to set and to remove values from all over the sample.
func (s sample) trials(t *testing.T) (accepted []trial) {
	const mostLeaves = 24
	var candidates [][]doc.Edit
	for path, n := range doc.Leaves(s.root(t)) {
		if about := doc.AboutOf(n); about.IsReadOnly || about.IsDerived {
			continue
		}
		address := doc.Address{Member: s.member, Path: path}
		edits := []doc.Edit{{Op: doc.OpUnset, Address: address}}
		for _, value := range otherValues(n) {
			edits = append(edits, doc.Edit{Op: doc.OpSet, Address: address, Value: value})
		}
		candidates = append(candidates, edits[:min(len(edits), 3)])
	}
	for i := 0; i < len(candidates); i += len(candidates)/mostLeaves + 1 {
		for _, e := range candidates[i] {
			f := s.file()
			if err := f.Apply(t.Context(), []doc.Edit{e}); err != nil {
				if f.Changed() > 0 {
					t.Errorf("%s %s is refused, but has changed the file: %v", e.Op, e.Address, err)
				}
				continue
			}
			changes, err := f.Changes(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			isAlone := e.Op == doc.OpSet && len(changes) == 1 && changes[0].Address == e.Address
			accepted = append(accepted, trial{e, isAlone})
		}
	}
	if len(accepted) == 0 && len(candidates) > 0 {
		t.Errorf("none of its %d values takes an edit, and none says that it is read-only", len(candidates))
	}
	return accepted
}

func linesOf(changes []doc.Change) (lines []string) {
	show := func(value *string) string {
		if value == nil {
			return "(none)"
		}
		return strconv.Quote(*value)
	}
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s: %s -> %s", c.Where(), show(c.Old), show(c.New)))
	}
	return lines
}
