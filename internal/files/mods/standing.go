package mods

import (
	"path"
	"path/filepath"
	"regexp"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
)

// Landmarks are the folders in which an installed game or a mod keeps its packages
// and texture caches, as seen from a folder above a file. Names are in lower case.
var Landmarks = [][]string{
	{"cookedpc"}, {"cookedpcconsole"}, {"biogame"},
	{"texture_streaming"}, {"image", "x64", "raw", "texture_streaming"},
}

// A Standing is how a game ranks one file against others of its name.
type Standing struct {
	Priority int
	// IsInstalled is set for a file within Mass Effect's BioGame.
	IsInstalled bool
	// IsIgnored is set if the game never loads the file from where it lies.
	IsIgnored bool
}

// Standings ranks single files, for whoever needs too few of them to read a whole
// Game. It reads each mount file once, and is safe for concurrent use.
type Standings struct {
	Reading decompress.Options
	mounted sync.Map // of *DLC, by folder
}

var (
	installedPath = regexp.MustCompile(`(?i)/biogame/`)
	dlcPath       = regexp.MustCompile(`(?i)^.*/dlc/[^/]+/|^.*/dlc_[^/]+/`)
	archivedPath  = regexp.MustCompile(`(?i)^.*?\.sfar/`)
)

// Of returns the standing of the file at a path, which may lead into an SFAR.
func (s *Standings) Of(file string) Standing {
	file = filepath.ToSlash(ospath.Absolute(file))
	outer := file
	if sfar := archivedPath.FindString(file); sfar != "" {
		outer = path.Clean(sfar)
	}
	standing := Standing{Priority: sonicPriority(file), IsInstalled: installedPath.MatchString(outer)}
	if folder := dlcPath.FindString(outer); folder != "" {
		d := s.dlcAt(path.Clean(folder))
		isTooLate := d.Game != "" && IsStartup(d.Game, path.Base(file)) && !IsOfficial(d.Game, d.Name)
		standing.Priority, standing.IsIgnored = d.Priority, standing.IsInstalled && (d.WhyNotLoaded != nil || isTooLate)
	}
	return standing
}

func (s *Standings) dlcAt(folder string) *DLC {
	if d, known := s.mounted.Load(folder); known {
		return d.(*DLC)
	}
	d := &DLC{Name: path.Base(folder), Path: filepath.FromSlash(folder)}
	for _, name := range mountPaths {
		if file, exists := locate(d.Path, name); exists {
			d.put(name, Entry{Path: file})
		}
	}
	// A broken mount file or archive leaves the folder not loaded, which verify reports.
	if _ = d.mount(""); len(d.files) == 0 {
		if sfar, exists := locate(d.Path, packedDLC); exists {
			_ = d.putArchived(&Entry{Path: sfar}, s.Reading)
		}
	}
	d.files = nil
	s.mounted.Store(folder, d)
	return d
}
