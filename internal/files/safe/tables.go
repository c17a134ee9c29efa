package safe

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/format/toc"
)

// A Mass Effect table of contents has the sizes of the files below it, so every
// write keeps those around it right. Several runs may change one table. It is
// therefore replaced in one step, under its own lock, and never put back: after a
// failure its entries are taken from the files that are there.

// A listedFile is one that a table may list.
type listedFile struct {
	path      string
	size      int64 // or toc.Gone
	isWritten bool
}

// asFound returns what is at the paths now.
func asFound(paths []string, areWritten bool) (files []listedFile) {
	for _, path := range paths {
		f := listedFile{path, toc.Gone, areWritten}
		if info, err := os.Stat(path); err == nil {
			f.size = info.Size()
		}
		files = append(files, f)
	}
	return files
}

// tableNames has, for each folder that has been listed, how it spells a table's name.
var tableNames sync.Map

// tableIn returns the path of a folder's table, or "".
func tableIn(folder string) string {
	spelled, ok := tableNames.Load(folder)
	if !ok {
		spelled, _ = tableNames.LoadOrStore(folder, new(ospath.Speller).Spell(folder, toc.Name))
	}
	for _, name := range slices.Compact([]string{toc.Name, spelled.(string)}) {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && ospath.IsFile(info.Mode()) {
			return path
		}
	}
	return ""
}

// sortByTable sorts files by the tables above them: above where they really
// are, and above the way by which they were named. A DLC's files can be both in
// its own table and in the game's. Only the nearest is asked for new entries.
func (u *tableUpdate) sortByTable(files []listedFile, changes map[string][]toc.Change) {
	for _, f := range files {
		named := ospath.Absolute(f.path)
		ways := []string{named}
		if real, err := realFolder(f.path); err == nil {
			ways = slices.Compact([]string{filepath.Join(real, filepath.Base(named)), named})
		}
		isTable := strings.EqualFold(filepath.Base(named), toc.Name)
		mayAdd := u.adds && f.isWritten && !isTable && toc.IsListedKind(named)
		for _, path := range ways {
			for folder := path; folder != filepath.Dir(folder); {
				folder = filepath.Dir(folder)
				table := tableIn(folder)
				if table == "" || isTable && folder == filepath.Dir(path) {
					continue
				}
				if real, err := realFolder(table); err == nil {
					table = filepath.Join(real, filepath.Base(table))
				}
				name, _ := filepath.Rel(folder, path) // both are absolute
				changes[table] = append(changes[table], toc.Change{Name: filepath.ToSlash(name), Size: f.size, IsWritten: f.isWritten, MayAdd: mayAdd})
				mayAdd = false
			}
		}
	}
}

// A tableUpdate is the tables that must change with some files, staged and locked.
type tableUpdate struct {
	// adds gives new files an entry, and warn is told of one that can get none.
	adds bool
	warn func(error)
	// skips accepts the tables to leave as they are.
	skips func(table string) bool
	// anyway passes over a table that cannot be read.
	anyway bool

	staged []*Staged
	locks  []*lock
}

// stage takes the deepest table first, so that all runs lock in one order, and so
// that an outer table learns the new size of an inner one.
func (u *tableUpdate) stage(ctx context.Context, files []listedFile) error {
	changes := map[string][]toc.Change{}
	u.sortByTable(files, changes)
	for len(changes) > 0 {
		var table string
		for other := range changes {
			if len(other) > len(table) || len(other) == len(table) && other > table {
				table = other
			}
		}
		if u.skips == nil || !u.skips(table) {
			resized, err := u.stageOne(ctx, table, changes[table])
			if err != nil {
				return err
			}
			u.sortByTable(resized, changes)
		}
		delete(changes, table)
	}
	return nil
}

// stageOne returns the table as a file, if its size changes.
func (u *tableUpdate) stageOne(ctx context.Context, table string, changes []toc.Change) (resized []listedFile, _ error) {
	sweepOnce(folderOf(table))
	old, updated, unlisted, err := readUpdated(table, changes)
	if err != nil {
		if u.anyway || !slices.ContainsFunc(changes, func(c toc.Change) bool { return c.IsWritten && toc.IsListedKind(c.Name) }) {
			return nil, nil
		}
		return nil, fault.With(fmt.Errorf("cannot keep the table of contents right; rebuild it with a mod manager, or remove it: %w", err), fault.Anyway)
	}
	for _, name := range unlisted {
		if u.warn != nil {
			u.warn(fmt.Errorf("%s: gets no entry in %s, which lists that name elsewhere, or nothing in that folder; a mod manager installs it for the game",
				filepath.Join(filepath.Dir(table), filepath.FromSlash(name)), table))
		}
	}
	if bytes.Equal(old, updated) {
		return nil, nil
	}
	held, err := lockOutput(ctx, table)
	if err != nil {
		return nil, err
	}
	u.locks = append(u.locks, held)
	// Another run may have changed the table before it was ours.
	if old, updated, _, err = readUpdated(table, changes); err != nil {
		return nil, err
	}
	// A table that is a link is replaced: where it leads, it describes other files.
	file, err := stage(table)
	if err != nil {
		return nil, err
	}
	u.staged = append(u.staged, file)
	if _, err := file.WriteAt(updated, 0); err != nil {
		return nil, err
	}
	if len(updated) != len(old) {
		resized = []listedFile{{table, int64(len(updated)), true}}
	}
	return resized, cannotWrite(table, file.close(true))
}

func readUpdated(table string, changes []toc.Change) (old, updated []byte, unlisted []string, err error) {
	if old, err = toc.Load(table); err == nil {
		updated, unlisted, err = toc.Update(old, changes)
	}
	return old, updated, unlisted, fault.InFile(err, table)
}

func (u *tableUpdate) rename() error {
	for _, f := range u.staged {
		if err := rename(os.Rename, f.handle.Name(), f.Path); err != nil {
			return cannotWrite(f.Path, err)
		}
	}
	return nil
}

func (u *tableUpdate) discard() {
	for _, f := range u.staged {
		f.discard()
	}
	for _, held := range u.locks {
		held.release()
	}
	u.staged, u.locks = nil, nil
}

// apply makes the tables agree with files that are in place already. It is not
// to be interrupted, since they are wrong until it ends.
func (u *tableUpdate) apply(files []listedFile) error {
	defer u.discard()
	if err := u.stage(context.Background(), files); err != nil {
		return err
	}
	return u.rename()
}

// settleTable ends the swap of a table that an older journal has set aside like
// any other file. One that is in place stays, since other runs may have changed it.
// One that comes back has missed what was written meanwhile, which is returned.
func settleTable(table, aside string) (written []string, _ error) {
	old, err := look(aside)
	if old == nil {
		return nil, err
	}
	if exists(table) {
		return nil, remove(aside)
	}
	// What cannot be listed cannot have been written.
	_ = filepath.WalkDir(folderOf(table), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !IsOwn(entry.Name()) {
			if info, err := entry.Info(); err == nil && !info.IsDir() && !info.ModTime().Before(old.ModTime()) {
				written = append(written, path)
			}
		}
		return nil
	})
	return written, rename(os.Rename, aside, table)
}
