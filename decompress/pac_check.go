package decompress

import (
	"context"
	"fmt"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
)

// A PAC's only checksums are its members' CRCs, which are checked as they are copied.
func (r *pacReader) checkSums(context.Context, *Archive, *findings) {}

func (r *pacReader) checkTables(a *Archive, found *findings) {
	a.warnOfTails(found)
	checkResourceTypes(a, found, func(string) bool { return true })
	if !r.bare {
		r.checkFileSize(found)
	}
	for _, layer := range append([]*Layer{r.root}, r.splits...) {
		header, err := readPACHeader(layer)
		if err != nil {
			continue // reported on opening
		}
		if extra := layer.Size - int64(header.LenImage); extra > 0 && !r.bare {
			found.warn(faultAt(layer.Name, "len_image", "%d bytes follow the image", extra))
		}
		if !r.bare && header.ArchiveId != r.container.ArchiveId {
			found.warn(faultAt(layer.Name, "archive_id", "is 0x%08X, but the container's is 0x%08X", header.ArchiveId, r.container.ArchiveId))
		}
		if layer == r.root && int64(header.NumSplits) != int64(len(r.splitNames)) {
			found.fail(faultAt(layer.Name, "num_splits", "says %d, but the split table lists %d", header.NumSplits, len(r.splitNames)))
		}
		if int64(header.LenImage) <= layer.Size {
			found.fail(fault.InLayer(checkPACImage(layer, header), layer.Name))
		}
	}
}

func (r *pacReader) checkFileSize(found *findings) {
	const padding = 16
	switch missing := int64(r.container.LenFile) - r.file.size; {
	case missing >= padding:
		found.fail(faultAt("file", "len_file", "says %d bytes, but the file has %d", r.container.LenFile, r.file.size))
	case missing > 0:
		found.warn(faultAt("file", "len_file", "the file is cut short by %d bytes of padding", missing))
	case int64(r.container.LenFile) < int64(r.container.OfsRootBlob)+int64(r.container.LenRootBlob):
		found.warn(faultAt("file", "len_file", "says %d bytes, but the root blob ends after that", r.container.LenFile))
	}
}

// checkPACImage checks what the game follows and reading does not: the links
// down the trees, and the table of pointers.
func checkPACImage(layer *Layer, header *gen.PacImage) error {
	image, err := loadPACTables(layer, header)
	if err != nil {
		return err
	}
	err = eachFileTree(image, func(_ string, files *gen.PacImage_Tree) error { return checkPACTree(files) })
	if err != nil {
		return err
	}
	types, _ := image.TypeTree() // read just above
	if err := checkPACTree(types); err != nil {
		return fault.At(err, "type_tree", -1)
	}
	table, err := image.OffsetTable()
	if err != nil {
		return err
	}
	var position int64
	for _, step := range table.Steps {
		distance, _ := step.Distance()
		position += distance
	}
	if size := tablesSize(image); position >= size {
		return faultAt(layer.Name, "offset_table", "lists a pointer at 0x%X, past the tables, which end at 0x%X", position, size)
	}
	return nil
}

func checkPACTree(tree *gen.PacImage_Tree) error {
	nodes, err := tree.Nodes()
	if err != nil {
		return err
	}
	dataNodes := uint32(0)
	for i, node := range nodes {
		dataNodes += uint32(node.HasData)
		children, err := node.Children()
		for n, child := range children {
			if child < 0 || int(child) >= len(nodes) || int(nodes[child].ParentIndex) != i {
				err = fault.At(fault.Corrupt("found %d, expected a node whose parent is this one", child), fmt.Sprint("children.", n), -1)
			}
		}
		if err != nil {
			return fault.At(err, fmt.Sprint("nodes.", i), -1)
		}
	}
	if dataNodes != tree.NumDataNodes {
		return fault.At(fault.Corrupt("says %d, but %d nodes have data", tree.NumDataNodes, dataNodes), "num_data_nodes", -1)
	}
	return nil
}
