package membername

import (
	"io/fs"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Spellings returns the names in a sorted listing that differ from name only in
// case, if at all. It narrows the listing a letter at a time, and so looks at few
// entries of a large folder.
func Spellings(listing []fs.DirEntry, name string) []string {
	return appendSpellings(nil, listing, 0, name)
}

// appendSpellings takes entries whose first matched bytes are the same.
func appendSpellings(found []string, listing []fs.DirEntry, matched int, rest string) []string {
	switch {
	case len(listing) == 0:
		return found
	case rest == "" && len(listing[0].Name()) == matched:
		return append(found, listing[0].Name())
	case rest == "":
		return found
	}
	first, size := utf8.DecodeRuneInString(rest)
	letters := []string{rest[:size]}
	for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
		letters = append(letters, string(r))
	}
	for _, letter := range letters {
		from := listing[sort.Search(len(listing), func(i int) bool { return listing[i].Name()[matched:] >= letter }):]
		count := sort.Search(len(from), func(i int) bool { return !strings.HasPrefix(from[i].Name()[matched:], letter) })
		found = appendSpellings(found, from[:count], matched+len(letter), rest[size:])
	}
	return found
}
