package view

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/files/inputs"
)

type uploadRecord struct {
	// Files are those that were opened, and Supplied the caches and split files that others may now use.
	Files    []string `json:"files"`
	Supplied []string `json:"supplied"`
	// Notes say why each other file is not opened.
	Notes []problem `json:"notes"`
}

// upload puts the files of one drop in a folder of their own, where a root finds its splits and a package its caches.
func (s *Server) upload(r *request) (reply any, err error) {
	giveBack, err := s.scratch.reserve(r.http)
	if err != nil {
		return nil, err
	}
	folder, err := s.scratch.folder("Dropped")
	defer func() {
		if err != nil {
			giveBack()
			os.RemoveAll(folder)
		}
	}()
	if err != nil {
		return nil, err
	}
	if err := receive(r, folder); err != nil {
		return nil, err
	}
	found := s.search().Find(r.ctx, []string{folder})
	var record uploadRecord
	var notes []error
	// A cache is a file of its own kind too, but is dropped for the sake of others.
	found.Inputs = slices.DeleteFunc(found.Inputs, func(in inputs.Input) bool {
		isLooseCache := isCache(in.Path) && in.IsOnDisk()
		if isLooseCache {
			found.PassedOver = append(found.PassedOver, in.Path)
		}
		return isLooseCache
	})
	for _, path := range found.PassedOver {
		switch name := filepath.Base(path); {
		case isCache(name) || splitName.MatchString(name):
			record.Supplied = append(record.Supplied, name)
			found.Warnings = slices.DeleteFunc(found.Warnings, func(err error) bool { return strings.HasPrefix(err.Error(), path) })
		case filepath.Dir(path) == folder: // what lies in a dropped folder was not chosen, and needs no reason
			if !slices.ContainsFunc(found.Warnings, func(err error) bool { return strings.HasPrefix(err.Error(), path) }) {
				notes = append(notes, s.whyNotOpened(r, path))
			}
		}
	}
	notes, found.Warnings = append(found.Warnings, notes...), nil // they are told once, here
	if len(found.Inputs)+len(record.Supplied) == 0 {
		return nil, cmp.Or(errors.Join(notes...), errors.New("nothing in it is a file that kdump opens"))
	}
	record.Notes = r.problems(notes)
	for _, f := range s.list(filepath.Base(folder)+"/", found) {
		record.Files = append(record.Files, f.name)
	}
	if len(record.Files) > 0 {
		return record, nil
	}
	return record, r.exclusively(func() error {
		s.supplies = slices.Insert(s.supplies, 0, folder)
		s.renew()
		return nil
	})
}

var splitName = regexp.MustCompile(`\.\d{2,3}$`)

// splitFolders is a root's own folder, and then those in which its missing split files were dropped.
type splitFolders []string

func (folders splitFolders) Open(name string) (file fs.File, err error) {
	for _, folder := range folders {
		if file, err = os.OpenInRoot(folder, name); err == nil {
			return file, nil
		}
	}
	return nil, err
}

func (folders splitFolders) ReadDir(name string) (all []fs.DirEntry, _ error) {
	for _, folder := range folders {
		entries, _ := fs.ReadDir(os.DirFS(folder), name) // the split is then missing
		all = append(all, entries...)
	}
	slices.SortStableFunc(all, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(all, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}

func receive(r *request, folder string) error {
	parts, err := r.http.MultipartReader()
	if err != nil {
		return err
	}
	for {
		part, err := parts.NextPart()
		switch {
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
		path, err := pathIn(folder, part.FormName())
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := writeNew(path, part); err != nil {
			return err
		}
	}
}

// pathIn places a file whose part is named by its path within the drop, escaped as in a URL.
func pathIn(folder, partName string) (string, error) {
	name, err := url.PathUnescape(partName)
	if err != nil || !fs.ValidPath(name) || name == "." {
		return "", fmt.Errorf("a dropped file cannot be named %q", partName)
	}
	for segment := range strings.SplitSeq(name, "/") {
		folder = filepath.Join(folder, membername.Escape(segment))
	}
	return folder, nil
}

func (s *Server) whyNotOpened(r *request, path string) error {
	file, err := inputs.Named(path).OpenFile(r.ctx, s.options.Reading)
	if err == nil {
		file.Close()
		err = fmt.Errorf("%s: is not among the kinds of file that the viewer lists", path)
	}
	return err
}
