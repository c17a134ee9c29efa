package objects_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/objects"
	"example.com/kdump/internal/write/pcc"
)

// A tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func open(t tester, name string, file []byte) *doc.File {
	t.Helper()
	a, err := decompress.Options{Name: name}.NewReader(bytes.NewReader(file), int64(len(file)))
	check(t, err)
	return kinds.Open(a, doc.Options{})
}

func openPath(t tester, path string) *doc.File {
	t.Helper()
	file, err := os.ReadFile(path)
	check(t, err)
	return open(t, filepath.Base(path), file)
}

type memoryFile []byte

func (f *memoryFile) WriteAt(p []byte, offset int64) (int, error) {
	*f = append(*f, make([]byte, max(0, int(offset)+len(p)-len(*f)))...)
	return copy((*f)[offset:], p), nil
}

// saved writes a file and opens the result.
func saved(t tester, f *doc.File) *doc.File {
	t.Helper()
	plan, err := pcc.Plan(t.Context(), f.Draft, f.Path())
	check(t, err)
	var out memoryFile
	_, err = plan.Write(t.Context(), &out)
	check(t, err)
	return open(t, f.Path(), out)
}

// edits takes the likes of "copy Lamp=Torch" and "set Lamp:Watts=5". A "port" is a copy from the other file, and a "take" a replacement.
func edits(other *doc.File, lines ...string) (list []doc.Edit) {
	for _, line := range lines {
		op, text, _ := strings.Cut(line, " ")
		e := doc.Edit{Op: doc.Op(op)}
		e.Address, e.Value, _ = doc.ParseAssignment(text, true)
		if borrowed, ok := map[string]doc.Op{"port": doc.OpCopy, "take": doc.OpReplace}[op]; ok {
			e.Op, e.From.File = borrowed, other
		}
		list = append(list, e)
	}
	return list
}

// edited returns a saved copy of a file with some edits.
func edited(t tester, f, other *doc.File, lines ...string) *doc.File {
	t.Helper()
	f = f.Fresh()
	check(t, f.Apply(t.Context(), edits(other, lines...)))
	return saved(t, f)
}

// rows returns an export's values as PATH=VALUE.
func rows(t tester, part doc.Part) (lines []string) {
	t.Helper()
	d, err := part.Open(t.Context())
	if err != nil {
		lines = append(lines, "error="+err.Error())
	}
	for path, leaf := range doc.Leaves(d) {
		lines = append(lines, fmt.Sprint(path, "=", leaf.Text()))
	}
	return lines
}

// values returns the texts of the leaves at and below an address, joined by spaces.
func values(t tester, f *doc.File, address string) string {
	t.Helper()
	a, _, _ := doc.ParseAssignment(address, true)
	part, err := f.FindPart(a.Member)
	if err != nil {
		return "no such export"
	}
	d, err := part.Open(t.Context())
	check(t, err)
	var texts []string
	if n := d.Get(a.Path); n != nil {
		for _, leaf := range doc.Leaves(n) {
			texts = append(texts, leaf.Text())
		}
	}
	return strings.Join(texts, " ")
}

// expect takes the likes of "Lamp:Watts=5".
func expect(t tester, f *doc.File, assignments ...string) {
	t.Helper()
	for _, assignment := range assignments {
		address, want, _ := strings.Cut(assignment, "=")
		if got := values(t, f, address); got != want {
			t.Errorf("%s is %q, want %q", address, got, want)
		}
	}
}

// merged returns the saved result, and its conflicts. The first mod wins them.
func merged(t tester, base *doc.File, mods ...*doc.File) (_ *doc.File, conflicts []string) {
	t.Helper()
	m := &objects.Merger{Prefer: func(c objects.Conflict) int { return c.Mods[0] }}
	for _, f := range append([]*doc.File{base}, mods...) {
		sums, problems := bytewise.SumMembers(t.Context(), f.Original, func(int) bool { return true })
		check(t, problems.Err())
		v, err := objects.NewVersion(t.Context(), f.Fresh(), sums, m.Base)
		check(t, err)
		if m.Base == nil {
			m.Base = v
		} else {
			m.Mods = append(m.Mods, v)
		}
	}
	result, err := m.Merge(t.Context())
	check(t, err)
	for _, c := range m.Conflicts {
		conflicts = append(conflicts, fmt.Sprintf("%s: %s: %s", c.Member, c.Path, c.Why))
	}
	return saved(t, result), conflicts
}
