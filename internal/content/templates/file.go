package templates

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A source is how a file came into the library, which decides what a fault in it is.
type source int

const (
	named    source = iota // an error
	inFolder               // a warning
	inGame                 // a warning, if the file is a template at all
)

// A file is one that may be a template. Each of its functions reads it at most once.
type file struct {
	path   string
	source source
	// format is that of a JSON file, or formatBT.
	format   func() (string, error)
	template func() (*Template, error)
	tail     func() string
	warned   sync.Once
}

const formatBT = ".bt"

var errNoTemplate = errors.New(`it is no template: expected a .bt file, or JSON with a "format"`)

func newFile(path string, from source) *file {
	f := &file{path: path, source: from, tail: sync.OnceValue(func() string { return readTail(path) })}
	f.template = sync.OnceValues(func() (*Template, error) {
		return withText(path, func(r io.Reader) (*Template, error) { return Read(path, r) })
	})
	f.format = sync.OnceValues(func() (string, error) {
		switch {
		case from == named: // it may be a pipe, which cannot be read twice
			t, err := f.template()
			if err != nil {
				return "", err
			}
			return t.format, nil
		case strings.EqualFold(filepath.Ext(path), formatBT):
			return formatBT, nil
		}
		return withText(path, readFormat)
	})
	return f
}

// withText gives read the file as UTF-8, up to just past the limit.
func withText[T any](path string, read func(io.Reader) (T, error)) (result T, _ error) {
	opened, err := os.Open(path)
	if err != nil {
		return result, err
	}
	defer opened.Close()
	text := transform.NewReader(bufio.NewReaderSize(opened, 64<<10), unicode.BOMOverride(transform.Nop))
	return read(io.LimitReader(text, maxFileSize+1))
}

// Read parses a template in UTF-8, of whichever language it is in.
func Read(path string, r io.Reader) (t *Template, _ error) {
	text, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	switch {
	case err != nil:
	case len(text) > maxFileSize:
		err = fmt.Errorf("it is over the limit of %d MiB", maxFileSize>>20)
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")):
		t, err = readJSON(text)
	default:
		t, err = readBT(string(text))
	}
	if err != nil {
		return nil, err
	}
	t.Path = path
	return t, nil
}

// readFormat reads a JSON file only as far as its format.
func readFormat(r io.Reader) (string, error) {
	d := jsontext.NewDecoder(r, lenient)
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return "", errNoTemplate
	}
	for d.PeekKind() == '"' {
		key, err := d.ReadToken()
		if err == nil && key.String() == "format" && d.PeekKind() == '"' {
			if format, err := d.ReadToken(); err == nil {
				return format.String(), checkFormat(format.String())
			}
		}
		if d.SkipValue() != nil {
			break
		}
	}
	return "", errNoTemplate
}

// readTail returns the last bytes of a file. What fails here is reported when all of it is read.
func readTail(path string) string {
	opened, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer opened.Close()
	tail := make([]byte, 1024)
	size, _ := opened.Seek(0, io.SeekEnd)
	n, _ := opened.ReadAt(tail, max(0, size-int64(len(tail))))
	return string(tail[:n])
}
