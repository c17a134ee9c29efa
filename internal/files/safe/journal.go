package safe

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/mishap"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/format/toc"
)

// No system renames several files at once. So a set is swapped in these steps:
//
//  1. A journal that lists the files is written beside the main one.
//  2. The old files are set aside under other names, the main one first.
//  3. The tables of contents around them are replaced.
//  4. The new files get their names, the main one last.
//  5. The old files are removed, the main one last, and then the journal.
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

func swap(files []*Staged, tables *tableUpdate) error {
	j, err := writeJournal(files)
	if err != nil {
		return cannotWrite(files[0].Path, err)
	}
	if err := j.renameAll(files, tables); err != nil {
		tables.discard() // settle takes their locks itself
		if j.settle() != nil {
			return fmt.Errorf("%w; the old files could not all be put back either, which the next run that writes %s will do", err, j.main)
		}
		return err
	}
	tables.discard()
	_ = j.settle() // only tidying is left, which the next run would do
	return nil
}

func (j *journal) renameAll(files []*Staged, tables *tableUpdate) error {
	renaming.RLock()
	defer renaming.RUnlock()
	for i, f := range files {
		if path, aside := j.paths(i); f.Old != nil {
			if err := rename(os.Rename, path, aside); err != nil {
				return cannotWrite(f.Path, err)
			}
		}
	}
	if err := tables.rename(); err != nil {
		return err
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
		info, err := os.Stat(f.handle.Name())
		if err != nil {
			return nil, err
		}
		j.entries = append(j.entries, entry{filepath.Base(f.Path), f.Old != nil, info.Size()})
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

func realFolder(path string) (string, error) {
	folder, err := filepath.EvalSymlinks(folderOf(path))
	if err != nil {
		return "", err
	}
	// The working folder may have been reached through a link too.
	return filepath.EvalSymlinks(ospath.Absolute(folder))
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
	var own []int // the entries that are no tables
	var listed []string
	for i := range j.entries {
		path, aside := j.paths(i)
		if i == 0 || !strings.EqualFold(filepath.Base(path), toc.Name) {
			own, listed = append(own, i), append(listed, path)
			continue
		}
		written, err := settleTable(path, aside)
		if err != nil {
			return cannotWrite(path, err)
		}
		listed = append(listed, written...)
	}
	if err := j.settleFiles(own); err != nil {
		return err
	}
	if err := new(tableUpdate).apply(asFound(listed, false)); err != nil {
		return err
	}
	return remove(journalOf(j.main))
}

func (j *journal) settleFiles(entries []int) error {
	renaming.RLock()
	defer renaming.RUnlock()
	main, mainAside := j.paths(0)
	if j.entries[0].HadOld && !exists(mainAside) {
		return nil // not begun, or all done, or all undone
	}
	for _, i := range entries {
		path, aside := j.paths(i)
		if now, err := look(path); err != nil {
			return err
		} else if now != nil && now.Size() != j.entries[i].Size && exists(aside) {
			return fmt.Errorf("%s was replaced since; rename or remove it, and its old content comes back from %s", path, aside)
		}
	}
	finished := exists(main)
	for _, i := range slices.Backward(entries) {
		path, aside := j.paths(i)
		now, err := look(path)
		switch e := j.entries[i]; {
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
	return nil
}
