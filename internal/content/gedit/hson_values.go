package gedit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/content/templates"
)

// compareValue adds the edits that give a node the value that the HSON has for it.
func (im *importer) compareValue(path doc.Path, n doc.Node, given any) error {
	switch given := given.(type) {
	case nil:
	case map[string]any:
		if n.Shape() == doc.Record {
			return im.compareFields(path, n, given)
		}
	case []any:
		if isHSONArray(n) {
			return im.compareItems(path, n.(*structs.Value), given)
		}
	default:
		if n.Shape() == doc.Leaf {
			if text := fmt.Sprint(given); !hasValue(n, text) {
				im.values = append(im.values, im.set(path, text))
			}
			return nil
		}
	}
	return fmt.Errorf("%s: expected a value of the type %s", path, n.Type())
}

func (im *importer) compareFields(path doc.Path, n doc.Node, given map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		step := doc.Name(name)
		part := doc.Find(n, doc.Path(step))
		if part == nil {
			return fmt.Errorf("%s: there is no such value; the HSON may be for another version of the game", path.Join(step))
		}
		// Of a name that a struct repeats, HedgeSet gives one value. If that is the second's, nothing has changed.
		_, isTold := given[name+"#2"]
		if second := doc.Find(n, doc.Path(doc.Name(name+"#2"))); second != nil && !isTold && second.Shape() == doc.Leaf && hasValue(second, fmt.Sprint(given[name])) {
			continue
		}
		if err := im.compareValue(path.Join(step), part, given[name]); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) compareItems(path doc.Path, list *structs.Value, given []any) error {
	layout := list.Layout()
	if len(given) != list.Len() {
		if layout.Kind != templates.DynamicArray || layout.Element.Size > maxNewParameters {
			return fmt.Errorf("%s: found %d items, but expected %d", path, len(given), list.Len())
		}
		im.values = append(im.values, im.set(path, strconv.Itoa(len(given))))
	}
	for i, value := range given {
		var item doc.Node
		if i < list.Len() {
			item = list.At(i)
		} else {
			item = structs.Zero(layout.Element, 1).Node(doc.Index(i), layout.Element, im.stage)
		}
		if err := im.compareValue(path.Join(item.Step()), item, value); err != nil {
			return err
		}
	}
	return nil
}

// hasValue reports whether text is a leaf's value in another spelling, such as a float with the digits of a double.
func hasValue(n doc.Node, text string) bool {
	own := n.Text()
	switch typeName := n.Type(); {
	case own == text:
		return true
	case typeName == "string":
		return asUTF8(own) == text
	case typeName == "id":
		id, ok := structs.ParseID(text)
		return (ok || text == "") && id.String() == own
	case strings.HasPrefix(typeName, "float"):
		size := 8 * templates.Scalar(typeName).Size
		a, _ := strconv.ParseFloat(own, size)
		b, err := strconv.ParseFloat(text, size)
		return err == nil && a == b
	}
	v, ok := n.(*structs.Value)
	if !ok {
		return false
	}
	bits, err := structs.Parse(v.Layout(), text)
	return err == nil && structs.Spell(v.Layout(), bits) == own
}

// asUTF8 returns a text as JSON carries it, with U+FFFD for each byte that is no UTF-8.
func asUTF8(text string) string { return string([]rune(text)) }
