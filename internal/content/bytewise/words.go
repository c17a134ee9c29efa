package bytewise

import (
	"bytes"
	"context"
	"io"

	"example.com/kdump/internal/write/feed"
)

// wordSize is that of most numbers in a parameter file, which must not be made of two mods' halves.
const wordSize = 4

// Contested returns the words that two mods change differently, and for each mod
// whether it changes one of them. All are as long as the base.
func Contested(ctx context.Context, base Content, mods []Content) (contested Ranges, isInvolved []bool, _ error) {
	isInvolved = make([]bool, len(mods))
	for chunk, err := range Chunks(ctx, append([]Content{base}, mods...)...) {
		if err != nil {
			return nil, nil, err
		}
		for at := 0; at < len(chunk.Data[0]); at += wordSize {
			end := min(at+wordSize, len(chunk.Data[0]))
			if isContested(chunk.Data, at, end) {
				contested.Add(chunk.Offset+int64(at), chunk.Offset+int64(end))
				for i := range mods {
					isInvolved[i] = isInvolved[i] || !bytes.Equal(chunk.Data[i+1][at:end], chunk.Data[0][at:end])
				}
			}
		}
	}
	return contested, isInvolved, nil
}

// Overlay returns the base with each word that a mod has changed. A later mod wins.
func Overlay(base Content, mods []Content) Content {
	return io.NewSectionReader(overlay{base, mods}, 0, base.Size())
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
	base Content
	mods []Content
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
