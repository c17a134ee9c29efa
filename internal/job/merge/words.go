package merge

import (
	"bytes"
	"context"
	"io"
	"slices"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/delta"
	"example.com/kdump/internal/write/feed"
)

// wordSize is that of most numbers in a parameter file, which must not be made of two mods' halves.
const wordSize = 4

func areEquallyLong(base delta.Content, mods []claim[delta.Content]) bool {
	return base != nil && !slices.ContainsFunc(mods, func(c claim[delta.Content]) bool { return c.value.Size() != base.Size() })
}

func (m *merging) mergesWords(base delta.Content, mods []claim[delta.Content]) bool {
	return m.Bytes && areEquallyLong(base, mods)
}

func (m *merging) hintOfBytes(base delta.Content, mods []claim[delta.Content]) string {
	if !m.Bytes && areEquallyLong(base, mods) {
		return "they are equally long, so --bytes may merge them"
	}
	return ""
}

// mergeWords returns the base with each word that a mod has changed. origin is added to the offsets of a conflict.
func (m *merging) mergeWords(ctx context.Context, member string, base delta.Content, mods []claim[delta.Content], origin int64) (delta.Content, error) {
	contents := []delta.Content{base}
	for _, c := range mods {
		contents = append(contents, c.value)
	}
	var contested delta.Ranges
	involved := map[*version]bool{}
	for chunk, err := range delta.Chunks(ctx, contents...) {
		if err != nil {
			return nil, err
		}
		for at := 0; at < len(chunk.Data[0]); at += wordSize {
			end := min(at+wordSize, len(chunk.Data[0]))
			if isContested(chunk.Data, at, end) {
				contested.Add(origin+chunk.Offset+int64(at), origin+chunk.Offset+int64(end))
				for i, c := range mods {
					involved[c.version] = involved[c.version] || !bytes.Equal(chunk.Data[i+1][at:end], chunk.Data[0][at:end])
				}
			}
		}
	}
	if contested != nil {
		var places []string
		for _, r := range contested {
			places = append(places, r.String())
		}
		clash(m, member, plural.Some(places), "", filter(mods, func(c claim[delta.Content]) bool { return involved[c.version] }))
	}
	if m.Prefer != Last {
		slices.Reverse(contents[1:])
	}
	return io.NewSectionReader(overlay{base, contents[1:]}, 0, base.Size()), nil
}

// isContested reports whether two of the versions after the first change a word of it differently.
func isContested(versions [][]byte, start, end int) bool {
	var changed []byte
	for _, data := range versions[1:] {
		word := data[start:end]
		switch {
		case bytes.Equal(word, versions[0][start:end]):
		case changed == nil:
			changed = word
		case !bytes.Equal(word, changed):
			return true
		}
	}
	return false
}

// An overlay is a base under the changed words of mods, the last on top. It keeps nothing in memory.
type overlay struct {
	base delta.Content
	mods []delta.Content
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
	for _, content := range o.mods {
		if err := feed.ReadAt(content, mod, start); err != nil {
			return 0, err
		}
		for at := 0; at < len(base); at += wordSize {
			word := mod[at:min(at+wordSize, len(base))]
			if !bytes.HasPrefix(base[at:], word) {
				copy(merged[at:], word)
			}
		}
	}
	return copy(p, merged[offset-start:]), nil
}
