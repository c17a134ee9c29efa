package pending

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write/draft"
)

// Folder is where the journals lie, within the viewer's own.
const Folder = "changes"

// In a journal's folder are its head and, if the file was dropped on the page, a copy of that.
const (
	headName = "history"
	keptName = "dropped"
)

// A Journal keeps one file's History on disk, in a folder of its own: a file for each
// step and each content, and a small one that lists the steps. So an edit costs the
// same however many came before. The format is gob, since JSON would change text that is not UTF-8.
type Journal struct {
	home, name string
	// seen is the head as this process last read or wrote it.
	seen fs.FileInfo
}

// A head is a History with the revisions of its steps in their place.
type head struct {
	History      History
	Steps, Saved []int64
}

// NewJournal returns that of the file with a key, such as its path, below the viewer's own folder.
func NewJournal(home, key string) *Journal {
	return &Journal{home: home, name: fmt.Sprintf("%x", sha256.Sum256([]byte(key)))[:32]}
}

// Name is that of the journal's folder.
func (j *Journal) Name() string { return j.name }

func (j *Journal) local(name string) string { return path.Join(Folder, j.name, name) }
func (j *Journal) path(name string) string  { return filepath.Join(j.home, j.local(name)) }
func stepName(revision int64) string        { return fmt.Sprint(revision, ".step") }

// IsUsed reports whether this run has read or written the journal.
func (j *Journal) IsUsed() bool { return j.seen != nil }

// IsCurrent is false if another run of the viewer has written the journal since this one looked.
func (j *Journal) IsCurrent() bool {
	now, _ := os.Stat(j.path(headName))
	return safe.Unchanged(j.seen, now)
}

// Load returns an empty history if there is none, and also with an error.
func (j *Journal) Load() (*History, error) {
	var stored head
	if j.seen, _ = os.Stat(j.path(headName)); j.seen == nil {
		return new(History), nil
	}
	errs := []error{j.read(headName, &stored)}
	load := func(revisions []int64) (steps []*Step) {
		for _, revision := range revisions {
			s := new(Step)
			if errs = append(errs, j.read(stepName(revision), s)); len(s.Edits) > 0 {
				steps = append(steps, s)
			}
		}
		return steps
	}
	h := &stored.History
	h.Steps, h.Saved = load(stored.Steps), load(stored.Saved)
	if err := errors.Join(errs...); err != nil {
		return new(History), fmt.Errorf("its pending changes cannot be read back: %v", err)
	}
	return h, nil
}

func (j *Journal) read(name string, value any) error {
	file, err := os.OpenInRoot(j.home, j.local(name))
	if err != nil {
		return err
	}
	defer file.Close()
	return gob.NewDecoder(file).Decode(value)
}

// Store writes the steps that are new, and then the head.
func (j *Journal) Store(h *History) error {
	var errs []error
	there := map[string]bool{}
	entries, _ := os.ReadDir(j.path("")) // a new journal has no folder yet
	for _, entry := range entries {
		there[entry.Name()] = true
	}
	store := func(steps []*Step) (revisions []int64) {
		for _, s := range steps {
			if revisions = append(revisions, s.Revision); !there[stepName(s.Revision)] {
				errs = append(errs, j.encode(stepName(s.Revision), s))
			}
		}
		return revisions
	}
	stored := head{*h, store(h.Steps), store(h.Saved)}
	stored.History.Steps, stored.History.Saved = nil, nil
	err := errors.Join(errs...)
	if err == nil {
		err = j.encode(headName, stored)
	}
	if err != nil {
		return fmt.Errorf("the change cannot be kept among kdump's settings: %w", err)
	}
	j.seen, _ = os.Stat(j.path(headName))
	return nil
}

func (j *Journal) encode(name string, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	return WriteOwn(j.home, j.local(name), &data, int64(data.Len()))
}

// WriteOwn writes a file below the viewer's own folder, whole or not at all. No link leads it elsewhere.
func WriteOwn(home, name string, content io.Reader, size int64) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	dir, err := safe.Open(home, safe.Options{Force: true})
	if err != nil {
		return err
	}
	defer dir.Close()
	file := dir.Create(name, size)
	_, err = io.Copy(file, content)
	return file.Finish(err)
}

// Keep stores the content of an edit, and returns its name.
func (j *Journal) Keep(content io.Reader, size int64) (string, error) {
	name := rand.Text()
	return name, WriteOwn(j.home, j.local(name), content, size)
}

// Discard removes a content that no step has taken.
func (j *Journal) Discard(name string) {
	if name != "" {
		j.remove(name)
	}
}

// remove leaves what it cannot remove to a later Prune.
func (j *Journal) remove(name string) {
	if root, err := os.OpenRoot(j.home); err == nil {
		root.RemoveAll(j.local(name))
		root.Close()
	}
}

// Content returns what Keep has stored.
func (j *Journal) Content(name string) (draft.Content, error) {
	info, err := os.Lstat(j.path(name))
	if err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("the file that a change was made with is no longer among kdump's settings")
	}
	return folder.FileAt(j.path(name), info).Content(), nil
}

// Prune removes what a history has no use for, after which nothing can be redone.
func (j *Journal) Prune(h *History) {
	if !j.IsCurrent() {
		return
	}
	if len(h.Steps)+len(h.Saved) == 0 && h.Struct == "" {
		j.remove("")
		j.seen = nil
		return
	}
	needed := map[string]bool{headName: true, keptName: len(h.Steps) > 0 && !h.IsDownloaded}
	for i, s := range slices.Concat(h.Steps, h.Saved) {
		needed[stepName(s.Revision)] = true
		for _, e := range s.Edits {
			needed[e.Content] = needed[e.Content] || i < len(h.Steps)
		}
	}
	entries, _ := os.ReadDir(j.path(""))
	for _, entry := range entries {
		if !needed[entry.Name()] {
			j.remove(entry.Name())
		}
	}
}

// Stamp tells one version of a file from another, wherever it lies and whatever its date.
func Stamp(file *decompress.File) (string, error) {
	layer, err := file.Layer("file")
	if err != nil {
		return "", err
	}
	sum := crc32.NewIEEE()
	_, err = io.CopyBuffer(sum, io.NewSectionReader(layer, 0, layer.Size), make([]byte, 1<<20))
	return fmt.Sprintf("%d-%08x", layer.Size, sum.Sum32()), err
}
