package material

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
)

const (
	treeBase, plainBase = 16, 24
	nodeSize            = 16
)

type reader struct {
	*material
	base int
	// numPointers counts those that lead to something known.
	numPointers int
	err         error // the first
}

func read(data []byte, bounds stream.Options) (*material, error) {
	file := fragment.NewMaterialFile()
	if err := file.Read(stream.FromBytes(data, bounds), nil, file); err != nil {
		return nil, err
	}
	r := &reader{material: &material{data: data, hasNodes: file.Tree != nil}, base: plainBase}
	record, stored := plainBase, file.Material
	if r.hasNodes {
		r.base, record = treeBase, r.nodes(file.Tree)
	} else if file.Plain.Reserved != 0 {
		r.cannotWrite("the last field of its header is not zero")
	}
	r.shader, r.subShader = r.text(stored.Shader), r.text(stored.SubShader)
	r.flags = bytesAt(record+16, stored.AlphaThreshold, stored.NoBackFaceCulling, stored.BlendMode, stored.Reserved)
	for i, list := range []func() ([]*fragment.MaterialFile_ParameterRef, error){stored.Floats, stored.Ints, stored.Bools} {
		for _, ref := range follow(r, list) {
			r.lists[i] = append(r.lists[i], r.parameter(ref))
		}
	}
	names := follow(r, stored.TextureNames)
	for i, ref := range follow(r, stored.Textures) {
		if t := follow(r, ref.Texture); t != nil {
			r.textures = append(r.textures, &texture{r.text(names[i]), r.text(t.Image), r.text(t.Usage),
				bytesAt(r.base+int(ref.OfsTexture)+4, t.TexCoord, t.WrapU, t.WrapV, t.Reserved)})
		}
	}
	r.checkOffsets(file)
	return r.material, r.err
}

// follow returns what a pointer leads to, and leaves its error with the reader. After an error it reads nothing more.
func follow[T any](r *reader, instance func() (T, error)) (value T) {
	if r.numPointers++; r.err == nil {
		if found, err := instance(); err != nil {
			r.err = err
		} else {
			value = found
		}
	}
	return value
}

func (r *reader) text(ref *fragment.MaterialFile_StringRef) string { return follow(r, ref.Value) }

func (r *reader) cannotWrite(why string) {
	r.unwritable = cmp.Or(r.unwritable, fault.Unsupported("cannot be rewritten without loss: %s", why))
}

func bytesAt(at int, values ...uint8) (numbers [4]number) {
	for i, value := range values {
		numbers[i] = number{uint32(value), at + i}
	}
	return numbers
}

// nodes returns where the material's record starts.
func (r *reader) nodes(tree *fragment.MaterialFile_TreeHeader) (at int) {
	r.rootValue, at = tree.Root.Value, treeBase+nodeSize
	for _, child := range tree.Children {
		at += nodeSize
		switch child.Header.Name {
		case contextsName:
			r.contextsValue = child.Header.Value
		case settingsName:
			for i, leaf := range child.Leaves {
				setting := &parameter{name: strings.TrimRight(leaf.Name, " "), values: []number{{leaf.Value, at + i*nodeSize + 4}}}
				r.lists[settings] = append(r.lists[settings], setting)
			}
		default:
			r.unknownNodes += string(r.data[at-nodeSize : at+len(child.Leaves)*nodeSize])
			r.cannotWrite(fmt.Sprintf("it has the unknown node %q", child.Header.Name))
		}
		at += len(child.Leaves) * nodeSize
	}
	return at
}

func (r *reader) parameter(ref *fragment.MaterialFile_ParameterRef) *parameter {
	stored := follow(r, ref.Parameter)
	if stored == nil {
		return nil
	}
	p := &parameter{name: r.text(stored.Name), head: uint32(stored.Flags)<<16 | uint32(stored.NumValues)<<8 | uint32(stored.Reserved)}
	for i, bits := range follow(r, stored.Words) {
		p.values = append(p.values, number{bits, r.base + int(stored.OfsWords) + 4*i})
	}
	return p
}

// checkOffsets looks for pointers to something unknown, and keeps what follows the table.
func (r *reader) checkOffsets(file *fragment.MaterialFile) {
	numKnown := r.numPointers
	table := follow(r, file.OffsetTable)
	if table == nil {
		return
	}
	if len(table.Positions) > numKnown {
		r.cannotWrite("it lists more pointers than a material has")
	}
	if r.hasNodes {
		r.trailer = r.data[min(int64(file.Tree.OfsOffsetTable)+4*int64(len(table.Positions)), int64(len(r.data))):]
	} else {
		r.trailer = r.data[int(file.Plain.OfsOffsetTable)+4+4*len(table.Positions):]
	}
}
