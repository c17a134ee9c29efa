package decompress

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/codec/blocks"
)

// A File is a file of a known format whose tables have not been read. Its
// layers can be studied even if it is too damaged to open as an [Archive].
type File struct {
	// Format is one of [FormatPAC] and its fellows. To learn what a file is good
	// for, ask [File.HasMembers], [File.IsPackage] and the like.
	Format string

	traits  trait
	options Options
	src     io.ReaderAt
	size    int64
	reader  reader
	first   *Layer
	cache   blocks.Cache
	reads   readLog

	path       string   // if it was opened by one
	splitFiles []string // filled in by laterLayers

	closing sync.Mutex
	closers []io.Closer
	closed  bool

	laterLayers func() ([]*Layer, error)
	archive     func() (*Archive, error)
}

// OpenFile tells the format of the file at path, and reads no further.
func (o Options) OpenFile(path string) (*File, error) {
	o.Name = path
	if o.Folder == nil {
		o.Folder = os.DirFS(filepath.Dir(path))
	}
	// Stat comes first, since opening a named pipe would wait for its writer.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !ospath.IsFile(info.Mode()) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("not a regular file")}
	}
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f, err := o.NewFile(handle, info.Size())
	if err != nil {
		handle.Close()
		return nil, err
	}
	f.path = path
	f.CloseWith(handle)
	return f, nil
}

// NewFile is OpenFile for the first size bytes of r.
func (o Options) NewFile(r io.ReaderAt, size int64) (*File, error) {
	f := &File{options: o.withDefaults(), size: max(size, 0)}
	f.src = f.reads.watch(r, f.size)
	if err := f.identify(); err != nil {
		return nil, fault.InFile(err, o.Name)
	}
	f.first = f.newLayer("file", f.reader.spec(), blocks.Stored("file", f.src, 0, f.size))
	f.laterLayers = sync.OnceValues(f.findLayers)
	f.archive = sync.OnceValues(f.readArchive)
	return f, nil
}

func (f *File) findLayers() ([]*Layer, error) {
	failedRead := f.reads.fromNow()
	layers, err := f.reader.layers()
	if err != nil {
		err = blameRead(failedRead(), err)
	}
	return layers, err
}

// CloseWith makes [File.Close] close c too, such as the reader that was given to
// NewFile. If f is closed already, c is closed at once.
func (f *File) CloseWith(c io.Closer) {
	f.closing.Lock()
	defer f.closing.Unlock()
	if f.closed {
		c.Close()
		return
	}
	f.closers = append(f.closers, c)
}

// Close closes the files that were opened for f. It leaves the reader that was
// given to NewFile or NewReader open. It may be called again, and at the same time.
func (f *File) Close() error {
	f.closing.Lock()
	defer f.closing.Unlock()
	var errs []error
	for _, c := range f.closers {
		errs = append(errs, c.Close())
	}
	f.closers, f.closed = nil, true
	return errors.Join(errs...)
}

// Layers yields the layer named "file", then the others. It reads nothing until
// the second is asked for. A layer that is known of but cannot be had comes with
// its error, and others may follow. An error without a layer ends the sequence.
func (f *File) Layers() iter.Seq2[*Layer, error] {
	return func(yield func(*Layer, error) bool) {
		if !yield(f.first, nil) {
			return
		}
		layers, err := f.laterLayers()
		for _, layer := range layers {
			if !yield(layer, fault.InFile(layer.err, f.options.Name)) {
				return
			}
		}
		if err != nil {
			yield(nil, fault.InFile(err, f.options.Name))
		}
	}
}

// Layer returns the one of the [File.Layers] that has a name. If there is none,
// the error matches fs.ErrNotExist.
func (f *File) Layer(name string) (*Layer, error) {
	var names []string
	for layer, err := range f.Layers() {
		if err != nil && (layer == nil || layer.Name == name) {
			return nil, err
		}
		if layer.Name == name {
			return layer, nil
		}
		names = append(names, layer.Name)
	}
	return nil, f.notFound("no layer %q; it has %s", name, strings.Join(names, ", "))
}

// Options returns those that f was opened with, their defaults filled in.
func (f *File) Options() Options { return f.options }
