package pending

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// KeepFile copies a file that would end with the run, or one of its split files, into the journal.
func (j *Journal) KeepFile(source, name string) error {
	name = path.Join(keptName, name)
	if _, err := os.Stat(j.path(name)); err == nil {
		return nil
	}
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return WriteOwn(j.home, j.local(name), file, info.Size())
}

// KeptFolders returns those that KeepFile has filled.
func KeptFolders(home string) (folders []string) {
	entries, _ := os.ReadDir(filepath.Join(home, Folder)) // there is none before the first change
	for _, entry := range entries {
		folder := filepath.Join(home, Folder, entry.Name(), keptName)
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			folders = append(folders, folder)
		}
	}
	return folders
}

// JournalAround returns the journal that a kept file lies in.
func JournalAround(home, file string) (_ *Journal, ok bool) {
	rest, ok := strings.CutPrefix(file, filepath.Join(home, Folder)+string(filepath.Separator))
	name, _, _ := strings.Cut(rest, string(filepath.Separator))
	return &Journal{home: home, name: name}, ok
}
