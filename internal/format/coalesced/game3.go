package coalesced

import (
	"cmp"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/fragment"
)

const game3Magic = "mrmf"

// packed is how a file of game 3 stored its values. Those that do not change keep their bits.
type packed struct {
	tree         *tlk.Tree
	data         []byte
	numBits      uint32
	longestValue int
	// hasGaps is set if zeros follow the tables of the index, as the modding tools write it.
	hasGaps bool
}

type game3Reader struct {
	*packed
	names   []string
	decoder *tlk.Decoder
	text    []byte // scratch
	// indexSize is what the index would take without gaps, and left how many more entries are allowed.
	indexSize int
	left      int64
}

func readGame3(source *kaitai.Stream, size int64, limits decompress.Limits) (*Config, error) {
	parsed := fragment.NewCoalescedMe3()
	if err := parsed.Read(source, nil, parsed); err != nil {
		return nil, err
	}
	tree := &tlk.Tree{Root: int32(len(parsed.Tree.Nodes) - 1)}
	for _, n := range parsed.Tree.Nodes {
		tree.Nodes = append(tree.Nodes, [2]int32{n.ChildFor0, n.ChildFor1})
	}
	r := &game3Reader{
		packed:  &packed{tree: tree, data: parsed.Data, numBits: parsed.NumBits, longestValue: int(parsed.LongestValue)},
		decoder: tlk.NewDecoder(size, limits.Block, limits.Shared), left: limits.Count,
	}
	r.decoder.Prepare(tree)
	for _, name := range parsed.NameTable.Names {
		body, err := name.Body()
		if err != nil {
			return nil, err
		}
		r.names = append(r.names, body.Text)
	}
	c := &Config{Format: Game3, tail: parsed.Tail, packed: r.packed}
	r.indexSize = tableSize(len(parsed.Index.Files))
	for _, f := range parsed.Index.Files {
		file, err := r.file(f)
		if r.left < 0 {
			err = fault.OverLimit("count", limits.Count, "more than %d values", limits.Count)
		}
		if err != nil {
			return nil, err
		}
		c.Files = append(c.Files, file)
	}
	r.hasGaps = int64(r.indexSize) < int64(parsed.LenIndex)
	return c, nil
}

func tableSize(rows int) int { return 2 + 6*rows }

func (r *game3Reader) name(index uint16) (string, error) {
	if int(index) >= len(r.names) {
		return "", fault.Corrupt("the index refers to name %d, but there are %d", index, len(r.names))
	}
	return r.names[index], nil
}

func (r *game3Reader) file(f *fragment.CoalescedMe3_File) (*File, error) {
	path, nameErr := r.name(f.Name)
	table, err := f.Body()
	if err := cmp.Or(nameErr, err); err != nil {
		return nil, err
	}
	file := &File{Path: path}
	r.indexSize += tableSize(len(table.Sections))
	for _, s := range table.Sections {
		name, nameErr := r.name(s.Name)
		keys, err := s.Body()
		if err := cmp.Or(nameErr, err); err != nil || r.left < 0 {
			return nil, err
		}
		section := &Section{Name: name, Entries: make([]Entry, 0, len(keys.Keys))}
		r.indexSize += tableSize(len(keys.Keys))
		for _, key := range keys.Keys {
			if err := r.addKey(section, key); err != nil {
				return nil, fault.At(err, fmt.Sprintf("%s [%s]", file.Name(), name), -1)
			}
		}
		file.Sections = append(file.Sections, section)
	}
	return file, nil
}

func (r *game3Reader) addKey(s *Section, key *fragment.CoalescedMe3_Key) error {
	name, nameErr := r.name(key.Name)
	list, err := key.Body()
	if err := cmp.Or(nameErr, err); err != nil || r.left < 0 {
		return err
	}
	r.indexSize += 2 + 4*len(list.Values)
	r.left -= int64(len(list.Values))
	for _, v := range list.Values {
		action, _ := v.Action() // neither reads anything
		firstBit, _ := v.FirstBit()
		e := Entry{Key: name, Action: Action(action), firstBit: uint32(firstBit), isPacked: true}
		if e.Action > Remove {
			return fault.Corrupt("%s has action %d, and only 0 to 4 exist", name, action)
		}
		if e.Action != Clear {
			units, err := r.decoder.Decode(r.tree, r.data, firstBit)
			if err != nil {
				return fault.At(err, name, -1)
			}
			e.Value = r.textOf(units)
		}
		s.Entries = append(s.Entries, e)
	}
	return nil
}

func (r *game3Reader) textOf(units []uint16) string {
	r.text = r.text[:0]
	for _, unit := range units {
		if unit >= utf8.RuneSelf {
			return string(utf16.Decode(units))
		}
		r.text = append(r.text, byte(unit))
	}
	return string(r.text)
}
