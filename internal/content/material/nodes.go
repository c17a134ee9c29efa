package material

import (
	"fmt"
	"strconv"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/content/templates"
)

var (
	byteType  = templates.Scalar("uint8")
	boolType  = templates.Scalar("bool")
	blendMode = enum("Normal", "Additive", "Multiply", "Subtract")
	wrapMode  = enum("Repeat", "Mirror", "Clamp", "MirrorOnce", "Border")
)

func enum(names ...string) *templates.Type {
	t, _ := templates.NewEnum("enum", byteType) // which is an integer
	for value, name := range names {
		t.AddName(name, int64(value))
	}
	return t
}

// listTypes describe a material's lists. Settings have no type: some are integers, and some floats.
var listTypes = [4]struct {
	step      doc.Step
	of        *templates.Type
	numValues int
}{{"floats", templates.Scalar("float32"), 4}, {"ints", templates.Scalar("int32"), 4}, {"bools", boolType, 1}, {"settings", nil, 1}}

const (
	shaderStep   doc.Step = "shader"
	texturesStep doc.Step = "textures"
)

// A leaf is a node that can set its value.
type leaf struct {
	*doc.Plain
	set func(text string) error
}

func textLeaf(step doc.Step, text *string, about doc.About) doc.Node {
	about.IsText = true
	return leaf{doc.NewLeaf(step, "string", *text).With(about), func(value string) error {
		*text = value
		return structs.CheckString(value)
	}}
}

// numberLeaf shows a number as a word if t is nil.
func numberLeaf(step doc.Step, t *templates.Type, n *number) doc.Node {
	bits := uint64(n.bits)
	node, parse := doc.NewLeaf(step, "word", structs.SpellWord(bits)), structs.ParseWord
	if t == nil {
		node.With(doc.About{Note: structs.AboutWord(bits).Note})
	} else {
		node = doc.NewLeaf(step, structs.TypeName(t), structs.Spell(t, bits))
		parse = func(text string) (uint64, error) { return structs.Parse(t, text) }
		if t.Enum != nil {
			node.With(doc.About{Choices: t.Enum.Names})
		}
	}
	return leaf{node, func(text string) error {
		bits, err := parse(text)
		n.bits = uint32(bits)
		return err
	}}
}

func (m *material) Root() doc.Node {
	textures := doc.NewLazy(texturesStep, doc.Sequence, "array", len(m.textures), m.textureNode)
	return doc.NewBranch("", doc.Record, "material",
		textLeaf(shaderStep, &m.shader, doc.About{}),
		textLeaf("subShader", &m.subShader, doc.About{Description: "Follows the shader's name, if the two are the same."}),
		numberLeaf("alphaThreshold", byteType, &m.flags[0]),
		numberLeaf("noBackFaceCulling", boolType, &m.flags[1]),
		numberLeaf("blendMode", blendMode, &m.flags[2]),
		m.listNode(0), m.listNode(1), m.listNode(2),
		textures.AsRow(strconv.Itoa(len(m.textures))),
		m.listNode(settings))
}

// steps returns one for each parameter of a list. The names of settings are cut short, so they can repeat.
func (m *material) steps(list int) (steps []doc.Step) {
	uses := map[string]int{}
	for _, p := range m.lists[list] {
		name := p.name
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s#%d", name, uses[name])
		}
		steps = append(steps, doc.Name(name))
	}
	return steps
}

func (m *material) listNode(list int) doc.Node {
	t, steps := listTypes[list], m.steps(list)
	return doc.NewLazy(t.step, doc.Keyed, "parameters", len(steps), func(i int) doc.Node {
		values := m.lists[list][i].values
		if t.numValues == 1 {
			return numberLeaf(steps[i], t.of, &values[0])
		}
		return doc.NewLazy(steps[i], doc.Record, "vector4", len(values), func(axis int) doc.Node {
			return numberLeaf(doc.Step("xyzw"[axis:axis+1]), t.of, &values[axis])
		})
	})
}

func (m *material) textureNode(i int) doc.Node {
	t, image := m.textures[i], doc.About{Description: "The name of a .dds member, without the extension."}
	if member := t.image + ".dds"; t.image != "" {
		image.Target = []string{member, t.image}
		if m.part.Member != nil {
			if found, err := m.part.File.FindPart(member); err == nil {
				image.Link = &doc.Address{Member: found.Name()}
			}
		}
	}
	return doc.NewBranch(doc.Index(i), doc.Record, "texture",
		textLeaf("name", &t.name, doc.About{}),
		textLeaf("image", &t.image, image),
		textLeaf("type", &t.usage, doc.About{Description: "What the shader uses it for, such as diffuse or normal."}),
		numberLeaf("texCoord", byteType, &t.flags[0]),
		numberLeaf("wrapU", wrapMode, &t.flags[1]),
		numberLeaf("wrapV", wrapMode, &t.flags[2])).Titled(t.image)
}
