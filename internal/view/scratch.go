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

	"example.com/kdump/internal/base/fault"
)

// UploadLimit is the most bytes that may be dropped on the page in one run.
const UploadLimit int64 = 4 << 30

var errTooLarge = errors.New("too large")

// A scratch is the folder of dropped files and downloads. It is made on first use.
type scratch struct {
	mu      sync.Mutex
	root    string
	made    bool
	folders int
	room    int64 // for further uploads
}

// path is known before the folder exists, so that the game finder can be told of it.
func (s *scratch) path() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.root == "" {
		s.root = filepath.Join(resolve(os.TempDir()), "kdump-view-"+rand.Text()[:12])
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
		if err := os.MkdirAll(root, 0o700); err != nil {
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
		return nil, fault.WithOption(fmt.Errorf("%w: there is room for %d more bytes of dropped files", errTooLarge, s.room), wayOpen, "")
	}
	s.room -= r.ContentLength
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.room += r.ContentLength
	}, nil
}

func writeNew(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// remove may be called again, for what a request has made meanwhile.
func (s *scratch) remove() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return os.RemoveAll(s.root)
}
