package material

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
)

// maxItems is the most that a list can count.
const maxItems = math.MaxUint8

var errFull = fmt.Errorf("a material's list holds at most %d items", maxItems)

func (m *material) Apply(_ context.Context, edits []doc.Edit) error {
	for _, e := range edits {
		if err := m.apply(e); err != nil {
			return e.Refuse(err)
		}
	}
	data, err := m.save()
	if err == nil {
		m.part.Store(data)
	}
	return err
}

func (m *material) apply(e doc.Edit) error {
	steps, err := e.Path.Steps()
	if err != nil || len(steps) == 0 {
		return errors.Join(err, e.RefuseOp())
	}
	isFirst := func(step doc.Step) bool { return strings.EqualFold(string(steps[0]), string(step)) }
	isItem := len(steps) == 2
	switch {
	case e.Op != doc.OpSet && !(isItem && (e.Op == doc.OpUnset || e.Op == doc.OpInsert && isFirst(texturesStep))):
		return e.RefuseOp()
	case isFirst(texturesStep) && len(steps) == 1:
		return m.setNumTextures(e.Value)
	case isFirst(texturesStep):
		err = m.changeTextures(steps[1], e)
	case isFirst(shaderStep) && m.subShader == m.shader && e.Node == nil:
		m.subShader = e.Value
	default:
		for list, t := range listTypes {
			if isFirst(t.step) && len(steps) > 1 {
				return m.changeParameter(list, steps[1], e)
			}
		}
		if e.Op != doc.OpSet {
			return e.RefuseUnknown()
		}
	}
	if err != nil || e.Op == doc.OpUnset {
		return err
	}
	return m.set(e)
}

// set gives a leaf its value, or each leaf of a texture or a parameter that of the edit's Node.
func (m *material) set(e doc.Edit) error {
	target := doc.Find(m.Root(), e.Path)
	l, isLeaf := target.(leaf)
	switch {
	case target == nil:
		return e.RefuseUnknown()
	case isLeaf && l.Text() == e.Value:
		return nil
	case isLeaf:
		return l.set(e.Value)
	case e.Node == nil:
		return errors.New("it has parts, which are set one by one")
	}
	for part := range e.Node.Parts() {
		if err := m.set(doc.Edit{Address: doc.Address{Path: e.Path.Join(part.Step())}, Value: part.Text(), Node: part}); err != nil {
			return err
		}
	}
	return nil
}

// changeParameter adds the parameter that an edit sets, if it is missing.
func (m *material) changeParameter(list int, step doc.Step, e doc.Edit) error {
	steps := m.steps(list)
	i := slices.Index(steps, step)
	if i < 0 {
		i = slices.IndexFunc(steps, func(s doc.Step) bool { return strings.EqualFold(string(s), string(step)) })
	}
	name, isName := step.Name()
	if list == settings {
		name, _, _ = strings.Cut(name, "#")
	}
	switch {
	case i >= 0 && e.Op == doc.OpUnset:
		m.lists[list] = slices.Delete(m.lists[list], i, i+1)
		return nil
	case i >= 0:
		return m.set(e)
	case e.Op == doc.OpUnset || !isName || name == "" || structs.CheckString(name) != nil:
		return e.RefuseUnknown()
	case list == settings && (!m.hasNodes || len(name) > nameSize):
		return fmt.Errorf("a setting needs a material with nodes, and a name of at most %d characters", nameSize)
	case len(steps) >= maxItems:
		return errFull
	}
	p := &parameter{name: name, head: 0x02000100, values: make([]number, listTypes[list].numValues)} // as the games' own
	if len(steps) > 0 {
		p.head = m.lists[list][0].head
	}
	m.lists[list] = append(m.lists[list], p)
	return m.set(e)
}

// changeTextures removes the texture that an edit names, or adds it if it is new.
func (m *material) changeTextures(step doc.Step, e doc.Edit) error {
	i, ok := step.Index()
	switch {
	case !ok || i > len(m.textures) || i == len(m.textures) && e.Op == doc.OpUnset:
		return e.RefuseUnknown()
	case e.Op == doc.OpUnset:
		m.textures = slices.Delete(m.textures, i, i+1)
	case e.Op == doc.OpInsert || i == len(m.textures):
		return m.addTexture(i)
	}
	return nil
}

// addTexture names it as tools do: after the material, with a number.
func (m *material) addTexture(i int) error {
	if len(m.textures) >= maxItems {
		return errFull
	}
	stem := strings.TrimSuffix(m.part.FileName(), filepath.Ext(m.part.FileName()))
	t := &texture{usage: "diffuse"}
	for n := len(m.textures); t.name == "" || slices.ContainsFunc(m.textures, func(u *texture) bool { return u.name == t.name }); n++ {
		t.name = fmt.Sprintf("%s-%04d", stem, n)
	}
	m.textures = slices.Insert(m.textures, i, t)
	return nil
}

func (m *material) setNumTextures(text string) error {
	count, err := strconv.ParseUint(text, 10, 8)
	if err != nil {
		return fmt.Errorf("expected the number of textures, up to %d, not %.40q", maxItems, text)
	}
	for m.textures = m.textures[:min(int(count), len(m.textures))]; len(m.textures) < int(count) && err == nil; {
		err = m.addTexture(len(m.textures))
	}
	return err
}
