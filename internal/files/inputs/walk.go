package inputs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/safe"
)

// walk does not follow links to other folders, which may form a loop.
func (s *search) walk(path, top string) {
	folder := s.folderAt(path)
	entries, err := folder.list()
	if err != nil {
		s.Inputs = append(s.Inputs, Input{Path: path, Err: err})
	}
	var files []candidate
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		if inner == Stdin {
			inner = "." + string(filepath.Separator) + inner
		}
		if s.ctx.Err() != nil {
			return
		}
		if entry.IsDir() {
			s.sift(files)
			files = nil
			s.walk(inner, top)
			continue
		}
		if safe.IsOwn(entry.Name()) {
			if err := safe.Interrupted(inner); err != nil {
				files = append(files, candidate{Input: Input{Path: inner, Err: err}})
			}
			continue
		}
		if safe.IsBackup(entry.Name()) {
			s.passOver(inner, nil)
			continue
		}
		info, err := os.Stat(inner)
		switch {
		case errors.Is(err, fs.ErrPermission):
			files = append(files, candidate{Input: Input{Path: inner, Err: err}})
		case err != nil:
			err = fmt.Errorf("%s: a link that leads to no file: %w", inner, errors.Unwrap(err))
			files = append(files, candidate{Input: Input{Path: inner, Err: err}, broken: true})
		case info.IsDir() && ospath.LeadsWithin(inner, top):
		case info.IsDir():
			s.passOver(inner, fmt.Errorf("%s: a link to a folder, which is not followed; name it to include it", inner))
		case s.Confined && entry.Type() != 0 && !ospath.LeadsWithin(inner, top):
			s.passOver(inner, fmt.Errorf("%s: a link to a file elsewhere, which is not followed; name it to include it", inner))
		case ospath.IsFile(info.Mode()):
			files = append(files, candidate{Input: Input{Path: inner, Size: info.Size(), Info: info, folder: folder}})
		case hasOurName(inner):
			s.passOver(inner, fmt.Errorf("%s: not a regular file", inner))
		default:
			s.passOver(inner, nil)
		}
	}
	s.sift(files)
}
