package schema

import "strings"

// strongMagic is the length from which a magic is trusted without its extension.
const strongMagic = 4

// Member says how to recognise a member of an archive, or a loose file, that a spec describes.
type Member struct {
	Extensions []string // file-extension
	Magic      []Magic  // all contents at fixed offsets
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
// One with the right extension wins over one without, and then the longer magic.
func ForMember(name string, head []byte) (best *Type) {
	bestScore := 0
	for _, t := range members {
		if score := t.Member.score(name, head); score > bestScore {
			best, bestScore = t, score
		}
	}
	return best
}

func (m *Member) score(name string, head []byte) int {
	const extensionScore = 1 << 20
	own, fits := m.matchMagic(head)
	framing := 0
	if fits && m.Frame != "" {
		framing, fits = Lookup(m.Frame).Member.matchMagic(head)
	}
	if !fits {
		return 0
	}
	for _, extension := range m.Extensions {
		if dot := len(name) - len(extension) - 1; dot >= 0 && name[dot] == '.' && strings.EqualFold(name[dot+1:], extension) {
			return extensionScore + own + framing
		}
	}
	if own < strongMagic && m.Extensions != nil {
		return 0
	}
	return own + framing
}

func (m *Member) matchMagic(head []byte) (length int, fits bool) {
	for _, magic := range m.Magic {
		end := magic.Offset + int64(len(magic.Bytes))
		if end > int64(len(head)) || string(head[magic.Offset:end]) != magic.Bytes {
			return 0, false
		}
		length += len(magic.Bytes)
	}
	return length, true
}
