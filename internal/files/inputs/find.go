package inputs

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
)

// A Search says how to turn PATH arguments into inputs.
type Search struct {
	Options decompress.Options
	// Inside lists, after each archive of archives, the files in it as those of
	// a folder. The archive itself then counts as found, even if it was named.
	Inside bool
	// Strict makes a failed download or a dangling link an input with an error,
	// and not a warning.
	Strict bool
	// Confined follows no link out of a folder, to a file in it or to a split file.
	Confined bool
	// OnDemand says that an input may be opened late or never. An archive of archives
	// is then closed after each use, and not kept open for the inputs still to come.
	OnDemand bool
}

// Found is the result of a search.
type Found struct {
	// Inputs are the named files, and those of a known format in the named
	// folders, in a fixed order.
	Inputs []Input
	// Many reports whether there could have been more than one, and Walked
	// whether they were looked for in a folder or an archive.
	Many, Walked bool
	// Splits are the split files in the folders, which are read through their roots.
	Splits []Input
	// PassedOver are the paths of all else in the folders.
	PassedOver []string
	// Warnings tell of what was passed over although it may be meant as an input.
	Warnings []error
}

type search struct {
	Search
	Found
	ctx     context.Context
	folders map[string]*folder
	splits  []Input // used or not
}

// Find expands patterns and walks folders. If ctx ends, the result is incomplete.
func (options Search) Find(ctx context.Context, arguments []string) Found {
	s := &search{Search: options, ctx: ctx, folders: map[string]*folder{}}
	var bases []string
	for _, argument := range arguments {
		paths := Expand(ctx, argument)
		if len(paths) == 0 {
			s.Inputs = append(s.Inputs, Input{Path: argument, Err: fmt.Errorf("%s: no file matches", argument)})
		}
		for _, path := range paths {
			base := ospath.Absolute(path)
			isFolder := s.add(path)
			s.Walked = s.Walked || isFolder
			for isPattern(base) {
				base, isFolder = filepath.Dir(base), true
			}
			if !isFolder {
				base = filepath.Dir(base)
			}
			bases = append(bases, base)
		}
	}
	s.sortSplits(s.splits)
	s.Many = s.Walked || len(s.Inputs) > 1
	setRelative(s.Inputs, commonFolder(bases))
	return s.Found
}

// add takes in one path, and reports whether it stands for a folder.
func (s *search) add(path string) (isFolder bool) {
	in := Named(path)
	switch {
	case in.IsFolder():
		s.walk(path, ospath.Absolute(path))
		return true
	case in.holder != nil && s.inside(in.holder.input, below(in.member)):
		return true
	case in.holder != nil && isPattern(in.member) && s.inside(in.holder.input, Globs{in.member}.Matcher()):
		return true
	case in.IsOnDisk():
		in.folder = s.folderAt(filepath.Dir(path))
	}
	if s.Inside && in.holder == nil {
		if c := s.identify(candidate{Input: in}); c.holdsArchives {
			s.accept(c)
			return false
		}
	}
	s.Inputs = append(s.Inputs, in)
	return false
}

func commonFolder(folders []string) string {
	if len(folders) == 0 {
		return ""
	}
	common := folders[0]
	for _, folder := range folders[1:] {
		for common != filepath.Dir(common) && !ospath.IsWithin(folder, common) {
			common = filepath.Dir(common)
		}
	}
	return common
}

func setRelative(found []Input, base string) {
	for i, in := range found {
		path := in.Path
		if path == Stdin || in.holder != nil && in.holder.input.Path == Stdin {
			path = "stdin" + strings.TrimPrefix(path, Stdin)
		}
		path = ospath.Absolute(path)
		if relative, err := filepath.Rel(base, path); err == nil {
			path = relative
		}
		found[i].Relative = filepath.ToSlash(path)
	}
}
