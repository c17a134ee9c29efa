// Package delta tells how two versions of something differ by what it means, and
// not by how it is stored: members, dialogue, textures, and a package's tables
// and exports. It is what diff reports, and what merge carries over.
package delta

import (
	"strings"

	"example.com/kdump/internal/base/pairing"
)

// A Kind is what a Detail is about.
type Kind string

// The kinds of Detail.
const (
	Text     Kind = "text"     // Where is an entry's key
	Property Kind = "property" // Where is a path, as --set takes it
	Bytes    Kind = "bytes"
	Texture  Kind = "texture"
	Header   Kind = "header" // what an archive's tables say of itself or of a member
)

// A Detail is one thing that differs.
type Detail struct {
	Kind  Kind
	Where string
	// Old and New are nil where a version has no such thing.
	Old, New *string
	// Start and End are the range of Bytes in the new version.
	Start, End int64
}

func changed(kind Kind, where, old, new string) Detail {
	return Detail{Kind: kind, Where: where, Old: &old, New: &new}
}

// A fact is a value with the name under which it is compared.
type fact struct{ where, value string }

// compareFacts pairs facts by name, and repeated ones in order.
func compareFacts(kind Kind, old, new []fact) (details []Detail) {
	pairs := pairing.New(len(old), len(new))
	pairs.By(func(i int) string { return old[i].where }, func(i int) string { return new[i].where })
	for i, f := range old {
		if j := pairs.OfA[i]; j == pairing.None {
			details = append(details, Detail{Kind: kind, Where: f.where, Old: &f.value})
		} else if f != new[j] {
			details = append(details, changed(kind, f.where, f.value, new[j].value))
		}
	}
	for j, f := range new {
		if pairs.OfB[j] == pairing.None {
			details = append(details, Detail{Kind: kind, Where: f.where, New: &f.value})
		}
	}
	return details
}

// Parents compares the lists of two PACs.
func Parents(old, new []string) []Detail {
	list := func(parents []string) []fact {
		if len(parents) == 0 {
			return nil
		}
		return []fact{{"parents", strings.Join(parents, ", ")}}
	}
	return compareFacts(Header, list(old), list(new))
}
