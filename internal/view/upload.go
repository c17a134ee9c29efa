package view

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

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
	notes := slices.Concat(found.Warnings, s.strangers(r, found))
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
		name := membername.Escape(part.FileName())
		if !filepath.IsLocal(name) {
			return errors.New("a dropped file has no name")
		}
		if err := writeNew(filepath.Join(folder, name), part); err != nil {
			return err
		}
	}
}

// strangers says why each dropped file is not listed, unless the search has said so, or a game may want it.
func (s *Server) strangers(r *request, found inputs.Found) (reasons []error) {
	if len(found.Warnings) > 0 {
		return nil
	}
	for _, path := range found.PassedOver {
		extension := membername.Fold(filepath.Ext(path))
		if len(found.Inputs) > 0 && (extension == ".tfc" || extension == ".ntsp") {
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
