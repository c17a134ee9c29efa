package textures

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"

	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/write/draft"
)

// spillMemory is how much a spill leaves in memory, so that a small job needs no file.
const spillMemory = 16 << 20

// A spill keeps pixels in a temporary file without a name, which is closed when
// nothing refers to it any more. The zero spill is ready, and safe for concurrent use.
type spill struct {
	mu             sync.Mutex
	file           *os.File
	inMemory, size int64
}

func (s *spill) store(data []byte) (draft.Content, error) { return s.move(bytes.NewReader(data)) }

// move returns content that is equal to the given one, and may take no memory.
func (s *spill) move(content draft.Content) (_ draft.Content, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	size := content.Size()
	if s.inMemory+size <= spillMemory {
		s.inMemory += size
		return content, nil
	}
	if s.file == nil {
		s.file, err = inputs.CreateNameless()
	}
	if err == nil {
		_, err = io.Copy(io.NewOffsetWriter(s.file, s.size), io.NewSectionReader(content, 0, size))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep the pictures in a temporary file: %w", err)
	}
	s.size += size
	return io.NewSectionReader(s.file, s.size-size, size), nil
}
