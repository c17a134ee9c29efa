package game

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/parse/stream"
)

// Open returns the bytes of a path that Files gave. They need no closing.
func (g *Game) Open(path string) (*io.SectionReader, error) {
	type key string
	type opened struct {
		content *io.SectionReader
		err     error
	}
	o := once(g.finder, key(ospath.Absolute(path)), func() opened {
		content, closer, err := g.finder.open(path)
		if err == nil {
			g.finder.closeLater(closer)
		}
		return opened{content, err}
	})
	if o.err != nil {
		return nil, o.err
	}
	return io.NewSectionReader(o.content, 0, o.content.Size()), nil
}

func (f *Finder) open(path string) (*io.SectionReader, io.Closer, error) {
	if member, ok := f.inside.Load(path); ok {
		content, err := member.(*decompress.Member).Open()
		return content, io.NopCloser(nil), err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return io.NewSectionReader(file, 0, info.Size()), file, nil
}

// archive is nil for a file that cannot be opened.
func (g *Game) archive(path string) *decompress.Archive {
	type key string
	return once(g.finder, key(ospath.Absolute(path)), func() (archive *decompress.Archive) {
		content, err := g.Open(path)
		if err == nil {
			options := g.finder.options
			options.Name = path
			archive, err = options.NewReader(content, content.Size())
		}
		if err != nil {
			g.finder.warn(err)
		}
		return archive
	})
}

// unknownGame is the licensee of a file that is no package of any of the games.
const unknownGame = 0

// licensee tells a package's game from its summary: each game has a number of its own.
func (f *Finder) licensee(path string) uint16 {
	type key string
	return once(f, key(path), func() uint16 {
		content, closer, err := f.open(path)
		if err != nil {
			return unknownGame
		}
		defer closer.Close()
		limits, summary := f.options.Limits.WithDefaults(), gen.NewPccPackage()
		s := stream.New(content, content.Size(), stream.Bounded(content.Size(), limits.Tables, limits.Count))
		if summary.Read(s, nil, summary) != nil {
			return unknownGame
		}
		return summary.Licensee
	})
}

// packageAt opens the package at path, unless it is of another game than like.
func (g *Game) packageAt(path string, like *decompress.Archive) *decompress.Archive {
	own, found := like.Package.Tables.Licensee, g.finder.licensee(path)
	if found != own && found != unknownGame {
		return nil
	}
	// One that names no game is opened too, so that the user hears what is wrong with it.
	if archive := g.archive(path); archive != nil && found == own {
		return archive
	}
	return nil
}

// Package returns the package with a name such as "Engine", or nil. It is of
// the same game as like, since the games' classes have different fields.
func (g *Game) Package(name string, like *decompress.Archive) *decompress.Archive {
	for _, extension := range mods.PackageExtensions {
		for _, path := range g.Files(name + extension) {
			if archive := g.packageAt(path, like); archive != nil {
				return archive
			}
		}
	}
	return nil
}

// TalkTables returns the .tlk files, or the packages with global tables, of
// like's game. Of two that have an id, the later counts. wanted chooses among
// them by the file's name without its extension, which ends in the language.
func (g *Game) TalkTables(like *decompress.Archive, wanted func(stem string) bool) (tables []*decompress.Archive) {
	if g == nil {
		return nil
	}
	// A mod's tables lie beside its packages, and override the game's.
	beside := g.finder.beside(g.folder)
	listings := slices.DeleteFunc(slices.Clone(g.listings()), func(l *listing) bool { return l == beside })
	var seen []string
	for _, l := range slices.Backward(slices.Insert(listings, 0, beside)) {
		for _, path := range g.finder.byStanding(l.tables, rising) {
			name, standing := filepath.Base(path), g.finder.standings.Of(path)
			// An installed table has the place that the game gives it, even beside the file.
			isPlaced := standing.IsInstalled && !standing.IsIgnored && slices.Contains(seen, ospath.Absolute(path))
			if !wanted(strings.TrimSuffix(name, filepath.Ext(name))) || l == beside && isPlaced || l != beside && standing.IsIgnored {
				continue
			}
			seen = append(seen, ospath.Absolute(path))
			var table *decompress.Archive
			switch {
			case mods.IsPackageName(name) != keepsTextInPackages(like):
			case mods.IsPackageName(name):
				table = g.packageAt(path, like)
			case l == beside || g.finder.liesInGame(l, path, like):
				table = g.archive(path)
			}
			if table != nil {
				tables = append(slices.DeleteFunc(tables, func(t *decompress.Archive) bool { return t == table }), table)
			}
		}
	}
	return tables
}

// keepsTextInPackages tells ME1 and LE1, which have no .tlk files.
func keepsTextInPackages(a *decompress.Archive) bool { return a.Package.GameNumber() == 1 }

// liesInGame judges a .tlk file, which does not say what game it is for, by the
// packages nearest to it. With no package around, it is taken at the user's word.
func (f *Finder) liesInGame(l *listing, path string, like *decompress.Archive) bool {
	for folder := filepath.Dir(path); ; folder = filepath.Dir(folder) {
		for _, witness := range l.witnesses[folder] {
			if licensee := f.licensee(witness); licensee != unknownGame {
				return licensee == like.Package.Tables.Licensee
			}
		}
		if folder == filepath.Dir(folder) {
			return true
		}
	}
}
