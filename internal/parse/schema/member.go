package schema

import (
	"path"
	"slices"
	"strings"
)

// strongMagic is the length from which a magic is trusted without its extension.
const strongMagic = 4

// Member says how to recognise a member of an archive, or a loose file, that a spec describes.
type Member struct {
	// Names are patterns in lower case: those of -kdump-names, or else one for each file-extension.
	Names []string
	Magic []Magic // all contents at fixed offsets
	// Frame is -kdump-frame: the spec of the container that such a member also is.
	// FrameField is the name under which the dump shows the member within it.
	Frame, FrameField string
}

// Magic is fixed bytes at a fixed offset.
type Magic struct {
	Offset int64
	Bytes  string
}

var (
	members  []*Type
	headSize int64
)

func registerMember(t *Type) {
	members = append(members, t)
	for _, m := range t.Member.Magic {
		headSize = max(headSize, m.Offset+int64(len(m.Bytes)))
	}
}

// HeadSize is how many of a member's first bytes [ForMember] needs.
func HeadSize() int { return int(headSize) }

// IsFrame reports whether another spec names t as its frame.
func (t *Type) IsFrame() bool {
	for _, other := range members {
		if other.Member.Frame == t.ID {
			return true
		}
	}
	return false
}

// ForMember returns the spec that fits a file's name and first bytes best, or nil.
// Both name and magic win over the magic alone, the longer first, and that over the name alone.
func ForMember(name string, head []byte) (best *Type) {
	bestScore := 0
	for _, t := range members {
		if score := t.Member.score(name, head); score > bestScore {
			best, bestScore = t, score
		}
	}
	return best
}

// score is 0 if the spec does not fit. With the right extension its first magic is
// enough, so that damage to a later one is reported as such.
func (m *Member) score(name string, head []byte) int {
	const nameScore = 1 << 20
	var framing []Magic
	if m.Frame != "" {
		framing = Lookup(m.Frame).Member.Magic
	}
	own, ownSize := matchMagic(m.Magic, head)
	framed, framedSize := matchMagic(framing, head)
	switch {
	case own == 0 && m.Magic != nil || framed == 0 && framing != nil:
		return 0
	case m.fitsName(name) && ownSize+framedSize == 0:
		return 1
	case m.fitsName(name):
		return nameScore + ownSize + framedSize
	case own < len(m.Magic) || framed < len(framing) || ownSize < strongMagic && m.Names != nil:
		return 0
	}
	return ownSize + framedSize
}

func (m *Member) fitsName(name string) bool {
	base := strings.ToLower(name[strings.LastIndexAny(name, `/\`)+1:])
	return slices.ContainsFunc(m.Names, func(pattern string) bool {
		fits, _ := path.Match(pattern, base) // a bad pattern fits nothing
		return fits
	})
}

// matchMagic counts the magics up to the first that head lacks, and their bytes.
func matchMagic(magics []Magic, head []byte) (count, size int) {
	for _, magic := range magics {
		end := magic.Offset + int64(len(magic.Bytes))
		if end > int64(len(head)) || string(head[magic.Offset:end]) != magic.Bytes {
			break
		}
		count, size = count+1, size+len(magic.Bytes)
	}
	return count, size
}
