package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/job/extract"
	"example.com/kdump/internal/job/runner"
)

// FilesAtOnce is how many sets of archives are open at a time. Each has its own cache of blocks.
const FilesAtOnce = 2

// A tree is one of two folders.
type tree struct {
	*mods.Listing
	path   string
	hidden hiddenNames
	// extracted has the subfolders that hold the members of the other's archives.
	extracted map[string]bool
}

// A match is what the folders have under one name. Either entry may be nil.
type match struct {
	name    string
	entries [2]*mods.Entry
	// folder stands in for the entry that is nil: it has the members of the other.
	folder string
	// layer, if set, compares what a mod lays over the game's text or config.
	layer *layer
}

// size is a measure of the work.
func (m match) size() int64 {
	if m.layer != nil || m.folder == "" && slices.Contains(m.entries[:], nil) {
		return 0
	}
	return cmp.Or(m.entries[1], m.entries[0]).File.Size
}

// matchFolders pairs the files of two folders by their paths.
func (d Job) matchFolders(ctx context.Context, pathA, pathB string) ([]match, error) {
	var trees [2]*tree
	for i, path := range []string{pathA, pathB} {
		listed, err := mods.List(ctx, path, d.Options)
		if err != nil {
			return nil, err
		}
		trees[i] = &tree{listed, path, hiddenBy(listed.Unreadable), map[string]bool{}}
		for _, u := range listed.Unreadable {
			d.Report(decompress.Problem{Err: u.Err})
		}
	}
	return d.match(trees), nil
}

func (d Job) compareFolders(ctx context.Context, pathA, pathB string, found func(Finding)) error {
	pair := d.matchFolders
	if d.Mod {
		pair = d.matchMod
	}
	matches, err := pair(ctx, pathA, pathB)
	if err != nil {
		return err
	}
	tasks := make([]inputs.Input, len(matches))
	var done, total int64
	for i, m := range matches {
		tasks[i].Path = m.name
		total += m.size()
	}
	r := runner.Runner{Options: d.Options, Report: d.Report}
	r.Options.Workers = FilesAtOnce
	r.Each(ctx, tasks, func(task *runner.Task) error {
		c := d.newComparison(task.Path)
		err := c.match(ctx, matches[task.Index])
		task.Then(func() {
			for _, f := range c.findings {
				found(f)
			}
			if d.Options.Progress != nil {
				done += matches[task.Index].size()
				d.Options.Progress(done, total)
			}
		})
		task.Report(c.problems)
		return err
	})
	return ctx.Err()
}

// match pairs the files by path, then archives with the folders that extract made of them.
func (d Job) match(trees [2]*tree) (matches []match) {
	a, b := trees[0].Entries, trees[1].Entries
	pairs := pairing.New(len(a), len(b))
	pairs.By(func(i int) string { return a[i].Name }, func(i int) string { return b[i].Name })
	pairs.By(func(i int) string { return membername.Fold(a[i].Name) }, func(i int) string { return membername.Fold(b[i].Name) })
	folders := [2]map[*mods.Entry]string{trees[0].findExtracted(trees[1], pairs.OfA), trees[1].findExtracted(trees[0], pairs.OfB)}
	hasPairs := slices.ContainsFunc(pairs.OfA, func(j int) bool { return j != pairing.None })
	for side, partners := range [][]int{pairs.OfA, pairs.OfB} {
		own, other := trees[side], trees[1-side]
		var notExtracted []string
		for i, e := range own.Entries {
			m := match{name: e.Name, folder: folders[side][e]}
			m.entries[side] = e
			switch {
			case partners[i] != pairing.None && side == 0, own.isExtracted(e.Name):
				continue
			case partners[i] != pairing.None:
				m.entries[0] = a[partners[i]]
			case m.folder != "":
			case other.hidden.mayHide(e.Name):
				continue
			case len(other.extracted) > 0 && !hasPairs && !hasMembers(e):
				notExtracted = append(notExtracted, e.Name)
				continue
			}
			matches = append(matches, m)
		}
		if notExtracted != nil {
			err := fmt.Errorf("%s: not compared, since extract writes only the members of archives: %s", own.path, plural.Some(notExtracted))
			d.Report(decompress.Problem{Err: err, Warning: true})
		}
	}
	slices.SortStableFunc(matches, func(x, y match) int { return strings.Compare(x.name, y.name) })
	return matches
}

func hasMembers(e *mods.Entry) bool {
	return e.Archive != nil && e.Archive.Format != decompress.FormatTLK && e.Archive.Format != decompress.FormatLoose
}

// findExtracted returns the path of the folder in other that holds the members of
// each archive without a partner. extract keeps the archives' extensions or drops them.
func (t *tree) findExtracted(other *tree, partners []int) map[*mods.Entry]string {
	var archives []inputs.Input
	var indices []int
	for i, e := range t.Entries {
		if e.Archive != nil {
			archives, indices = append(archives, *e.Archive), append(indices, i)
		}
	}
	found := map[*mods.Entry]string{}
	for _, dropsExtension := range []bool{false, true} {
		for n, name := range extract.Folders(other.path, archives, dropsExtension) {
			e := t.Entries[indices[n]]
			if partners[indices[n]] == pairing.None && hasMembers(e) && found[e] == "" && !other.extracted[name] && other.hasFolder(name) && !t.hasFolder(name) {
				found[e], other.extracted[name] = filepath.Join(other.path, filepath.FromSlash(name)), true
			}
		}
	}
	return found
}

func (t *tree) hasFolder(name string) bool {
	info, err := os.Stat(filepath.Join(t.path, filepath.FromSlash(name)))
	return err == nil && info.IsDir()
}

// isExtracted reports whether a file is a member of one of the other's archives.
func (t *tree) isExtracted(name string) bool { return hiddenNames(t.extracted).mayHide(path.Dir(name)) }

func (c *comparison) match(ctx context.Context, m match) error {
	old, new := m.entries[0], m.entries[1]
	switch {
	case m.layer != nil:
		return c.layer(ctx, m.layer)
	case m.folder != "" && old != nil:
		return c.inputs(ctx, *old.Archive, inputs.Named(m.folder))
	case m.folder != "":
		return c.inputs(ctx, inputs.Named(m.folder), *new.Archive)
	case old == nil:
		c.add(Added, "", "", nil)
		return nil
	case new == nil:
		c.add(Removed, "", "", nil)
		return nil
	}
	// Most files of two games are copies, which need no decoding.
	if same, err := SameFiles(ctx, old, new); same || err != nil {
		return err
	}
	var failed error
	if old.Archive != nil && new.Archive != nil && hasMembers(old) == hasMembers(new) {
		failed = c.inputs(ctx, *old.Archive, *new.Archive)
		if failed == nil {
			return nil
		}
	}
	return errors.Join(failed, c.files(ctx, old.Path, new.Path, old.Content(), new.Content()))
}
