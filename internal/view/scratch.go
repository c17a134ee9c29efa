package view

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// UploadLimit is the most bytes that may be dropped on the page in one run.
const UploadLimit int64 = 4 << 30

var errTooLarge = errors.New("too large")

// A scratch is the one folder that the server writes to. It is made on first use.
type scratch struct {
	mu      sync.Mutex
	root    string
	made    bool
	folders int
	room    int64 // for further uploads
	kept    []*os.File
}

// path is known before the folder exists, so that the game finder can be told of it.
func (s *scratch) path() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.root == "" {
		s.root = filepath.Join(os.TempDir(), "kdump-view-"+rand.Text()[:12])
	}
	return s.root
}

// hide takes the folder out of the paths in a message.
func (s *scratch) hide(text string) string {
	return strings.ReplaceAll(text, s.path()+string(filepath.Separator), "")
}

// folder makes a new subfolder, whose name is a word and a number.
func (s *scratch) folder(word string) (string, error) {
	root := s.path()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.made {
		if err := os.Mkdir(root, 0o700); err != nil {
			return "", err
		}
		s.made = true
	}
	s.folders++
	folder := filepath.Join(root, fmt.Sprint(word, " ", s.folders))
	return folder, os.Mkdir(folder, 0o700)
}

func (s *scratch) roomLeft() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.room
}

// reserve takes a request's length out of the room for uploads. The server reads no more than that of its body.
func (s *scratch) reserve(r *http.Request) (giveBack func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case r.ContentLength < 0:
		return nil, errors.New("an upload must say its length")
	case r.ContentLength > s.room:
		return nil, fmt.Errorf("%w: there is room for %d more bytes of dropped files; start kdump view with the file's path instead", errTooLarge, s.room)
	}
	s.room -= r.ContentLength
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.room += r.ContentLength
	}, nil
}

// keep stores a request's body until the end of the run.
func (s *scratch) keep(r *http.Request) (*io.SectionReader, error) {
	giveBack, err := s.reserve(r)
	if err != nil {
		return nil, err
	}
	folder, err := s.folder("member")
	if err != nil {
		giveBack()
		return nil, err
	}
	path := filepath.Join(folder, "content")
	var file *os.File
	if err = writeNew(path, r.Body); err == nil {
		file, err = os.Open(path)
	}
	if err != nil {
		giveBack()
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept = append(s.kept, file)
	return io.NewSectionReader(file, 0, r.ContentLength), nil
}

func writeNew(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// remove may be called again, for what a request has made or held open meanwhile.
func (s *scratch) remove() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range s.kept {
		file.Close()
	}
	if !s.made {
		return nil
	}
	return os.RemoveAll(s.root)
}
