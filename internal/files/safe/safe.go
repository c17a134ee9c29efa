// Package safe is the one way in which kdump writes a file: under a temporary
// name, which gives way to the real one only once the file is whole.
//
// A [Set] is a file with those that must change with it. A [Dir] is a folder of
// files that have nothing to do with each other.
package safe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/mishap"
)

// Force is the way out of a refusal to replace a file.
var Force = fault.WayOut{Option: "force", Does: "replaces it"}

// Why a file was not written.
var (
	ErrExists  = fault.With(errors.New("already exists"), Force)
	ErrIsInput = errors.New("is one of the inputs, and is never replaced")
	ErrChanged = errors.New("was changed by another program or run in the meantime, and is left as that made it; run this again")
)

// ErrRecovered is the warning to give when a killed run's work has been settled.
var ErrRecovered = errors.New("an earlier run was killed while it replaced files here; they have been made whole again")

// Unchanged reports whether two looks at a path found the same. Either may be
// nil, for no file.
func Unchanged(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == nil && now == nil
	}
	return before.Size() == now.Size() && before.ModTime().Equal(now.ModTime()) && os.SameFile(before, now)
}

// look returns what has a name, without following a link, or nil.
func look(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return info, err
}

// attempt does an operation, unless a test has it fail.
func attempt(op mishap.Op, do func() error) error {
	if err := mishap.Before(op); err != nil {
		return err
	}
	return do()
}

// rename waits a moment for a file that is in use, since virus scanners and
// indexers open each new file.
func rename(move func(from, to string) error, from, to string) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := cause(attempt(mishap.Rename, func() error { return move(from, to) }))
		if !isInUse(err) {
			return err
		}
		if pause > 300*time.Millisecond {
			return fmt.Errorf("%w (it may be read-only, or open in the game or another program)", err)
		}
		time.Sleep(pause)
	}
}

// isInUse reports whether err may mean that Windows keeps a file for another process.
func isInUse(err error) bool {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	return runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}

func remove(path string) error {
	err := attempt(mishap.Remove, func() error { return os.Remove(path) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// cause strips the path, which may be a temporary one, from an error of package os.
func cause(err error) error {
	switch err := err.(type) {
	case *fs.PathError:
		return cause(err.Err)
	case *os.LinkError:
		return err.Err
	}
	return err
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cause(err))
}
