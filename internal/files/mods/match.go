package mods

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
)

// A target is a file that rows may be for.
type target struct {
	path string
	// whole is its path from the top of the disk and relative that within the folder, both as tail gives them.
	whole, relative string
	// gameName is set for a Sonic file.
	gameName string
}

// tail spells the path of any system so that paths can be compared by their ends:
// folded, with a slash before each part, and without what only says where it starts.
func tail(name string) string {
	return path.Clean("/" + strings.ReplaceAll(fold(safetext.Valid(name)), `\`, "/"))
}

// Match finds the files that rows were printed from, perhaps in another working
// directory or on another system. paths were found in folder, which is "" if one
// file was named: that takes the rows of any one name. Each printed name is in one
// of the results. It is the file that the first of these rules finds:
//
//  1. the same path;
//  2. the longest path within the folder that the name ends in, unless another name does too;
//  3. the path that ends in the name;
//  4. the same path below raw.
func Match(printed []string, folder string, paths []string) (pathOf map[string]string, whyNot map[string]error) {
	pathOf, whyNot = map[string]string{}, map[string]error{}
	printed = slices.Compact(slices.Sorted(slices.Values(printed)))
	if folder == "" && len(paths) == 1 && !slices.ContainsFunc(printed, func(name string) bool { return tail(name) != tail(printed[0]) }) {
		for _, name := range printed {
			pathOf[name] = paths[0]
		}
		return pathOf, whyNot
	}
	byFileName := map[string][]*target{}
	for _, file := range paths {
		t := &target{path: file, whole: tail(ospath.Absolute(file)), relative: tail(filepath.Base(file))}
		t.gameName, _ = SonicName(t.whole)
		if relative, err := filepath.Rel(ospath.Absolute(folder), ospath.Absolute(file)); folder != "" && err == nil {
			t.relative = tail(relative)
		}
		byFileName[path.Base(t.whole)] = append(byFileName[path.Base(t.whole)], t)
	}
	claims := map[*target][]string{}
	for _, name := range printed {
		switch found := candidates(name, byFileName[path.Base(tail(name))]); {
		case len(found) == 1:
			claims[found[0]] = append(claims[found[0]], name)
		case len(found) > 1:
			whyNot[name] = fmt.Errorf("the file %s may be %s or %s; give more of its path", name, found[0].path, found[1].path)
		default:
			whyNot[name] = notAmong(name, folder, paths)
		}
	}
	for t, names := range claims {
		isOwn := func(name string) bool { return strings.HasSuffix(t.whole, tail(name)) }
		isAlone := !slices.ContainsFunc(names, func(name string) bool { return tail(name) != tail(names[0]) })
		for _, name := range names {
			switch {
			case isAlone || isOwn(name):
				pathOf[name] = t.path
			case slices.ContainsFunc(names, isOwn):
				whyNot[name] = notAmong(name, folder, paths)
			default:
				whyNot[name] = fmt.Errorf("%s may be any of %s; keep the rows of one", t.path, plural.Some(names))
			}
		}
	}
	return pathOf, whyNot
}

// candidates applies the rules of Match to the targets that have a printed file name.
func candidates(name string, targets []*target) []*target {
	those := func(fits func(*target) bool) []*target {
		return slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return !fits(t) })
	}
	full := ospath.Absolute(name)
	if same := those(func(t *target) bool { return ospath.Absolute(t.path) == full }); len(same) > 0 {
		return same
	}
	name = tail(name)
	gameName, _ := SonicName(name)
	if gameName != "" {
		// A file at another path below raw is another file, whatever its name.
		targets = those(func(t *target) bool { return t.gameName == "" || t.gameName == gameName })
	}
	for rest := name; rest != "/"; {
		if found := those(func(t *target) bool { return t.relative == rest }); len(found) > 0 {
			return found
		}
		_, rest, _ = strings.Cut(rest[1:], "/")
		rest = "/" + rest
	}
	if found := those(func(t *target) bool { return strings.HasSuffix(t.whole, name) }); len(found) > 0 {
		return found
	}
	return those(func(t *target) bool { return gameName != "" && t.gameName == gameName })
}

func notAmong(name, folder string, paths []string) error {
	if folder == "" {
		return fmt.Errorf("is for the file %s, not for %s; edit the folder that has them all, or keep the rows of one file", name, plural.Some(paths))
	}
	return fmt.Errorf("the file %s is not in %s", name, folder)
}
