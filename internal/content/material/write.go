package material

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"example.com/kdump/internal/content/structs"
)

var be = binary.BigEndian

// save patches the member if that gives all its values, and otherwise lays it out anew.
func (m *material) save() ([]byte, error) {
	patched, anew := m.patch(), m.write()
	if again, err := read(patched, structs.Bounds(m.part.File, patched)); err == nil && bytes.Equal(again.write(), anew) {
		return patched, nil
	}
	return anew, m.unwritable
}

// patch puts each number that the member had where it was.
func (m *material) patch() []byte {
	data := slices.Clone(m.data)
	put := func(numbers []number, size int) {
		for _, n := range numbers {
			if n.at > 0 {
				copy(data[n.at:], be.AppendUint32(nil, n.bits)[4-size:])
			}
		}
	}
	put(m.flags[:], 1)
	for _, t := range m.textures {
		put(t.flags[:], 1)
	}
	for _, p := range slices.Concat(m.lists[:]...) {
		put(p.values, 4)
	}
	return data
}

type writer struct {
	data     []byte
	base     int
	pointers []int
}

// The flags of a node, above its size.
const isLeaf, isLast, isRoot = 1 << 29, 1 << 30, 1 << 31

// write goes depth first, as in the games' own files.
func (m *material) write() []byte {
	if !m.hasNodes {
		w := &writer{data: make([]byte, plainBase), base: plainBase}
		w.material(m)
		table := w.align(4)
		w.data = be.AppendUint32(w.data, uint32(len(w.pointers)))
		w.offsetTable()
		const version = 3
		w.put(0, uint32(len(w.data)), version, uint32(table-plainBase), plainBase, uint32(table))
		return append(w.data, m.trailer...)
	}
	w := &writer{data: make([]byte, treeBase), base: treeBase}
	root := w.node(0, m.rootValue, rootName)
	if list := m.lists[settings]; len(list) > 0 {
		w.node(uint32(nodeSize*(1+len(list))), 0, settingsName)
		for _, setting := range list[:len(list)-1] {
			w.node(isLeaf|nodeSize, setting.values[0].bits, setting.name)
		}
		last := list[len(list)-1]
		w.node(isLast|isLeaf|nodeSize, last.values[0].bits, last.name)
	}
	contexts := w.node(0, m.contextsValue, contextsName)
	w.material(m)
	w.put(contexts, isLast|isLeaf|uint32(w.align(4)-contexts))
	table := w.align(16)
	w.put(root, isLast|uint32(table-root))
	w.offsetTable()
	w.put(0, isRoot|uint32(len(w.data)), be.Uint32([]byte(treeMagic)), uint32(table), uint32(len(w.pointers)))
	return append(w.data, m.trailer...)
}

func (w *writer) material(m *material) {
	// The offsets of the pointers in the record, in a parameter and in a texture.
	const shader, subShader, names, textures, lists = 0, 4, 8, 12, 24
	const name, values, image, usage = 4, 8, 0, 8

	record := w.reserve(36)
	w.putBytes(record+16, m.flags)
	copy(w.data[record+20:], []byte{byte(len(m.lists[0])), byte(len(m.lists[1])), byte(len(m.lists[2])), byte(len(m.textures))})
	w.text(record+shader, m.shader)
	w.text(record+subShader, m.subShader)
	for i, parameters := range m.lists[:settings] {
		if len(parameters) == 0 {
			continue
		}
		list := w.add(record+lists+4*i, 4*len(parameters))
		for j, p := range parameters {
			at := w.add(list+4*j, 12)
			w.put(at, p.head)
			w.text(at+name, p.name)
			at = w.add(at+values, 4*len(p.values))
			for k, value := range p.values {
				w.put(at+4*k, value.bits)
			}
		}
	}
	list := w.add(record+names, 4*len(m.textures))
	for i, t := range m.textures {
		w.text(list+4*i, t.name)
	}
	list = w.add(record+textures, 4*len(m.textures))
	for i, t := range m.textures {
		at := w.add(list+4*i, 12)
		w.putBytes(at+4, t.flags)
		w.text(at+image, t.image)
		w.text(at+usage, t.usage)
	}
}

func (w *writer) align(multiple int) (size int) {
	w.data = append(w.data, make([]byte, -len(w.data)&(multiple-1))...)
	return len(w.data)
}

func (w *writer) reserve(size int) (at int) {
	at = w.align(4)
	w.data = append(w.data, make([]byte, size)...)
	return at
}

func (w *writer) put(at int, words ...uint32) {
	for i, word := range words {
		be.PutUint32(w.data[at+4*i:], word)
	}
}

func (w *writer) putBytes(at int, numbers [4]number) {
	for i, n := range numbers {
		w.data[at+i] = byte(n.bits)
	}
}

func (w *writer) point(from, to int) {
	w.put(from, uint32(to-w.base))
	w.pointers = append(w.pointers, from-w.base)
}

// add reserves room, and sets a pointer to it.
func (w *writer) add(from, size int) (at int) {
	at = w.reserve(size)
	w.point(from, at)
	return at
}

func (w *writer) text(from int, text string) {
	w.point(from, len(w.data))
	w.data = append(append(w.data, text...), 0)
}

func (w *writer) node(flagsAndSize, value uint32, name string) (at int) {
	at = w.reserve(nodeSize)
	w.put(at, flagsAndSize, value)
	copy(w.data[at+nodeSize-nameSize:], name+strings.Repeat(" ", nameSize))
	return at
}

func (w *writer) offsetTable() {
	slices.Sort(w.pointers)
	for _, at := range w.pointers {
		w.data = be.AppendUint32(w.data, uint32(at))
	}
}
