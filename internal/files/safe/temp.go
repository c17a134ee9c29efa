package safe

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/kdump/internal/base/ospath"
)

// prefix starts the name of every file that this package makes for itself.
const prefix = ".kdump-"

// A temporary name tells the process that uses it. The random part tells this
// run from an earlier one with the same process id.
var (
	tempPrefix  = fmt.Sprintf("%s%d-%s-", prefix, os.Getpid(), rand.Text())
	tempCount   atomic.Int64
	tempPattern = regexp.MustCompile(`^\.kdump-(?:(\d+)-)?[A-Z2-7]{26}(?:-\d+)?\.tmp$`)
	setPattern  = regexp.MustCompile(`^(\.kdump-[0-9a-f]{16})\.(lock|journal|\d+\.old)$`)
)

func tempName() string { return fmt.Sprint(tempPrefix, tempCount.Add(1), ".tmp") }

// IsOwn reports whether a file name is one that a write in progress uses.
func IsOwn(name string) bool {
	return strings.HasPrefix(name, prefix) && (strings.HasSuffix(name, ".tmp") || setPattern.MatchString(name))
}

// BackupSuffix ends the name of the copy that is kept of an original.
const BackupSuffix = ".orig"

var backupPattern = regexp.MustCompile(`(?i)\.orig(\.\d{3})?$`)

// IsBackup reports whether a file name is that of a kept original, or of a split file of one.
func IsBackup(name string) bool { return backupPattern.MatchString(name) }

var swept sync.Map // of folders

// sweepOnce spares a run that writes thousands of files to a folder as many listings.
func sweepOnce(folder string) {
	once, _ := swept.LoadOrStore(ospath.Absolute(folder), new(sync.Once))
	once.(*sync.Once).Do(func() { sweep(folder) })
}

// sweep removes the temporary files and the locks of runs that have ended. What
// it cannot remove does no harm. Journals and old files are for Recover.
func sweep(folder string) {
	handle, err := os.Open(folder)
	if err != nil {
		return
	}
	names, _ := handle.Readdirnames(-1)
	handle.Close()
	for _, name := range names {
		switch {
		case !IsOwn(name):
		case strings.HasSuffix(name, ".lock"):
			if stale, _ := tryLock(within(folder, name)); stale != nil {
				stale.release()
			}
		case isOfEndedRun(name):
			_ = remove(within(folder, name))
		}
	}
}

func isOfEndedRun(name string) bool {
	parts := tempPattern.FindStringSubmatch(name)
	if parts == nil || strings.HasPrefix(name, tempPrefix) {
		return false
	}
	pid, err := strconv.ParseInt(parts[1], 10, 32)
	return err != nil || pid == 0 || int(pid) == os.Getpid() || !isRunning(int(pid))
}

// within is filepath.Join, but does not clean away a ".." that follows a link.
func within(folder, name string) string {
	if folder == "" || os.IsPathSeparator(folder[len(folder)-1]) {
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

var (
	// renaming is held for reading while a real name has less than a whole file or set.
	renaming sync.RWMutex
	// unfinished has, as its keys, all that has a temporary file or a lock to discard.
	unfinished sync.Map
)

// Abandon is for a process that is about to exit in the middle of its work. It
// lets the files that have their names be completed, removes the temporary
// ones, and blocks all later writing.
func Abandon() {
	renaming.Lock()
	for key := range unfinished.Range {
		key.(interface{ discard() }).discard()
	}
}
