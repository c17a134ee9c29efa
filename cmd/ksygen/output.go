package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A folder is Go files by name.
type folder map[string][]byte

func readFolder(dir string) (folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	files := folder{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			if files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name())); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// replace makes dir hold these files in place of old, and touches only those that differ.
func (files folder) replace(dir string, old folder) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name := range old {
		if files[name] == nil {
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	for name, source := range files {
		if !bytes.Equal(source, old[name]) {
			if err := os.WriteFile(filepath.Join(dir, name), source, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}
