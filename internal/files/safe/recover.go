package safe

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/kdump/internal/base/ospath"
)

// recoverSet settles what a killed run left of the set of main, whose lock is held.
func recoverSet(main string) (found bool, err error) {
	if !exists(journalOf(main)) {
		return false, nil
	}
	j, err := readJournal(journalOf(main))
	if err == nil {
		err = j.settle()
	}
	if err != nil {
		return true, fmt.Errorf("%s: a run was killed while it replaced this, and its work cannot be undone: %w", main, err)
	}
	return true, nil
}

// Recover makes the set of a main file whole, old or new, if a run was killed
// while it swapped them. Given a folder, it does so for every set within. A
// command that may write over its input calls it before reading.
func Recover(ctx context.Context, path string) (found bool, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return recoverFolder(ctx, path)
	}
	return recoverFile(ctx, path)
}

func recoverFile(ctx context.Context, path string) (found bool, err error) {
	path, err = Follow(path)
	if err != nil || !exists(journalOf(path)) {
		return false, nil // a loop of links is for the reader to report
	}
	held, err := lockOutput(ctx, path)
	if err != nil {
		return false, err
	}
	defer held.release()
	return recoverSet(path)
}

func recoverFolder(ctx context.Context, folder string) (found bool, _ error) {
	var failures []error
	// What cannot be listed is for the reader to report.
	_ = filepath.WalkDir(within(ospath.Folder(folder), ""), func(path string, _ fs.DirEntry, _ error) error {
		if !isJournal(path) {
			return ctx.Err()
		}
		if j, err := readJournal(path); err == nil {
			settled, err := recoverFile(ctx, j.main)
			found, failures = found || settled, append(failures, err)
		}
		return nil
	})
	return found, errors.Join(failures...)
}

func isJournal(path string) bool {
	return strings.HasSuffix(path, ".journal") && IsOwn(filepath.Base(path))
}

// Interrupted is for commands that only read. It says so if path is missing
// because its set is being swapped, or is the journal of such a set. For any
// other path it returns nil.
func Interrupted(path string) error {
	if !isJournal(path) {
		path, _ = Follow(path)
		path = journalOf(path)
	}
	j, err := readJournal(path)
	if err != nil {
		return nil
	}
	if _, err := os.Lstat(j.main); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fmt.Errorf("%s: a run was killed while it replaced this, or is still at it; nothing is lost: run that command again, and it first puts the old files back", j.main)
}
