package folder

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/pairing"
)

// Match pairs members, as list A, with the files that stand for them. A file may
// have the member's name, its stored name, its name with another "~N", or its
// name in another case or Unicode form, and these are tried in that order.
func Match(members []*decompress.Member, files []*File) pairing.Pairs {
	pairs := pairing.New(len(members), len(files))
	fileName := func(i int) string { return files[i].Name }
	pairs.By(func(i int) string { return members[i].Name }, fileName)
	pairs.By(func(i int) string { return members[i].StoredName }, fileName)
	matchRenumbered(pairs, members, files)
	pairs.By(func(i int) string { return membername.Fold(members[i].Name) },
		func(i int) string { return membername.Fold(files[i].Name) })
	return pairs
}

// matchRenumbered pairs the names that clash, whose "~N" is a position and so
// differs between two versions of an archive.
func matchRenumbered(pairs pairing.Pairs, members []*decompress.Member, files []*File) {
	bare := func(m *decompress.Member) string {
		if name, number := unnumbered(m.Name); number == m.Index && m.Name != m.StoredName {
			return name
		}
		return m.Name
	}
	clashing := map[string]bool{}
	for _, m := range members {
		if name := bare(m); name != m.Name {
			clashing[membername.Fold(name)] = true
		}
	}
	if len(clashing) == 0 {
		return
	}
	type candidate struct {
		name         string
		number, file int
	}
	var single []candidate
	for i, file := range files {
		if pairs.OfB[i] == pairing.None {
			name, number := unnumbered(file.Name)
			single = append(single, candidate{name, number, i})
		}
	}
	slices.SortFunc(single, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.number, b.number), a.file-b.file) })
	found := pairing.New(len(members), len(single))
	found.By(func(i int) string {
		if name := bare(members[i]); pairs.OfA[i] == pairing.None && clashing[membername.Fold(name)] {
			return name
		}
		return ""
	}, func(i int) string { return single[i].name })
	for i, member := range found.OfB {
		if member != pairing.None {
			pairs.OfA[member], pairs.OfB[single[i].file] = single[i].file, member
		}
	}
}

var numbered = regexp.MustCompile(`^(.*)~([0-9]+)(\.[^/]*)?$`)

// unnumbered takes the "~N" from a name. N is 0 if it has none.
func unnumbered(name string) (string, int) {
	if strings.Contains(name, "~") {
		if parts := numbered.FindStringSubmatch(name); parts != nil {
			if number, err := strconv.Atoi(parts[2]); err == nil {
				return parts[1] + parts[3], number
			}
		}
	}
	return name, 0
}
