// Package folder sees a folder as the members of an archive: which of its files
// count, and which member each one stands for.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/safe"
)

// ParentsFile is where HedgeArcPack keeps a PAC's list of parents.
const ParentsFile = "!DEPENDENCIES.txt"

// A Listing is what a folder holds. All but Files give paths.
type Listing struct {
	Files []*File
	// Parents is the ParentsFile, or nil.
	Parents *File
	// Litter is what file managers and version control left, and Excluded what
	// Options.Exclude found. Neither is among the files.
	Litter, Excluded []string
	// Links are the files that are symbolic links.
	Links []string
	// Unreadable has the member name and the error of all that is no plain file or folder.
	Unreadable []Unreadable
}

// Unreadable is a file or a folder that could not be listed.
type Unreadable struct {
	Name string
	Err  error
}

// Options say what Scan leaves out.
type Options struct {
	// Members are those of the archive that the folder goes with. A file that has
	// the name of one is never litter.
	Members []*decompress.Member
	// Exclude has the paths of files to pass over, under whatever name they are found.
	Exclude []string
	// Skip, if set, leaves out the files and subfolders whose slash-separated names it accepts.
	Skip func(name string) bool
}

// Scan lists dir and its subfolders, each in the order of its names.
func Scan(ctx context.Context, dir string, o Options) (*Listing, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s: not a folder", dir)
	}
	s := &scanner{excluded: map[int64][]fs.FileInfo{}, skip: o.Skip}
	s.memberPaths = sync.OnceValue(func() map[string]bool { return foldedPaths(o.Members) })
	for _, path := range o.Exclude {
		if info, err := os.Stat(path); err == nil {
			s.excluded[info.Size()] = append(s.excluded[info.Size()], info)
		}
	}
	if err := s.walk(ctx, ospath.Folder(dir), ""); err != nil {
		return nil, err
	}
	return &s.Listing, ctx.Err()
}

type scanner struct {
	Listing
	excluded    map[int64][]fs.FileInfo // by size, since os.SameFile may be slow
	memberPaths func() map[string]bool
	skip        func(string) bool
}

// walk returns only the error of dir itself.
func (s *scanner) walk(ctx context.Context, dir, prefix string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	// Joining would clean the path, and so undo a ".." that follows a link.
	if !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(filepath.Separator)
	}
	stats := statAll(ctx, dir, entries)
	for i, entry := range entries {
		if ctx.Err() != nil {
			break
		}
		name, path := prefix+entry.Name(), dir+entry.Name()
		switch {
		case s.skip != nil && s.skip(name):
			continue
		case IsLitter(entry.Name()) && !s.isMember(name):
			s.Litter = append(s.Litter, path)
			continue
		case entry.IsDir():
			err = s.walk(ctx, path, name+"/")
		default:
			err = s.add(name, path, entry.Type()&fs.ModeSymlink != 0, stats[i])
		}
		if err != nil {
			s.Unreadable = append(s.Unreadable, Unreadable{name, err})
		}
	}
	return nil
}

type stat struct {
	info fs.FileInfo
	err  error
}

// statAll uses every core, since no packing can start until all sizes are known.
func statAll(ctx context.Context, dir string, entries []fs.DirEntry) []stat {
	stats := make([]stat, len(entries))
	var group sync.WaitGroup
	share := max(256, len(entries)/runtime.GOMAXPROCS(0)+1)
	for first := 0; first < len(entries); first += share {
		group.Go(func() {
			for i := first; i < min(first+share, len(entries)) && ctx.Err() == nil; i++ {
				stats[i].info, stats[i].err = os.Stat(dir + entries[i].Name())
			}
		})
	}
	group.Wait()
	return stats
}

func (s *scanner) add(name, path string, isLink bool, found stat) error {
	info, err := found.info, found.err
	switch {
	case isLink && errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: a link that leads nowhere; remove it", path)
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s: a link to a folder, which is not followed; copy the folder here", path)
	case !ospath.IsFile(info.Mode()):
		return fmt.Errorf("%s: a pipe, socket or device, not a file; remove it", path)
	case slices.ContainsFunc(s.excluded[info.Size()], func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
		s.Excluded = append(s.Excluded, path)
		return nil
	}
	file := &File{Name: name, Path: path, Size: info.Size(), modified: info.ModTime()}
	if strings.EqualFold(name, ParentsFile) && !s.isMember(name) {
		if s.Parents != nil {
			return fmt.Errorf("%s: a second list of parents, beside %s; remove one", path, s.Parents.Name)
		}
		s.Parents = file
		return nil
	}
	s.Files = append(s.Files, file)
	if isLink {
		s.Links = append(s.Links, path)
	}
	return nil
}

func (s *scanner) isMember(name string) bool { return s.memberPaths()[membername.Fold(name)] }

// foldedPaths has every member, and every folder that one is in.
func foldedPaths(members []*decompress.Member) map[string]bool {
	paths := make(map[string]bool, len(members))
	for _, m := range members {
		for name := membername.Fold(m.Name); name != "." && !paths[name]; name = path.Dir(name) {
			paths[name] = true
		}
	}
	return paths
}

// IsLitter reports whether a file name is one that file managers and other tools leave.
func IsLitter(name string) bool {
	switch strings.ToLower(name) {
	case ".ds_store", "__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", ".directory",
		".git", ".gitattributes", ".gitignore", ".gitkeep", ".hg", ".svn":
		return true
	}
	return strings.HasPrefix(name, "._") || safe.IsOwn(name) || safe.IsBackup(name)
}
