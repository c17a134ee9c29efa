package structs

import (
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/templates"
	"example.com/kdump/internal/format/bina"
	"example.com/kdump/internal/parse/stream"
)

// Library returns the templates that a file's options name, and those under its games. A whole run shares them.
func Library(f *doc.File) *templates.Library {
	type key string
	paths := key(strings.Join(f.Types, "\x00"))
	return doc.Shared(f, paths, func() *templates.Library {
		return game.Once(f.Game, paths, func() *templates.Library { return templates.NewLibrary(f.Types, f.Game.NamedFolders()) })
	})
}

// Bounds are those for parsing a member of a file.
func Bounds(f *doc.File, data []byte) stream.Options {
	return stream.Bounded(int64(len(data)), f.Limits().Tables, f.Limits().Count)
}

// WarnOnce tells of something about a part, however often the part is opened.
func WarnOnce(p doc.Part, err error) {
	type key string
	doc.Shared(p.File, key(p.Name()+err.Error()), func() bool {
		p.File.Warn(p.Locate(err))
		return true
	})
}

// LooseBody returns the first bytes of the body of a loose BINA file, by which a
// renamed one is known. It returns nil for any other part.
func LooseBody(p doc.Part, size int) []byte {
	if !p.IsLoose() {
		return nil
	}
	if head := p.Head(bina.HeaderSize + size); len(head) > bina.HeaderSize && strings.HasPrefix(string(head), "BINA") {
		return head[bina.HeaderSize:]
	}
	return nil
}

// HashStep leads to the hash of a header.
const HashStep doc.Step = "#hash"

// Node returns the hash, which no edit changes.
func (h *Header) Node() doc.Node {
	return doc.NewLeaf(HashStep, wordType, h.Word()).With(doc.About{IsReadOnly: true, Description: "Changes with the layout of the struct."})
}
