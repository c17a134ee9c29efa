package safe

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// stemOf returns how the paths of a file's lock, journal and old files start.
// They lie beside it, and are short however long its name is.
func stemOf(path string) string {
	folder, name := filepath.Split(path)
	sum := sha256.Sum256([]byte(strings.ToLower(name)))
	return fmt.Sprintf("%s%s%x", folder, prefix, sum[:8])
}

// A lock keeps other runs from one output. The system frees it when its process ends.
type lock struct {
	file     *flock.Flock
	released sync.Once
}

// lockOutput waits until no other run writes the file at path.
func lockOutput(ctx context.Context, path string) (*lock, error) {
	for refusals := 0; ; {
		held, err := tryLock(stemOf(path) + ".lock")
		// Windows refuses to open a file in the moment that it is being removed.
		if isInUse(err) && refusals < 5 {
			refusals++
		} else if held != nil || err != nil {
			return held, cannotWrite(path, err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// tryLock returns neither a lock nor an error if another has it.
func tryLock(path string) (*lock, error) {
	l := &lock{file: flock.New(path, flock.SetPermissions(0o666))}
	locked, err := l.file.TryLock()
	switch {
	case errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK):
		// On a file system without locks, Commit's last look at the output must do.
	case !locked:
		return nil, err
	case !l.hasItsName():
		return nil, l.file.Unlock()
	}
	unfinished.Store(l, nil)
	return l, nil
}

// hasItsName is false if the last holder removed the file after it was opened here.
func (l *lock) hasItsName() bool {
	var named fs.FileInfo
	held, err := l.file.Stat()
	if err == nil {
		named, err = os.Stat(l.file.Path())
	}
	return err == nil && os.SameFile(held, named)
}

// release removes the file while it is still locked, so that nobody gets a lock
// on a file without a name. Windows sees to that itself: it removes no open file.
func (l *lock) release() {
	l.released.Do(func() {
		if runtime.GOOS == "windows" {
			_ = l.file.Unlock()
		}
		_ = remove(l.file.Path()) // the next run would
		_ = l.file.Unlock()
		unfinished.Delete(l)
	})
}

func (l *lock) discard() { l.release() }
