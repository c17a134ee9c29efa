package bytewise

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sort"

	"example.com/kdump/internal/write/feed"
)

// wordSize is that of most numbers in a parameter file, which must not be made of two mods' halves.
const wordSize = 4

// A Clash is neighbouring words that the same mods change in different ways.
type Clash struct {
	Range
	// Mods are their places in the list, and Winner is the one of them whose words are kept.
	Mods   []int
	Winner int
}

// MergeWords returns the base with each word that a mod has changed. All are as
// long as the base. settle is told of each clash, and returns its winner.
func MergeWords(ctx context.Context, base Content, mods []Content, settle func(Clash) int) (Content, error) {
	var clashes []Clash
	for chunk, err := range Chunks(ctx, append([]Content{base}, mods...)...) {
		if err != nil {
			return nil, err
		}
		for at := 0; at < len(chunk.Data[0]); at += wordSize {
			end := min(at+wordSize, len(chunk.Data[0]))
			word, involved := Range{chunk.Offset + int64(at), chunk.Offset + int64(end)}, clashing(chunk.Data, at, end)
			if n := len(clashes); n > 0 && clashes[n-1].End == word.Start && slices.Equal(clashes[n-1].Mods, involved) {
				clashes[n-1].End = word.End
			} else if involved != nil {
				clashes = append(clashes, Clash{Range: word, Mods: involved})
			}
		}
	}
	for i := range clashes {
		clashes[i].Winner = settle(clashes[i])
	}
	return io.NewSectionReader(overlay{base, mods, clashes}, 0, base.Size()), nil
}

// clashing returns the mods that change a word, or nil if they agree. The first version is the base.
func clashing(versions [][]byte, start, end int) (mods []int) {
	agree := true
	for i, data := range versions[1:] {
		if !bytes.Equal(data[start:end], versions[0][start:end]) {
			agree = agree && (mods == nil || bytes.Equal(data[start:end], versions[mods[0]+1][start:end]))
			mods = append(mods, i)
		}
	}
	if agree {
		return nil
	}
	return mods
}

// An overlay is a base under the changed words of mods. It keeps none of their bytes in memory.
type overlay struct {
	base    Content
	mods    []Content
	clashes []Clash
}

// ReadAt is only asked for what lies within the base.
func (o overlay) ReadAt(p []byte, offset int64) (int, error) {
	start := offset - offset%wordSize
	end := min((offset+int64(len(p))+wordSize-1)/wordSize*wordSize, o.base.Size())
	base, mod := make([]byte, end-start), make([]byte, end-start)
	if err := feed.ReadAt(o.base, base, start); err != nil {
		return 0, err
	}
	merged := bytes.Clone(base)
	for i, content := range o.mods {
		if err := feed.ReadAt(content, mod, start); err != nil {
			return 0, err
		}
		for at := 0; at < len(base); at += wordSize {
			word := mod[at:min(at+wordSize, len(base))]
			if !bytes.HasPrefix(base[at:], word) && !o.loses(i, start+int64(at)) {
				copy(merged[at:], word)
			}
		}
	}
	return copy(p, merged[offset-start:]), nil
}

func (o overlay) loses(mod int, at int64) bool {
	i := sort.Search(len(o.clashes), func(i int) bool { return o.clashes[i].End > at })
	return i < len(o.clashes) && o.clashes[i].Start <= at && o.clashes[i].Winner != mod
}
