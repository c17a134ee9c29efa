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

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/blocks"
	"example.com/kdump/internal/parse/stream"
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
	closers []io.Closer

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
	if !info.Mode().IsRegular() {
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
	f.closers = append(f.closers, handle)
	return f, nil
}

// NewFile is OpenFile for the first size bytes of r.
func (o Options) NewFile(r io.ReaderAt, size int64) (*File, error) {
	f := &File{options: o.withDefaults(), src: r, size: max(size, 0)}
	if err := f.identify(); err != nil {
		return nil, fault.InFile(err, o.Name)
	}
	f.first = f.newLayer("file", f.reader.spec(), blocks.Stored("file", r, 0, f.size))
	f.laterLayers = sync.OnceValues(f.reader.layers)
	f.archive = sync.OnceValues(f.readArchive)
	return f, nil
}

// Close closes the files that were opened for f. It leaves the reader that was
// given to NewFile or NewReader open.
func (f *File) Close() error {
	var errs []error
	for _, c := range f.closers {
		errs = append(errs, c.Close())
	}
	f.closers = nil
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

// bounds holds a parser of tables that take size bytes to the limits.
func (f *File) bounds(size int64) stream.Options {
	return stream.Bounded(size, f.options.Limits.Tables, f.options.Limits.Count)
}

func (l *Layer) stream() *kaitai.Stream { return stream.New(l.source, l.Size, l.file.bounds(l.Size)) }

// checkExpansion refuses stored bytes that claim to decode to too much. Blocks
// that are already known to be unreadable decode to nothing.
func (f *File) checkExpansion(sources ...*blocks.Source) error {
	var plain int64
	for _, source := range sources {
		plain += source.Size()
		for _, lost := range source.Unreadable() {
			plain -= lost.Size
		}
	}
	if limit := f.options.Limits.Expansion; plain > freeExpansion && plain/f.size >= limit {
		return fault.OverLimit("expansion", limit, "decodes to %d bytes, %d times its size", plain, plain/f.size)
	}
	return nil
}

// cutShort is the error of all blocks that lie beyond the end of the file.
func (f *File) cutShort(needed int64) error {
	return fault.InLayer(fault.Corrupt("cut short: its tables call for %d bytes, and it has %d", needed, f.size), "file")
}
