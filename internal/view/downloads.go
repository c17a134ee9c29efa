package view

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/extract"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/job/textures"
	"example.com/kdump/internal/render"
	"example.com/kdump/internal/view/pending"
	"example.com/kdump/internal/write"
)

// A download takes two requests, since a browser does not show why one has failed.
// The first has a job write into a temporary folder, and returns what the job had
// to say. The second sends the folder's one file, or a zip of all.
type download struct {
	ID    string    `json:"id"`
	Name  string    `json:"name"`
	Notes []problem `json:"notes"`

	folder string
	files  []string
}

// downloads are those that are ready, by id.
type downloads = sync.Map

// A folderJob fills a folder, and returns what did not stop it.
type folderJob = func(r *request, folder string) (notes []error, err error)

func (s *Server) prepared(job folderJob) answerer {
	return func(r *request) (any, error) {
		folder, err := s.scratch.folder("download")
		if err != nil {
			return nil, err
		}
		notes, err := job(r, folder)
		d := &download{ID: filepath.Base(folder), folder: folder}
		if err = cmp.Or(err, r.ctx.Err(), d.list()); err == nil && len(d.files) == 0 {
			err = cmp.Or(errors.Join(notes...), errors.New("there is nothing to download"))
		}
		if err != nil {
			os.RemoveAll(folder)
			return nil, err
		}
		d.Name = path.Base(d.files[0])
		if len(d.files) > 1 {
			name := path.Base(cmp.Or(r.memberName(), r.name))
			d.Name = strings.TrimSuffix(name, path.Ext(name)) + ".zip"
		}
		for _, note := range r.problems(notes) {
			note.Text = strings.ReplaceAll(note.Text, d.ID+string(filepath.Separator), "")
			d.Notes = append(d.Notes, note)
		}
		s.downloads.Store(d.ID, d)
		return d, nil
	}
}

func (d *download) list() error {
	return fs.WalkDir(os.DirFS(d.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !safe.IsOwn(entry.Name()) {
			d.files = append(d.files, name)
		}
		return err
	})
}

func (s *Server) download(r *request) (any, error) {
	ready, ok := s.downloads.LoadAndDelete(r.Get("id"))
	if !ok {
		return nil, notFound("this download is over; start it again from the page")
	}
	d := ready.(*download)
	defer os.RemoveAll(d.folder)
	r.attach(d.Name, func(w io.Writer) error {
		if len(d.files) == 1 {
			return d.copy(w, d.files[0])
		}
		archive := zip.NewWriter(w)
		for _, name := range d.files {
			// It goes no further than this machine, so compressing it would only take time.
			entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Now()})
			if err != nil {
				return err
			}
			if err := d.copy(entry, name); err != nil {
				return err
			}
		}
		return archive.Close()
	})
	return nil, nil
}

func (d *download) copy(w io.Writer, name string) error {
	file, err := os.Open(filepath.Join(d.folder, name))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// attach sends a file to be saved. A failure cuts the connection, so that the browser keeps no short file.
func (r *request) attach(name string, content func(io.Writer) error) {
	r.out.Header().Set("Content-Type", "application/octet-stream")
	r.out.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	if content(r.out) != nil {
		panic(http.ErrAbortHandler)
	}
}

// save writes what edit would, under the file's own name, which a root gives its splits.
func (s *Server) save(r *request, folder string) (notes []error, err error) {
	if r.isStale(r.history.Load()) {
		return nil, errStale
	}
	err = r.withDraft(func(f *pending.Draft) error {
		output := filepath.Join(folder, path.Base(r.input.Relative))
		_, err := write.Save(r.ctx, f.Draft, output, write.Options{Warn: func(err error) { notes = append(notes, err) }})
		return err
	})
	if err == nil && len(r.steps()) > 0 {
		err = r.amend(func(h *pending.History) { h.IsDownloaded = true })
	}
	return notes, err
}

func (s *Server) extractMembers(r *request, folder string) ([]error, error) {
	dir, err := safe.Open(folder, safe.Options{})
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	result := extract.Members(r.ctx, r.archive, r.selected(), dir, extract.Options{})
	var notes []error
	for _, p := range result.Problems {
		notes = append(notes, p.Err)
	}
	if len(result.StandIns) > 0 {
		notes = append(notes, errors.New("some .dds members only stand in for a texture; the gallery gives the whole picture"))
	}
	return notes, nil
}

// exportPictures takes a "format" of "dds", "png" or "opaque".
func (s *Server) exportPictures(r *request, folder string) (notes []error, err error) {
	options := textures.ExportOptions{
		Output: folder, Member: r.memberName(), PNG: r.Get("format") != "dds", Opaque: r.Get("format") == "opaque",
		Game: r.game, Written: func(*runner.Task, textures.File) {},
	}
	found := []inputs.Input{r.shownInput()}
	export := textures.NewExport(found, false, options)
	defer export.Close()
	report := func(p decompress.Problem) { notes = append(notes, p.Err) }
	runner.Runner{Options: s.options.Reading, Report: report}.Each(r.ctx, found, export.Write)
	return notes, nil
}

// exportValues writes a part's values in a kind's own "form" or, without one, as rows for a spreadsheet.
func (s *Server) exportValues(r *request, folder string) (notes []error, _ error) {
	var out bytes.Buffer
	name := r.Get("form")
	err := r.withDocument(func(d *doc.Document, damage error) error {
		notes = append(notes, damage)
		for _, section := range d.Sections {
			for _, form := range section.Kind.Forms {
				if form.Name == name && form.Write != nil {
					return form.Write(r.ctx, &out, d.Part, section.Doc)
				}
			}
		}
		if len(d.Sections) == 0 || name != "" {
			return cmp.Or(damage, errors.New("has no such values"))
		}
		rows, printer := bufio.NewWriter(&out), render.Values{FileName: path.Base(r.input.Relative)}
		rows.WriteString(printer.RowsHead())
		return errors.Join(printer.RowsCSV(rows, d), rows.Flush())
	})
	if err != nil {
		return nil, err
	}
	if name == "" || bytes.HasPrefix(out.Bytes(), []byte("\uFEFF")) { // only a table for a spreadsheet has that mark
		name = strings.TrimPrefix(name+".csv", ".")
	}
	return notes, writeNew(filepath.Join(folder, path.Base(cmp.Or(r.memberName(), r.input.Relative))+"."+name), &out)
}
