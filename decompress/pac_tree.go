package decompress

import (
	"fmt"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
)

// maxKey is the longest type name or stem that a node's length field can describe.
const maxKey = 255

// pacNode is what a key needs of a node. Whole nodes would take five times the
// memory, and filling it is most of the time that listing an archive takes.
type pacNode struct {
	fragment  string
	value     uint32 // the offset of a data node's value, else 0
	parent    int32
	lenPrefix uint8
	visited   bool
}

// eachFileTree calls visit with each file tree of an image and its type name.
func eachFileTree(image *gen.PacImage, visit func(typeName string, files *gen.PacImage_Tree) error) error {
	types, err := image.TypeTree()
	if err != nil {
		return err
	}
	return fault.At(eachKey(image, types, func(key []byte, value int64) error {
		files := gen.NewPacImage_Tree(false)
		err := files.Read(seek(image.IO_(), value), nil, image)
		if err == nil {
			err = visit(string(key), files)
		}
		return fault.At(err, "file_tree", -1)
	}), "type_tree", -1)
}

// eachKey calls visit with each key of a tree, which is valid until visit
// returns, and the offset of its value.
func eachKey(image *gen.PacImage, tree *gen.PacImage_Tree, visit func(key []byte, value int64) error) error {
	indices, err := tree.DataNodes()
	if len(indices) == 0 {
		return err
	}
	nodes, err := readNodes(image, tree)
	if err != nil {
		return err
	}
	buffer := make([]byte, maxKey, 2*maxKey)
	for i, index := range indices {
		if index < 0 || int(index) >= len(nodes) || nodes[index].visited || nodes[index].value == 0 {
			return fault.At(fault.Corrupt("found %d, expected one of the tree's data nodes, each once", index), fmt.Sprint("data_nodes.", i), -1)
		}
		nodes[index].visited = true
		key, err := keyOf(nodes, index, buffer)
		if err != nil {
			return err
		}
		if err := visit(key, int64(nodes[index].value)); err != nil {
			return fault.At(err, fmt.Sprint("nodes.", index), -1)
		}
	}
	return nil
}

func readNodes(image *gen.PacImage, tree *gen.PacImage_Tree) ([]pacNode, error) {
	s := image.IO_()
	if err := checkCount(s, "nodes", int64(tree.OfsNodes), int64(tree.NumNodes)); err != nil {
		return nil, err
	}
	nodes := make([]pacNode, tree.NumNodes) // the spec holds it to the size of the trees
	var node gen.PacImage_Node
	for i := range nodes {
		node = gen.PacImage_Node{}
		err := node.Read(s, tree, image)
		if err == nil {
			nodes[i].fragment, err = node.Fragment()
		}
		if err != nil {
			return nil, fault.At(err, fmt.Sprint("nodes.", i), -1)
		}
		nodes[i].value, nodes[i].parent, nodes[i].lenPrefix = uint32(node.OfsValue)*uint32(node.HasData), node.ParentIndex, node.LenPrefix
	}
	return nodes, nil
}

// keyOf joins the fragments from the top of the tree down to a data node, at
// the end of buffer.
func keyOf(nodes []pacNode, index int32, buffer []byte) ([]byte, error) {
	broken := func(at int32, field, format string, args ...any) error {
		return fault.At(fault.Corrupt(format, args...), fmt.Sprint("nodes.", at, ".", field), -1)
	}
	start := len(buffer)
	for at, steps := index, 0; ; steps++ {
		node := &nodes[at]
		switch {
		case steps > maxKey+1 || steps == len(nodes):
			return nil, broken(index, "parent_index", "its parents form a loop")
		case len(node.fragment) > start:
			return nil, broken(index, "parent_index", "its parents form a loop, or a key of over %d bytes", maxKey)
		}
		start -= len(node.fragment)
		copy(buffer[start:], node.fragment)
		if at == 0 {
			break
		}
		if node.parent < 0 || int(node.parent) >= len(nodes) {
			return nil, broken(at, "parent_index", "found %d, expected one of the tree's %d nodes", node.parent, len(nodes))
		}
		at = node.parent
	}
	key, leaf := buffer[start:], &nodes[index]
	if len(key) != int(leaf.lenPrefix)+len(leaf.fragment) {
		return nil, broken(index, "len_prefix", "says %d, but the key %q has %d bytes", leaf.lenPrefix, key, len(key))
	}
	return key, nil
}
