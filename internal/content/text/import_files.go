package text

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/text/rows"
)

// Bind tells which rows are for which of a run's archives, by their names alone,
// and refuses those that are for none. folder is what the paths were found in,
// or "" if one file was named. That file takes the rows of any one name.
func (imp *Import) Bind(folder string, paths []string) error {
	imp.inFolder, imp.byPath, imp.everywhere = folder != "", map[string][]*group{}, nil
	var files []string
	for _, g := range imp.groups {
		if g.File != "" {
			files = append(files, g.File)
		}
	}
	pathOf, whyNot := MatchFiles(files, folder, paths)
	var refusals []*rows.Error
	for _, g := range imp.groups {
		switch {
		case whyNot[g.File] != nil:
			refusals = append(refusals, g.refuse(whyNot[g.File]))
		case g.File != "":
			imp.byPath[pathOf[g.File]] = append(imp.byPath[pathOf[g.File]], g)
		case g.Member == "" && imp.inFolder:
			refusals = append(refusals, g.refuse(errors.New(`names no file and no member; add a "file" column, or edit one file and not a folder`)))
		default:
			imp.everywhere = append(imp.everywhere, g)
		}
	}
	return imp.join(refusals)
}

// A trail is a path's folded segments, from the file's name outwards.
type trail []string

// trailOf takes the path of any system, and leaves out what only says where it starts from.
func trailOf(name string) trail {
	segments := strings.Split(path.Clean(strings.ReplaceAll(membername.Fold(safetext.Valid(name)), `\`, "/")), "/")
	segments = slices.DeleteFunc(segments, func(s string) bool { return s == "" || s == "." || s == ".." })
	slices.Reverse(segments)
	return append(segments, make([]string, max(0, 1-len(segments)))...)
}

func (t trail) shared(other trail) (n int) {
	for n < len(t) && n < len(other) && t[n] == other[n] {
		n++
	}
	return n
}

// A target is an archive of the run.
type target struct {
	path string
	// whole is from the top of the disk, and depth counts its segments below the folder.
	whole trail
	depth int
}

// fit is 0 if a printed path cannot be this archive's, and higher the more it
// looks so. It can if it ends in the archive's path below the folder, or is the
// end of its whole path. So "en/text.pac" is never taken for "de/text.pac".
func (t target) fit(printed trail) int {
	switch shared := t.whole.shared(printed); {
	case shared >= t.depth:
		return 2*shared + 1
	case shared == len(printed):
		return 2 * shared
	}
	return 0
}

// MatchFiles finds the archives that kdump once printed as files, perhaps from
// another working directory or on another system. Each of the files is in one of
// the results. folder and paths are as for Bind.
func MatchFiles(files []string, folder string, paths []string) (pathOf map[string]string, whyNot map[string]error) {
	pathOf, whyNot = map[string]string{}, map[string]error{}
	trails, distinct := map[string]trail{}, map[string]bool{}
	for _, file := range files {
		trails[file] = trailOf(file)
		distinct[strings.Join(trails[file], "/")] = true
	}
	if folder == "" && len(paths) == 1 && len(distinct) == 1 {
		for file := range trails {
			pathOf[file] = paths[0]
		}
		return pathOf, whyNot
	}
	byName := targetsByName(folder, paths)
	claims := map[*target][]string{}
	for _, file := range slices.Sorted(maps.Keys(trails)) {
		best := fittest(byName[trails[file][0]], func(t *target) int { return t.fit(trails[file]) })
		// Only the very same spelling tells apart names that differ in case.
		if exact := slices.IndexFunc(best, func(t *target) bool { return t.path == file }); exact >= 0 {
			best = best[exact : exact+1]
		}
		switch {
		case len(best) == 1:
			claims[best[0]] = append(claims[best[0]], file)
		case len(best) > 1:
			whyNot[file] = fmt.Errorf("the file %s may be %s or %s; give more of its path", file, best[0].path, best[1].path)
		default:
			whyNot[file] = notEdited(file, folder, paths)
		}
	}
	// Of "game/X.pcc" and "game/DLC/X.pcc", one is not the archive X.pcc.
	for t, claimants := range claims {
		best := fittest(claimants, func(file string) int { return t.fit(trails[file]) })
		isTie := slices.ContainsFunc(best, func(file string) bool { return !slices.Equal(trails[file], trails[best[0]]) })
		for _, file := range claimants {
			switch isBest := slices.Contains(best, file); {
			case t.whole.shared(trails[file]) == len(trails[file]), isBest && !isTie:
				pathOf[file] = t.path
			case isBest:
				whyNot[file] = fmt.Errorf("%s may be any of %s; keep the rows of one", t.path, plural.Some(best))
			default:
				whyNot[file] = notEdited(file, folder, paths)
			}
		}
	}
	return pathOf, whyNot
}

func targetsByName(folder string, paths []string) map[string][]*target {
	absolute := func(name string) trail {
		if full, err := filepath.Abs(name); err == nil {
			name = full
		}
		return trailOf(name)
	}
	byName, above := map[string][]*target{}, len(absolute(folder))
	for _, name := range paths {
		t := &target{path: name, whole: absolute(name), depth: 1}
		if folder != "" {
			t.depth = max(1, len(t.whole)-above)
		}
		byName[t.whole[0]] = append(byName[t.whole[0]], t)
	}
	return byName
}

// fittest returns the items with the highest fit, if that is above 0.
func fittest[T any](items []T, fit func(T) int) (best []T) {
	highest := 1
	for _, item := range items {
		switch f := fit(item); {
		case f > highest:
			best, highest = []T{item}, f
		case f == highest:
			best = append(best, item)
		}
	}
	return best
}

func notEdited(file, folder string, paths []string) error {
	if folder == "" {
		return fmt.Errorf("is for the file %s, not for %s; edit the folder that has them all, or keep the rows of one file", file, plural.Some(paths))
	}
	return fmt.Errorf("the file %s is not in %s", file, folder)
}
