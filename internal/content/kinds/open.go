package kinds

import (
	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/write/draft"
)

// An Opener gives the files of one run their games and templates. Its fields are
// those of [doc.Options], and all may be left out.
type Opener struct {
	Finder           *game.Finder
	Types            []string
	Struct, Language string
}

// Options returns those for the file at a path. warn may be nil.
func (o Opener) Options(path string, warn func(error)) doc.Options {
	return doc.Options{Game: o.Finder.Around(path), Types: o.Types, Struct: o.Struct, Language: o.Language, Warnings: warn}
}

// Open returns an archive as a file of documents, in the game around it.
func (o Opener) Open(a *decompress.Archive, warn func(error)) *doc.File {
	return Open(a, o.Options(a.Options().Name, warn))
}

// Loose returns any bytes as an archive without members, whatever they hold.
func Loose(name string, content draft.Content, o decompress.Options) (*decompress.Archive, error) {
	o.Name, o.Progress, o.IsLoose = name, nil, func(string, []byte) bool { return true }
	return o.NewReader(content, content.Size())
}
