package decompress

import (
	"sync/atomic"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/stream"
)

// gamePacker is packer_flags in the images whose entry ids are checksums.
const gamePacker = 0x108

func readPACHeader(layer *Layer) (*gen.PacImage, error) {
	if layer.err != nil {
		return nil, layer.err
	}
	image := gen.NewPacImage()
	if err := image.Read(layer.stream(), nil, image); err != nil {
		return nil, fault.InLayer(err, layer.Name)
	}
	if size := tablesSize(image); size > layer.Size {
		return nil, fault.InLayer(fault.Corrupt("cut short: its tables take %d bytes, and it has %d", size, layer.Size), layer.Name)
	}
	return image, nil
}

func tablesSize(image *gen.PacImage) int64 {
	size, _ := image.OfsData() // arithmetic on fields cannot fail
	return size
}

func numEntries(image *gen.PacImage) int64 {
	const entrySize = 48
	return int64(image.LenEntries / entrySize)
}

// loadPACTables parses the image whose header is given anew, from memory: its
// pointers lead all over the tables.
func loadPACTables(layer *Layer, header *gen.PacImage) (*gen.PacImage, error) {
	size := tablesSize(header)
	tables, err := layer.source.Prefix(size)
	if err != nil {
		return nil, err
	}
	s := stream.New(layer.source, layer.Size, layer.file.bounds(size+int64(header.LenOffsetTable)))
	stream.Hold(s, tables)
	image := gen.NewPacImage()
	return image, image.Read(s, nil, image)
}

// readPACEntries returns an image's entries in tree order, and adds the size of
// their names to that of the whole archive's.
func readPACEntries(layer *Layer, header *gen.PacImage, nameBytes *atomic.Int64) ([]pacEntry, error) {
	image, err := loadPACTables(layer, header)
	if err != nil {
		return nil, fault.InLayer(err, layer.Name)
	}
	entries := make([]pacEntry, 0, numEntries(header))
	var data gen.PacImage_DataEntry
	extensions := map[uint64]string{} // by offset
	err = eachFileTree(image, func(typeName string, files *gen.PacImage_Tree) error {
		return eachKey(image, files, func(stem []byte, value int64) error {
			data = gen.PacImage_DataEntry{}
			err := data.Read(seek(image.IO_(), value), nil, image)
			extension, known := extensions[data.OfsExtension]
			if err == nil && !known {
				// A long one is read for each entry, so that the stream's budget counts it.
				extension, err = data.Extension()
				if len(extension) < 32 {
					extensions[data.OfsExtension] = extension
				}
			}
			if err != nil {
				return fault.At(err, "entry", -1)
			}
			if extension != "" {
				stem = append(append(stem, '.'), extension...)
			}
			e := pacEntry{pacKey{typeName, string(stem)}, extension, data.OfsContent, data.EntryId, data.LenContent, -1, false}
			e.isProxy, _ = data.Flags.IsProxy() // a test of bits cannot fail
			if hasIndex, _ := data.Flags.HasSplitIndex(); hasIndex {
				e.splitIndex = data.SplitIndex
			}
			entries = append(entries, e)
			return layer.file.checkMembers(int64(len(entries)), nameBytes.Add(int64(len(e.name))))
		})
	})
	if err != nil {
		return nil, fault.InLayer(err, layer.Name)
	}
	return entries, nil
}
