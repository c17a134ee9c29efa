package inputs

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// CreateNameless returns a temporary file that goes however the process ends.
func CreateNameless() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "kdump-pipe-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
