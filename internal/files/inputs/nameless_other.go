//go:build !windows

package inputs

import "os"

// CreateNameless returns a temporary file that goes however the process ends.
func CreateNameless() (*os.File, error) {
	file, err := os.CreateTemp("", "kdump-pipe-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
