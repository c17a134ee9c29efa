package safe

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/mishap"
)

// No system renames several files at once. So a set is swapped in these steps:
//
//  1. A journal that lists the files is written beside the main one.
//  2. The old files are set aside under other names, the main one first.
//  3. The new files get their names, the main one last.
//  4. The old files are removed, the main one last, and then the journal.
//
// While old and new files are mixed there is no main file, so nobody reads the
// mixture. From the journal and the files at hand, settle tells how far a run got.

// A journal lists the files of a swap, the main one first.
type journal struct {
	main    string
	entries []entry
}

type entry struct {
	// Path starts at the main file's folder, which may be moved before recovery.
	Path   string
	HadOld bool
	// Size is that of the new file.
	Size int64
}

// maxJournal is far more than the entries of a thousand splits.
const maxJournal = 1 << 20

func journalOf(main string) string { return stemOf(main) + ".journal" }

// paths returns where file i belongs, and where its old content is set aside.
func (j *journal) paths(i int) (path, aside string) {
	folder, _ := filepath.Split(j.main)
	path = folder + j.entries[i].Path
	folder, _ = filepath.Split(path)
	return path, fmt.Sprintf("%s%s.%d.old", folder, filepath.Base(stemOf(j.main)), i)
}

func swap(files []*Staged) error {
	j, err := writeJournal(files)
	if err != nil {
		return cannotWrite(files[0].Path, err)
	}
	if err := j.renameAll(files); err != nil {
		if j.settle() != nil {
			return fmt.Errorf("%w; the old files could not all be put back either, which the next run that writes %s will do", err, j.main)
		}
		return err
	}
	_ = j.settle() // only tidying is left, which the next run would do
	return nil
}

func (j *journal) renameAll(files []*Staged) error {
	for i, f := range files {
		if path, aside := j.paths(i); f.Old != nil {
			if err := rename(os.Rename, path, aside); err != nil {
				return cannotWrite(f.Path, err)
			}
		}
	}
	for _, f := range slices.Backward(files) {
		if err := rename(os.Rename, f.handle.Name(), f.Path); err != nil {
			return cannotWrite(f.Path, err)
		}
	}
	return nil
}

func writeJournal(files []*Staged) (*journal, error) {
	j := &journal{main: files[0].Path}
	for _, f := range files {
		path, pathErr := relative(j.main, f.Path)
		info, err := os.Stat(f.handle.Name())
		if err := cmp.Or(pathErr, err); err != nil {
			return nil, err
		}
		j.entries = append(j.entries, entry{path, f.Old != nil, info.Size()})
	}
	if _, aside := j.paths(0); exists(aside) {
		return nil, fmt.Errorf("%s is an older version of it, which a killed run set aside; rename or remove that", aside)
	}
	file, err := stage(journalOf(j.main))
	if err != nil {
		return nil, err
	}
	defer file.discard()
	// Unlike JSON, gob keeps a path that is not UTF-8.
	if err := gob.NewEncoder(io.NewOffsetWriter(file, 0)).Encode(j.entries); err != nil {
		return nil, err
	}
	if err := file.close(slices.ContainsFunc(j.entries, func(e entry) bool { return e.HadOld })); err != nil {
		return nil, err
	}
	return j, rename(os.Rename, file.handle.Name(), file.Path)
}

// relative returns the way from the folder of main to path.
func relative(main, path string) (string, error) {
	if folderOf(main) == folderOf(path) {
		return filepath.Base(path), nil
	}
	from, fromErr := realFolder(main)
	to, toErr := realFolder(path)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return "", err
	}
	return filepath.Rel(from, filepath.Join(to, filepath.Base(path)))
}

func realFolder(path string) (string, error) {
	folder, err := filepath.Abs(folderOf(path))
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder)
}

func readJournal(path string) (*journal, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	j := new(journal)
	err = mishap.Before(mishap.Read)
	if err == nil {
		err = gob.NewDecoder(io.LimitReader(file, maxJournal)).Decode(&j.entries)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot be read as a journal: %w", path, err)
	}
	// A journal may have come with a download, and must not have a file elsewhere removed.
	isStray := func(e entry) bool { return !e.HadOld && e.Path != filepath.Base(e.Path) }
	if len(j.entries) > 0 && !slices.ContainsFunc(j.entries, isStray) {
		j.main = strings.TrimSuffix(path, filepath.Base(path)) + j.entries[0].Path
	}
	if j.main == "" || journalOf(j.main) != path {
		return nil, fmt.Errorf("%s: not a journal that kdump wrote; remove it", path)
	}
	return j, nil
}

func exists(path string) bool {
	info, _ := look(path)
	return info != nil
}

// settle finishes a swap whose new main file is in place, and undoes any other.
// It can itself be cut off and run again.
func (j *journal) settle() error {
	main, mainAside := j.paths(0)
	if j.entries[0].HadOld && !exists(mainAside) {
		return remove(journalOf(j.main)) // not begun, or all done, or all undone
	}
	for i, e := range j.entries {
		path, aside := j.paths(i)
		if now, err := look(path); err != nil {
			return err
		} else if now != nil && now.Size() != e.Size && exists(aside) {
			return fmt.Errorf("%s was replaced since; rename or remove it, and its old content comes back from %s", path, aside)
		}
	}
	finished := exists(main)
	for i, e := range slices.Backward(j.entries) {
		path, aside := j.paths(i)
		now, err := look(path)
		switch {
		case finished:
			err = remove(aside)
		case exists(aside):
			err = rename(os.Rename, aside, path)
		case !e.HadOld && now != nil && now.Size() == e.Size:
			err = remove(path)
		}
		if err != nil {
			return cannotWrite(path, err)
		}
	}
	return remove(journalOf(j.main))
}
