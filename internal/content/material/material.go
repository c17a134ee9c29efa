// Package material is the kind of Sonic's .material members: a shader with its parameters and textures.
package material

import (
	"context"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
)

// Kind is for the table of kinds.
var Kind = &doc.Kind{Name: "material", Holds: holds, Open: open}

// holds knows a renamed file by its first node, or by a name such as "body.material.bak".
func holds(p doc.Part) bool {
	if p.HasExtension(".material") {
		return true
	}
	if !p.IsLoose() {
		return false
	}
	head := string(p.Head(32))
	return len(head) == 32 && (head[4:8] == treeMagic && head[24:] == rootName ||
		head[4:8] == "\x00\x00\x00\x03" && strings.Contains(strings.ToLower(p.FileName()), ".material"))
}

const (
	treeMagic = "\x01\x33\x05\x4a"
	// The names of the nodes.
	rootName, settingsName, contextsName = "Material", "SCAParam", "Contexts"
	nameSize                             = 8
)

type material struct {
	part doc.Part
	data []byte
	// unwritable says why the member cannot be laid out anew.
	unwritable error
	trailer    []byte

	hasNodes                 bool
	rootValue, contextsValue uint32
	// unknownNodes are those besides SCAParam and Contexts, for comparing.
	unknownNodes string

	shader, subShader string
	// flags are the alpha threshold, no back-face culling, the blend mode and a reserved byte.
	flags [4]number
	// lists are the floats, the integers, the booleans and the settings.
	lists    [4][]*parameter
	textures []*texture
}

const settings = 3

// A number knows where the member has it, so that it can be patched. A new one is at 0.
type number struct {
	bits uint32
	at   int
}

type parameter struct {
	name string
	// head is its first 4 bytes, whose flags differ between tools.
	head   uint32
	values []number
}

type texture struct {
	name, image, usage string
	// flags are the index of the texture coordinates, wrap U, wrap V and a reserved byte.
	flags [4]number
}

func open(ctx context.Context, part doc.Part) (doc.Doc, error) {
	data, err := part.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	m, err := read(data, structs.Bounds(part.File, data))
	if err != nil {
		return nil, err
	}
	m.part = part
	return m, nil
}

func (m *material) SameRest(other doc.Doc) bool {
	n := other.(*material)
	return m.unknownNodes == n.unknownNodes && m.flags[3].bits == n.flags[3].bits
}
