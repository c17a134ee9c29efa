package decompress

import (
	"fmt"

	"example.com/kdump/gen"
	"example.com/kdump/internal/fault"
	"example.com/kdump/internal/stream"
)

// maxKey is the longest type name or stem that a node's length field can describe.
const maxKey = 255

// gamePacker is packer_flags in the images whose entry ids are checksums.
const gamePacker = 0x108

// pacEntry is a data entry with its keys.
type pacEntry struct {
	pacKey
	extension  string
	id         uint32
	size       uint32
	offset     uint64
	isProxy    bool
	splitIndex int // -1 if the entry does not say
}

type pacKey struct{ typeName, name string }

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

// loadPACTables parses the image whose header is given anew, from memory: its
// pointers lead all over the tables.
func loadPACTables(layer *Layer, header *gen.PacImage) (*gen.PacImage, error) {
	size := tablesSize(header)
	s := stream.New(layer, layer.Size, layer.file.bounds(size+int64(header.LenOffsetTable)))
	if err := stream.Hold(s, size); err != nil {
		return nil, err
	}
	image := gen.NewPacImage()
	return image, image.Read(s, nil, image)
}

// eachFileTree calls visit with each file tree of an image and its type name.
func eachFileTree(image *gen.PacImage, visit func(typeName string, files *gen.PacImage_Tree) error) error {
	types, err := image.TypeTree()
	if err != nil {
		return err
	}
	return fault.At(eachKey(types, func(key []byte, node *gen.PacImage_Node) error {
		files, err := node.FileTree()
		if err != nil {
			return err
		}
		return fault.At(visit(string(key), files), "file_tree", -1)
	}), "type_tree", -1)
}

// readPACEntries returns an image's entries in tree order.
func readPACEntries(layer *Layer, header *gen.PacImage) ([]pacEntry, error) {
	image, err := loadPACTables(layer, header)
	if err != nil {
		return nil, fault.InLayer(err, layer.Name)
	}
	var entries []pacEntry
	err = eachFileTree(image, func(typeName string, files *gen.PacImage_Tree) error {
		return eachKey(files, func(stem []byte, node *gen.PacImage_Node) error {
			data, err := node.Entry()
			if err != nil {
				return err
			}
			e := pacEntry{id: data.EntryId, size: data.LenContent, offset: data.OfsContent, splitIndex: -1}
			if e.extension, err = data.Extension(); err != nil {
				return fault.At(err, "entry", -1)
			}
			if e.extension != "" {
				stem = append(append(stem, '.'), e.extension...)
			}
			e.pacKey = pacKey{typeName, string(stem)}
			e.isProxy, _ = data.Flags.IsProxy()
			if hasIndex, _ := data.Flags.HasSplitIndex(); hasIndex {
				e.splitIndex = int(data.SplitIndex)
			}
			if entries == nil {
				entries = make([]pacEntry, 0, min(int64(files.NumDataNodes), 1<<16))
			}
			entries = append(entries, e)
			return nil
		})
	})
	return entries, fault.InLayer(err, layer.Name)
}

// eachKey calls visit with each data node of a tree and its key, which is valid
// until visit returns.
func eachKey(tree *gen.PacImage_Tree, visit func(key []byte, node *gen.PacImage_Node) error) error {
	indices, err := tree.DataNodes()
	if err != nil {
		return err
	}
	nodes, err := tree.Nodes()
	if err != nil {
		return err
	}
	seen := make([]bool, len(nodes))
	buffer := make([]byte, maxKey, 2*maxKey)
	for i, index := range indices {
		if index < 0 || int(index) >= len(nodes) || seen[index] || nodes[index].HasData == 0 || nodes[index].OfsValue == 0 {
			return fault.At(fault.Corrupt("found %d, expected one of the tree's data nodes, each once", index), fmt.Sprint("data_nodes.", i), -1)
		}
		seen[index] = true
		key, err := keyOf(nodes, index, buffer)
		if err != nil {
			return err
		}
		if err := visit(key, nodes[index]); err != nil {
			return fault.At(err, fmt.Sprint("nodes.", index), -1)
		}
	}
	return nil
}

// keyOf joins the fragments from the top of the tree down to a data node, at
// the end of buffer.
func keyOf(nodes []*gen.PacImage_Node, index int32, buffer []byte) ([]byte, error) {
	broken := func(at int32, field, format string, args ...any) error {
		return fault.At(fault.Corrupt(format, args...), fmt.Sprint("nodes.", at, ".", field), -1)
	}
	start := len(buffer)
	for at, steps := index, 0; ; steps++ {
		node := nodes[at]
		fragment, err := node.Fragment()
		switch {
		case err != nil:
			return nil, fault.At(err, fmt.Sprint("nodes.", at), -1)
		case steps > maxKey+1 || steps == len(nodes):
			return nil, broken(index, "parent_index", "its parents form a loop")
		case len(fragment) > start:
			return nil, broken(index, "parent_index", "its parents form a loop, or a key of over %d bytes", maxKey)
		}
		start -= len(fragment)
		copy(buffer[start:], fragment)
		if at == 0 {
			break
		}
		if node.ParentIndex < 0 || int(node.ParentIndex) >= len(nodes) {
			return nil, broken(at, "parent_index", "found %d, expected one of the tree's %d nodes", node.ParentIndex, len(nodes))
		}
		at = node.ParentIndex
	}
	key := buffer[start:]
	if fragment, _ := nodes[index].Fragment(); len(key) != int(nodes[index].LenPrefix)+len(fragment) {
		return nil, broken(index, "len_prefix", "says %d, but the key %q has %d bytes", nodes[index].LenPrefix, key, len(key))
	}
	return key, nil
}
