package decompress

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/codec/blocks"
)

// SplitFiles returns the file that each split of a PAC 201 or 301 is read from, or
// "" for one that is missing or damaged. Each is a name in [Options.Folder], or the
// absolute path of a file beside the one that a link to the root leads to.
func (f *File) SplitFiles() []string {
	_, _ = f.laterLayers() // a root that cannot be read has none
	return slices.Clone(f.splitFiles)
}

// IsSplitFile reports whether f is a split file of a PAC 201 or 301, whose members
// the archive's root gives as well. Nothing in a 201 says so, and its name decides.
func (f *File) IsSplitFile() bool {
	r, ok := f.reader.(interface{ isSplitFile() bool })
	return ok && r.isSplitFile()
}

// A splitFinder looks for the split files of a root.
type splitFinder struct {
	*pacSet
	digits    int // in a split's extension
	archiveID uint32
	// inspect reads a file's header. Where a version has no archive ids, all are 0.
	inspect func(*Layer) (archiveID uint32, isRoot bool, err error)

	places []*place
}

// A place is a folder to look in, and the name that the root has there.
type place struct {
	folder   fs.FS
	path     string // of the folder, unless it is Options.Folder
	rootName string
	listing  []fs.DirEntry // once it is needed
}

// A splitFile is a file that may be the split that is looked for.
type splitFile struct {
	place     *place
	name      string
	handle    io.Closer
	layer     *Layer
	archiveID uint32
	isRoot    bool
}

func (s *splitFinder) findPlaces() {
	o := s.file.options
	if o.Folder != nil {
		s.places = append(s.places, &place{folder: o.Folder, rootName: filepath.Base(o.Name)})
	}
	if target := s.file.linkTarget(); target != "" {
		dir := filepath.Dir(target)
		s.places = append(s.places, &place{folder: os.DirFS(dir), path: dir, rootName: filepath.Base(target)})
	}
}

// add finds the next split, and appends its layer to the set.
func (s *splitFinder) add(storedName string) {
	if s.places == nil {
		s.findPlaces()
	}
	f, layerName := s.file, fmt.Sprint("split", len(s.splits))
	found, err := s.find(layerName, storedName)
	if err != nil {
		f.splitFiles = append(f.splitFiles, "")
		s.splits = append(s.splits, &Layer{Name: layerName, Spec: f.first.Spec, file: f, err: fault.InLayer(err, layerName)})
		return
	}
	if found.archiveID != s.archiveID {
		s.notes.warn(faultAt(layerName, "", "split file %q has another archive id than its root, so it may belong to another archive", found.name))
	}
	f.CloseWith(found.handle)
	f.splitFiles = append(f.splitFiles, filepath.Join(found.place.path, found.name))
	s.splits = append(s.splits, found.layer)
}

// find prefers a file that is named after the root to one with the stored name:
// beside a renamed copy, that one is the original's, and may have been changed
// since. Above both comes a file with the root's archive id.
func (s *splitFinder) find(layerName, storedName string) (*splitFile, error) {
	number := fmt.Sprintf(".%0*d", s.digits, len(s.splits))
	own, err := s.best(layerName, func(p *place) []string { return ownNames(p.rootName, storedName, number) })
	if err != nil || own != nil && own.archiveID == s.archiveID {
		return own, err
	}
	stored, err := s.best(layerName, func(*place) []string { return []string{storedName} })
	switch {
	case own != nil && (stored == nil || stored.archiveID != s.archiveID):
		stored.close()
		return own, nil
	case len(s.places) == 0:
		return nil, fault.Corrupt("split file %q is missing; an archive that comes from a pipe or a reader has no folder to find it in", storedName)
	case stored == nil:
		return nil, cmp.Or(err, fault.Corrupt("split file %q is missing; it belongs beside the archive", storedName))
	}
	own.close()
	s.noteOwner(layerName, stored, stored.place.rootName+number)
	return stored, nil
}

// ownNames returns what a split is called if it was renamed or copied along with
// its root: X.pac.000 for X.pac, and what Explorer or a backup makes of that.
func ownNames(rootName, storedName, number string) []string {
	names := []string{rootName + number}
	original := strings.TrimSuffix(storedName, number)
	extension := filepath.Ext(original)
	if added, ok := strings.CutPrefix(rootName, original); ok && added != "" {
		names = append(names, storedName+added) // X.pac.bak, X.pac.000.bak
	} else if rest, ok := strings.CutPrefix(rootName, strings.TrimSuffix(original, extension)); ok && rest != extension {
		names = append(names, original+strings.TrimSuffix(rest, extension)+number) // X - Copy.pac, X.pac - Copy.000
	}
	return names
}

// noteOwner warns if a renamed root borrows the split of the root that it was copied from.
func (s *splitFinder) noteOwner(layerName string, split *splitFile, ownName string) {
	ownerName := strings.TrimSuffix(split.name, filepath.Ext(split.name))
	if s.file.options.Name == "" || strings.EqualFold(ownerName, split.place.rootName) {
		return
	}
	owner, err := s.open(layerName, split.place, ownerName)
	if err == nil && owner.archiveID == split.archiveID {
		s.notes.warn(faultAt(layerName, "", "there is no %q, so it reads %q, which belongs to %q and changes with it", ownName, split.name, ownerName))
	}
	owner.close()
}

// best opens the first split under the names that has the root's archive id, or
// else the first of any. It returns neither a file nor an error if there is none.
func (s *splitFinder) best(layerName string, names func(*place) []string) (best *splitFile, failure error) {
	for _, p := range s.places {
		for name := range p.candidates(names(p)) {
			found, err := s.openSplit(layerName, p, name)
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				failure = cmp.Or(failure, fault.New(fault.From(err).Kind, "split file %q: %w", name, err))
			case found.archiveID == s.archiveID:
				best.close()
				return found, nil
			case best == nil:
				best = found
			default:
				found.close()
			}
		}
	}
	if best != nil {
		return best, nil
	}
	return nil, failure
}

// candidates yields the names, then the folder's other spellings of them. A
// name that is not a plain file name could lead anywhere, and is passed over.
func (p *place) candidates(names []string) iter.Seq[string] {
	names = slices.DeleteFunc(names, func(name string) bool {
		return !filepath.IsLocal(name) || strings.ContainsAny(name, "/\\\x00")
	})
	return func(yield func(string) bool) {
		for _, name := range names {
			if !yield(name) {
				return
			}
		}
		if p.listing == nil {
			p.listing, _ = fs.ReadDir(p.folder, ".") // without it, the split is reported missing
		}
		for _, name := range names {
			for _, spelling := range membername.Spellings(p.listing, name) {
				if spelling != name && !yield(spelling) {
					return
				}
			}
		}
	}
}

func (s *splitFinder) openSplit(layerName string, p *place, name string) (*splitFile, error) {
	if slices.Contains(s.file.splitFiles, filepath.Join(p.path, name)) {
		return nil, fault.Corrupt("the root names it twice")
	}
	found, err := s.open(layerName, p, name)
	if err == nil && found.isRoot {
		found.close()
		return nil, fault.Corrupt("it is an archive, not a split")
	}
	return found, err
}

func (s *splitFinder) open(layerName string, p *place, name string) (*splitFile, error) {
	f := s.file
	info, err := fs.Stat(p.folder, name)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, fault.FailedRead(err)
	case err != nil || !ospath.IsFile(info.Mode()): // as with a name that no file can have
		return nil, fs.ErrNotExist
	}
	handle, err := p.folder.Open(name)
	if err != nil {
		return nil, fault.FailedRead(err)
	}
	found := &splitFile{place: p, name: name, handle: handle}
	if content, ok := handle.(io.ReaderAt); ok {
		source := blocks.Stored(layerName, f.reads.watch(content, info.Size()), 0, info.Size())
		found.layer = f.newLayer(layerName, f.first.Spec, source)
		found.archiveID, found.isRoot, err = s.inspect(found.layer)
	} else {
		err = fault.Unsupported("its folder gives no random access to it")
	}
	if err != nil {
		found.close()
		return nil, err
	}
	return found, nil
}

func (s *splitFile) close() {
	if s != nil {
		s.handle.Close()
	}
}

// linkTarget returns the absolute path of the file that f's path is a link to, or "".
func (f *File) linkTarget() string {
	info, err := os.Lstat(f.path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return ""
	}
	target, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return ""
	}
	target, _ = filepath.Abs(target) // which gives "" if it fails
	return target
}
