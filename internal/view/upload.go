package view

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/files/inputs"
)

type uploadRecord struct {
	Files []string `json:"files"`
	Notes []string `json:"notes"`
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
	found := search(s.options).Find(r.ctx, []string{folder})
	notes := slices.Concat(found.Warnings, s.strangers(r, folder, found))
	if len(found.Inputs) == 0 {
		return nil, errors.Join(append(notes, errors.New("nothing here is an archive that kdump opens; to replace a member, drop the file on that member"))...)
	}
	found.Warnings = nil // they are told once, here
	record := uploadRecord{Notes: r.explainAll(notes)}
	for _, f := range s.catalog.add(filepath.Base(folder)+"/", found) {
		record.Files = append(record.Files, f.name)
	}
	return record, nil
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

// strangers says why each dropped file is not listed, unless the search has said so, or a game may want it.
// What lies in a dropped folder was not chosen, and needs no reason.
func (s *Server) strangers(r *request, folder string, found inputs.Found) (reasons []error) {
	if len(found.Warnings) > 0 {
		return nil
	}
	for _, path := range found.PassedOver {
		extension := membername.Fold(filepath.Ext(path))
		if filepath.Dir(path) != folder || len(found.Inputs) > 0 && (extension == ".tfc" || extension == ".ntsp") {
			continue
		}
		file, err := inputs.Named(path).OpenFile(r.ctx, s.options.Reading)
		if err == nil {
			file.Close()
		}
		reasons = append(reasons, err)
	}
	return reasons
}
