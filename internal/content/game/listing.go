package game

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/mods"
)

// A listing is the files of a folder, or of a tree, that may be asked for.
type listing struct {
	root   string
	byName map[string][]string // paths by folded file name
	tables []string            // the files that may hold a game's text
	// witnesses are, for each folder, the first few packages in it or below it.
	witnesses map[string][]string
}

const maxWitnesses = 4

func newListing(root string) *listing {
	return &listing{root: filepath.Clean(root), byName: map[string][]string{}, witnesses: map[string][]string{}}
}

func (l *listing) add(path string) {
	name := membername.Fold(filepath.Base(path))
	l.byName[name] = append(l.byName[name], path)
	isPackage := mods.IsPackageName(name)
	if strings.HasSuffix(name, ".tlk") || isPackage && (strings.Contains(name, "globaltlk") || strings.HasPrefix(name, "startup_")) {
		l.tables = append(l.tables, path)
	}
	for folder := filepath.Dir(path); isPackage && len(l.witnesses[folder]) < maxWitnesses; folder = filepath.Dir(folder) {
		l.witnesses[folder] = append(l.witnesses[folder], path)
		if folder == l.root || folder == filepath.Dir(folder) {
			break
		}
	}
}

var wantedExtensions = slices.Concat(mods.PackageExtensions, []string{".tlk", ".tfc", ".ntsp"})

// consider adds a file if it is of a kind that a game supplies.
func (f *Finder) consider(l *listing, path string, entry fs.DirEntry) {
	extension := membername.Fold(filepath.Ext(path))
	if extension != ".sfar" && !slices.Contains(wantedExtensions, extension) {
		return
	}
	mode := entry.Type()
	if mode&fs.ModeSymlink != 0 {
		info, err := os.Stat(path)
		if err != nil || !f.mayRead(path) {
			return
		}
		mode = info.Mode()
	}
	switch {
	case !ospath.IsFile(mode): // opening a named pipe would wait for its writer
	case extension == ".sfar":
		for _, inner := range f.membersOf(path) {
			l.add(inner)
		}
	default:
		l.add(path)
	}
}

// membersOf returns the paths of the wanted files inside a DLC archive.
func (f *Finder) membersOf(path string) []string {
	type key string
	return once(f, key(path), func() (paths []string) {
		archive, err := f.options.Open(path)
		if err != nil {
			f.warn(err)
			return nil
		}
		f.closeLater(archive)
		for _, m := range archive.Members() {
			if slices.Contains(wantedExtensions, membername.Fold(filepath.Ext(m.Name))) {
				inner := filepath.Join(path, m.Name)
				f.inside.Store(inner, m)
				paths = append(paths, inner)
			}
		}
		return paths
	})
}

// entries is empty for a folder that cannot be read, which was only a place to look.
func (f *Finder) entries(folder string) []fs.DirEntry {
	type key string
	return once(f, key(folder), func() []fs.DirEntry {
		entries, _ := os.ReadDir(folder)
		return entries
	})
}

// beside lists a folder without its subfolders or, for a folder inside an archive, that archive.
func (f *Finder) beside(folder string) *listing {
	type key string
	return once(f, key(folder), func() *listing {
		l := newListing(folder)
		if holder, isArchive := onDisk(folder); isArchive {
			for _, inner := range f.membersOf(holder) {
				l.add(inner)
			}
		} else if f.mayRead(folder) {
			for _, entry := range f.entries(folder) {
				f.consider(l, filepath.Join(folder, entry.Name()), entry)
			}
		} else {
			for _, path := range f.Within {
				if info, err := os.Stat(path); err == nil && ospath.Absolute(filepath.Dir(path)) == ospath.Absolute(folder) {
					f.consider(l, path, fs.FileInfoToDirEntry(info))
				}
			}
		}
		return l
	})
}

// onDisk returns as much of a path as exists, and whether that is a file.
func onDisk(path string) (existing string, isFile bool) {
	for {
		info, err := os.Stat(path)
		if err == nil || path == filepath.Dir(path) {
			return path, err == nil && !info.IsDir()
		}
		path = filepath.Dir(path)
	}
}

func (f *Finder) subfolders(folder string) (listings []*listing) {
	if !f.mayRead(folder) {
		return nil
	}
	for _, entry := range f.entries(folder) {
		if entry.IsDir() {
			listings = append(listings, f.beside(filepath.Join(folder, entry.Name())))
		}
	}
	return listings
}

// tree lists a folder with all below it.
func (f *Finder) tree(root string) *listing {
	type key string
	return once(f, key(ospath.Absolute(root)), func() *listing {
		l := newListing(root)
		// Unlike filepath.WalkDir, this follows root if it is a link.
		_ = fs.WalkDir(os.DirFS(ospath.Absolute(root)), ".", func(name string, entry fs.DirEntry, err error) error {
			path := filepath.Join(root, name)
			if err != nil {
				f.warn(&fs.PathError{Op: "list", Path: path, Err: errors.Unwrap(err)})
			} else {
				f.consider(l, path, entry)
			}
			return f.ctx.Err()
		})
		return l
	})
}

func (f *Finder) mayRead(path string) bool {
	return f.Within == nil || slices.ContainsFunc(slices.Concat(f.Within, f.folders), func(allowed string) bool {
		return ospath.LeadsWithin(path, allowed)
	})
}

func (f *Finder) listingsFor(folder string) (listings []*listing) {
	for _, root := range f.folders {
		listings = append(listings, f.tree(root))
	}
	listings = append(listings, f.beside(folder))
	for _, root := range f.installedAround(folder) {
		listings = append(listings, f.tree(root))
	}
	return listings
}

// installedAround returns the landmarks above a folder, the nearest first.
func (f *Finder) installedAround(folder string) (roots []string) {
	folder, _ = onDisk(folder)
	for at := ospath.Absolute(folder); f.mayRead(at); at = filepath.Dir(at) {
		for _, landmark := range mods.Landmarks {
			if root, found := f.descend(at, landmark); found && f.mayRead(root) {
				if landmark[0] == "biogame" {
					// It is one listing, so that its DLC is ranked. What lies further up is another game.
					return append(slices.DeleteFunc(roots, func(inner string) bool { return ospath.IsWithin(inner, root) }), root)
				}
				roots = append(roots, root)
			}
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	return roots
}

// descend follows folded names of subfolders, whatever their case on disk.
func (f *Finder) descend(folder string, names []string) (string, bool) {
	for _, name := range names {
		entries := f.entries(folder)
		i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return !e.Type().IsRegular() && strings.EqualFold(e.Name(), name) })
		if i < 0 {
			return "", false
		}
		folder = filepath.Join(folder, entries[i].Name())
	}
	return folder, true
}
