package ospath

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"example.com/kdump/internal/base/membername"
)

// A Speller finds paths whatever their case, as Windows and the games do. It lists
// each folder once, so it is for one run. The zero value is ready, and
// it is safe for concurrent use.
type Speller struct {
	mu       sync.Mutex
	listings map[string]map[string]string
}

// Spell returns a slash-separated name below root as the disk spells it. A part
// that is not there keeps the spelling in which it was first asked for.
func (s *Speller) Spell(root, name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	parts := strings.Split(name, "/")
	folder := Folder(root)
	for i, part := range parts {
		if _, err := os.Lstat(filepath.Join(folder, part)); err != nil {
			names, key := s.listing(folder), membername.Fold(part)
			if names[key] == "" {
				names[key] = part
			}
			parts[i] = names[key]
		}
		folder = filepath.Join(folder, parts[i])
	}
	return strings.Join(parts, "/")
}

// listing has the names in a folder by their folded forms.
func (s *Speller) listing(folder string) map[string]string {
	if s.listings == nil {
		s.listings = map[string]map[string]string{}
	}
	if s.listings[folder] == nil {
		entries, _ := os.ReadDir(folder) // a folder that cannot be listed shows nothing
		s.listings[folder] = make(map[string]string, len(entries))
		for _, entry := range entries {
			s.listings[folder][membername.Fold(entry.Name())] = entry.Name()
		}
	}
	return s.listings[folder]
}
