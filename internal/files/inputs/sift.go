package inputs

import (
	"errors"
	"path/filepath"
	"regexp"
	"runtime"

	"golang.org/x/sync/errgroup"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
)

// A candidate is a file in a folder, which its content may make an input.
type candidate struct {
	Input
	// open, if set, stands in for OpenFile.
	open func(decompress.Options) (*decompress.File, error)

	isSplit, holdsArchives bool
	broken                 bool // a dangling link or a failed download
}

var (
	ourName = regexp.MustCompile(`(?i)(\.(pac(\.\d{2,3})?|pcc|sfm|upk|u|tlk|sfar|pak)|^android\d{3}\.png)$`)
	// The games keep the larger mips of textures in these, which have no tables of their own to open.
	cacheName = regexp.MustCompile(`(?i)\.(tfc|ntsp)$`)
)

// hasOurName reports whether a file's name promises a format that kdump reads.
func hasOurName(path string) bool { return ourName.MatchString(filepath.Base(path)) }

// sift looks at the files on all cores, and sorts them into the result in order.
func (s *search) sift(files []candidate) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range files {
		group.Go(func() error {
			files[i] = s.identify(files[i])
			return nil
		})
	}
	_ = group.Wait() // each file keeps its own error
	for _, c := range files {
		stranger := errors.Is(c.Err, decompress.ErrUnknownFormat)
		switch {
		case s.ctx.Err() != nil:
			return
		case c.isSplit:
			s.splits = append(s.splits, c.Input)
		case c.broken && s.Strict:
			s.Inputs = append(s.Inputs, c.Input)
		case c.broken || stranger && hasOurName(c.Path):
			s.passOver(c.Path, c.Err)
		case stranger:
			s.passOver(c.Path, nil)
		default:
			s.accept(c)
		}
	}
}

func (s *search) identify(c candidate) candidate {
	if c.Err != nil || s.ctx.Err() != nil {
		return c
	}
	var file *decompress.File
	if c.open != nil {
		file, c.Err = c.open(s.Options)
	} else {
		file, c.Err = c.OpenFile(s.ctx, s.Options)
	}
	if c.Err != nil {
		c.broken = errors.Is(c.Err, fault.ErrFailedDownload) && (hasOurName(c.Path) || cacheName.MatchString(c.Path))
		return c
	}
	defer file.Close()
	c.Format, c.isSplit, c.holdsArchives = file.Format, file.IsSplitFile(), file.HoldsArchives()
	return c
}

func (s *search) accept(c candidate) {
	s.Inputs = append(s.Inputs, c.Input)
	// One level is all that a game has, and an archive can hold a copy of itself.
	if s.Inside && c.holdsArchives && c.holder == nil {
		s.Walked = true
		s.inside(c.Input, func(string) bool { return true })
	}
}

// passOver notes a file that is no input. warning is nil if nobody would take it for one.
func (s *search) passOver(path string, warning error) {
	s.PassedOver = append(s.PassedOver, path)
	if warning != nil {
		s.Warnings = append(s.Warnings, warning)
	}
}
