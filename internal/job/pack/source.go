package pack

import (
	"bytes"
	"io"
	"path"
	"strings"
	"sync/atomic"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/write/draft"
)

// A source is a file that is packed. It notes what kind it is as it is read,
// which spares opening each file once more.
type source struct {
	*folder.File
	isPNG atomic.Bool
}

func (j *job) contentOf(file *folder.File) draft.Content {
	s := &source{File: file}
	j.files = append(j.files, s)
	return io.NewSectionReader(s, 0, file.Size)
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.File.ReadAt(p, offset)
	if offset == 0 && bytes.HasPrefix(p[:n], []byte("\x89PNG\r\n\x1A\n")) {
		s.isPNG.Store(true)
	}
	return n, err
}

func (j *job) warnOfPNGs() {
	var paths []string
	for _, s := range j.files {
		if s.isPNG.Load() && strings.EqualFold(path.Ext(s.Name), ".dds") {
			paths = append(paths, s.Path)
		}
	}
	if paths != nil {
		j.warn("%s: a PNG under the name of a DDS, which the game cannot load; kdump edit --texture converts it", plural.Some(paths))
	}
}

// checkEmptyFiles looks at the files that were never read: one may only have begun to arrive.
func (j *job) checkEmptyFiles() error {
	for _, s := range j.files {
		if s.Size == 0 {
			if _, err := s.File.ReadAt(nil, 0); err != nil {
				return err
			}
		}
	}
	return nil
}
