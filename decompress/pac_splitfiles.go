package decompress

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/blocks"
)

// splitFinder looks for the split files of a Sonic Forces archive beside its root.
type splitFinder struct {
	*pacReader
	archiveID uint32
	listing   []fs.DirEntry // of the folder, once it is needed
}

// open finds a split under its stored name or, for a renamed archive, under the
// root's name, in any case. A file with the root's archive id is preferred.
func (s *splitFinder) open(layerName string, index int, storedName string) *Layer {
	names := []string{storedName}
	if s.file.options.Name != "" {
		names = append(names, fmt.Sprintf("%s.%03d", filepath.Base(s.file.options.Name), index))
	}
	var stranger *Layer
	var strangerName string
	var failure error
	for name := range s.candidates(names) {
		layer, id, err := s.openImage(layerName, name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil && failure == nil:
			failure = fault.New(fault.From(err).Kind, "split file %q: %w", name, err)
		case err == nil && id == s.archiveID:
			return layer
		case err == nil && stranger == nil:
			stranger, strangerName = layer, name
		}
	}
	if stranger != nil {
		s.notes.warn(fault.InLayer(fault.Corrupt("split file %q has another archive id than its root, so it may belong to another archive", strangerName), layerName))
		return stranger
	}
	if failure == nil {
		failure = fault.Corrupt("split file %q is missing; it belongs beside the archive", storedName)
	}
	return &Layer{Name: layerName, Spec: "pac_image", file: s.file, err: fault.InLayer(failure, layerName)}
}

// candidates yields the names, then the folder's other spellings of them. A
// name that is not a plain file name could lead anywhere, and is passed over.
func (s *splitFinder) candidates(names []string) func(yield func(string) bool) {
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return !filepath.IsLocal(name) || strings.ContainsAny(name, "/\\\x00")
	})
	return func(yield func(string) bool) {
		folder := s.file.options.Folder
		if folder == nil {
			return
		}
		for _, name := range names {
			if !yield(name) {
				return
			}
		}
		if s.listing == nil {
			s.listing, _ = fs.ReadDir(folder, ".") // without it, the split is reported missing
		}
		for _, name := range names {
			for _, entry := range s.listing {
				if entry.Name() != name && strings.EqualFold(entry.Name(), name) && !yield(entry.Name()) {
					return
				}
			}
		}
	}
}

func (s *splitFinder) openImage(layerName, name string) (layer *Layer, archiveID uint32, err error) {
	f := s.file
	info, err := fs.Stat(f.options.Folder, name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, fs.ErrNotExist
	}
	handle, err := f.options.Folder.Open(name)
	if err != nil {
		return nil, 0, err
	}
	f.closers = append(f.closers, handle)
	content, ok := handle.(io.ReaderAt)
	if !ok {
		return nil, 0, fault.Unsupported("its folder gives no random access to it")
	}
	layer = f.newLayer(layerName, "pac_image", blocks.Stored(layerName, content, 0, info.Size()))
	image, err := readPACHeader(layer)
	if err != nil {
		return nil, 0, err
	}
	if isSplit, _ := image.Kind.IsSplit(); !isSplit {
		return nil, 0, fault.Corrupt("it is an archive, not a split")
	}
	return layer, image.ArchiveId, nil
}

// IsSplitFile reports whether f is a split file of a Sonic Forces archive, whose
// members the archive's root gives as well.
func (f *File) IsSplitFile() bool {
	image := gen.NewPacImage()
	if f.first.Spec != "pac_image" || image.Read(f.first.stream(), nil, image) != nil {
		return false
	}
	isSplit, _ := image.Kind.IsSplit()
	return isSplit && image.Version == "301"
}
