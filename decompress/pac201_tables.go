package decompress

import (
	"fmt"
	"strings"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/stream"
)

// splitListType is the resource type of the entry that names a root's splits.
const splitListType = "ResPacDepend"

// pac201 is one file of version 201, a root or a split. Its Block is nil if it is empty.
type pac201 struct {
	*gen.Pac201
	layer *Layer
}

func readPAC201(layer *Layer) (*pac201, error) {
	if layer.err != nil {
		return nil, layer.err
	}
	p := &pac201{gen.NewPac201(), layer}
	if err := p.Read(layer.stream(), nil, p.Pac201); err != nil {
		return nil, fault.InLayer(err, layer.Name)
	}
	if declared := int64(p.Header.LenFile); declared > layer.Size {
		return nil, layer.cutShort(declared) // and the names come last
	}
	// The header is read again, now that the tables' size can bound their parser.
	// Entries and merged members' pointers lie outside them, and take about as much.
	bounded := stream.New(layer.source, int64(p.Header.LenFile), layer.file.bounds(2*p.tablesSize()))
	p.Pac201 = gen.NewPac201()
	return p, fault.InLayer(p.Read(bounded, nil, p.Pac201), layer.Name)
}

func (p *pac201) tablesSize() int64 {
	if p.Block == nil {
		return 0
	}
	return int64(p.Header.LenFile) - int64(p.Block.LenEntries)
}

func (p *pac201) isString(offset int64) bool {
	start, _ := p.Block.OfsStrings() // arithmetic on fields cannot fail
	return offset >= start && offset < start+int64(p.Block.LenStrings)
}

// eachType calls visit with each file dictionary, and the two halves of its key.
func (p *pac201) eachType(visit func(extension, typeName string, files *gen.Pac201_FileDictionary) error) error {
	if p.Block == nil {
		return nil
	}
	types, err := p.Block.TypeDictionary()
	if err != nil {
		return fault.At(err, "block", -1)
	}
	return fault.At(eachItem(p.IO_(), "nodes", int64(types.OfsNodes), int64(types.NumNodes), types, p.Pac201,
		func(_ int, node *gen.Pac201_TypeNode) error {
			files, err := node.Files()
			if err != nil {
				return err
			}
			key, _ := node.Key() // which Files has read
			extension, typeName, ok := strings.Cut(key, ":")
			if !ok {
				return fault.At(fault.Corrupt("found %.80q, expected an extension, a colon and a resource type", key), "key", int64(node.OfsKey))
			}
			return fault.At(visit(extension, typeName, files), "files", -1)
		}), "block.type_dictionary", -1)
}

func (p *pac201) eachFile(files *gen.Pac201_FileDictionary, visit func(int, *gen.Pac201_FileNode) error) error {
	return eachItem(p.IO_(), "nodes", int64(files.OfsNodes), int64(files.NumNodes), files, p.Pac201, visit)
}

// readSplitList returns the names of a file's splits.
func readSplitList(layer *Layer) (names []string, err error) {
	p, err := readPAC201(layer)
	if err != nil {
		return nil, err
	}
	addNames := func(_ int, node *gen.Pac201_FileNode) error {
		list, err := node.SplitList()
		if err != nil {
			return err
		}
		return fault.At(eachItem(p.IO_(), "names", int64(list.OfsNames), int64(list.NumNames), list, p.Pac201,
			func(_ int, pointer *gen.Pac201_StringPointer) error {
				name, err := pointer.Text()
				names = append(names, name)
				if len(names) > maxSplits {
					return fault.Corrupt("the archive names more than %d splits", maxSplits)
				}
				return err
			}), "split_list", -1)
	}
	err = p.eachType(func(_, _ string, files *gen.Pac201_FileDictionary) error {
		if !files.HasSplitList {
			return nil
		}
		return p.eachFile(files, addNames)
	})
	return names, fault.InLayer(err, layer.Name)
}

// entries returns the members and proxies, in the order of the dictionaries.
func (p *pac201) entries(spent *tally) (entries []pacEntry, err error) {
	err = p.eachType(func(extension, typeName string, files *gen.Pac201_FileDictionary) error {
		if typeName == splitListType {
			return nil
		}
		count := int64(files.NumNodes)
		spent.names += count * int64(len(extension))
		if err := p.layer.file.checkMembers(int64(len(entries))+count, spent.names); err != nil {
			return err
		}
		return p.eachFile(files, func(_ int, node *gen.Pac201_FileNode) error {
			name, err := node.Stem()
			if err != nil {
				return err
			}
			entry, err := node.Entry()
			if err != nil {
				return err
			}
			spent.names += int64(len(name))
			if extension != "" {
				name += "." + extension
			}
			offset, _ := node.OfsContent() // neither of these can fail
			isProxy, _ := entry.IsProxy()
			entries = append(entries, pacEntry{pacKey: pacKey{typeName, name}, extension: extension,
				offset: uint64(offset), size: entry.LenContent, splitIndex: -1, isProxy: isProxy})
			return nil
		})
	})
	return entries, err
}

// place gives a member the bytes that are stored for it.
func (p *pac201) place(m *Member, entry *pacEntry) {
	start, _ := p.Block.OfsEntries() // arithmetic on fields cannot fail
	m.place(p.layer, entry.offset, entry.size)
	if m.offset < start || m.offset+m.Size > start+int64(p.Block.LenEntries) {
		m.err = entry.outside(p.layer)
	}
}

// pointers returns the position of each pointer in the file, in ascending order.
func (p *pac201) pointers() (positions []uint32, err error) {
	if p.Block == nil {
		return nil, nil
	}
	start, _ := p.Block.OfsOffsetTable() // arithmetic on fields cannot fail
	end, _ := p.Block.OfsStrings()
	s := seek(p.IO_(), start)
	var position int64
	for at := start; at < int64(p.Header.LenFile); at, _ = stream.Pos(s) {
		var step gen.Pac201_OffsetStep
		err := step.Read(s, nil, p.Pac201)
		if isEnd, _ := step.IsEnd(); isEnd && err == nil {
			break
		}
		distance, _ := step.Distance()
		position += distance
		switch limit := p.layer.file.options.Limits.Count; {
		case err != nil:
		case position >= end:
			err = fault.Corrupt("lists a pointer at 0x%X, past the last place for one, 0x%X", position, end)
		case int64(len(positions)) == limit:
			err = fault.OverLimit("count", limit, "has at least %d items", limit+1)
		}
		if err != nil {
			return nil, fault.At(err, fmt.Sprint("block.offset_table.steps.", len(positions)), at)
		}
		if distance > 0 {
			positions = append(positions, uint32(position))
		}
	}
	return positions, nil
}
