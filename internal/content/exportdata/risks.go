package exportdata

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/specdoc"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/fragment"
)

// classWords has, by the id of a field, what its object must be. The name of every such class of the games has the word too.
var classWords = map[string]struct{ class, word string }{
	"texture": {"Texture", "Texture"}, "textures": {"Texture", "Texture"},
	"material": {"MaterialInterface", "Material"}, "materials": {"MaterialInterface", "Material"},
}

// checkObject refuses an object that would probably crash the game in a field.
func (d *document) checkObject(field string, ref int32) error {
	if d.settled[ref] {
		return nil
	}
	entry, _ := d.objects.Entry(ref)
	class, _ := d.objects.ClassName(ref)
	path := d.objects.Text(props.Ref(ref))
	if field == "actors" && (ref < 0 || entry.Outer != d.Ref || !entry.HasStack) {
		return d.Risk("%.200s is no actor within this level", path)
	}
	wanted, isChecked := classWords[field]
	fits := strings.Contains(class, wanted.word) && !strings.HasPrefix(class, "MaterialExpression")
	if isChecked && !fits && props.ReaderOf(d.File).Classes().Class(entry.Class).DerivesFrom(wanted.class) != classes.Yes {
		return d.Risk("%.200s is a %.80s, and no %s", path, class, strings.ToLower(wanted.word))
	}
	return nil
}

// settle returns the text of an object that a mod has in some field, and so needs no check.
func (d *document) settle(ref int32) string {
	if d.settled == nil {
		d.settled = map[int32]bool{}
	}
	d.settled[ref] = true
	return d.objects.Text(props.Ref(ref))
}

func (d *document) body() any { return d.values.Top().Any.(*fragment.PccExportData).Body }

// checkEdit refuses a user's edit of code, or one that adds or removes an item on which other values depend.
func (d *document) checkEdit(e doc.Edit) error {
	if _, isCode := e.Path.Cut("code"); isCode {
		return errors.New("is compiled script, which kdump only lists; take the whole function from a package that has the new code")
	}
	if _, isDefault := e.Path.Cut("defaults"); isDefault && d.layouts.Class(d.Ref) == "ScriptStruct" {
		return errors.New("a struct's defaults are only shown")
	}
	root, path := d.values.Root(), e.Path
	if e.Op == doc.OpSet && doc.Find(root, path) != nil {
		return checkKey(root, e)
	}
	for path = outerPath(path); doc.Find(root, path) == nil; {
		path = outerPath(path)
	}
	list := doc.Find(root, path)
	spec := d.layouts.Spec(d.Ref)
	switch {
	case list.Type() != "list": // the spec's document refuses that
	case path == "actors" && e.Op != doc.OpSet && (e.Path == "actors[0]" || e.Path == "actors[1]"):
		return d.Risk("a level's first two actors must stay its world info and its default brush")
	case spec == "pcc_plot" || list.Shape() == doc.Set:
	case list.Shape() == doc.Keyed && spec != "pcc_mesh" && spec != "pcc_shader_cache":
	case e.Op == doc.OpSet && list.Shape() == doc.List && outerPath(e.Path) == path && e.Value != "" && e.Value != "{}": // one more value at the end
	default:
		return d.Risk("other values depend on how many items %s has, and on their places", path)
	}
	return nil
}

// checkKey refuses to give an item the key of another.
func checkKey(root doc.Node, e doc.Edit) error {
	item, isSourced := doc.Find(root, outerPath(e.Path)).(specdoc.Sourced)
	if !isSourced {
		return nil
	}
	_, value := item.Source()
	if value.Index < 0 || !strings.EqualFold(string(e.Path), string(outerPath(e.Path).Join(doc.Name(value.Field.List.Key)))) {
		return nil
	}
	other := doc.Find(root, outerPath(outerPath(e.Path)).Join(doc.Name(strings.TrimSpace(e.Value))))
	if other != nil && other.Step() != item.(doc.Node).Step() {
		return fmt.Errorf("the list already has the key %.80s", e.Value)
	}
	return nil
}

var boneName = regexp.MustCompile(`(?i)^bones\[(\d+)\]\.name$`)

// repeats returns the edits that keep in step a value which is stored twice.
func (d *document) repeats(e doc.Edit) []doc.Edit {
	match := boneName.FindStringSubmatch(string(e.Path))
	if _, isMesh := d.body().(*fragment.PccMesh_SkeletalMesh); !isMesh || match == nil {
		return nil
	}
	index, _ := strconv.Atoi(match[1])
	if e.Path = doc.Path("bone_map." + strconv.Itoa(index) + ".name"); doc.Find(d.values.Root(), e.Path) == nil {
		return nil
	}
	return []doc.Edit{e}
}

// checkMatrices refuses data that would leave a collection actor without a matrix for each of its components.
func (d *document) checkMatrices(ctx context.Context, data []byte) error {
	if _, isCollection := d.body().(*fragment.PccLevel_Collection); !isCollection {
		return nil
	}
	top, err := d.layouts.Read(layout.Export{Ref: d.Ref, Data: data}, d.start)
	if err != nil {
		return err
	}
	components, matrices := 0, top.Get("body").Get("matrices").Len()
	properties := props.ReaderOf(d.File).Read(ctx, d.part.Member, data).Properties
	for _, name := range []string{"StaticMeshComponents", "LightComponents"} {
		if list, ok := props.Find(properties, name).(*props.Array); ok {
			components += list.Count
		}
	}
	if components != matrices {
		return d.Risk("it would have %d components and %d matrices", components, matrices)
	}
	return nil
}
