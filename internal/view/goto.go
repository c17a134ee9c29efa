package view

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/tree"
)

// A destination is a field, a range, or with an End of 0 a byte.
type destination struct {
	layer *tree.Layer
	field string
	tree.Range
}

func (r *request) placeOf(d destination) *place {
	to := &place{Field: d.field}
	if d.field == "" {
		to.Layer, to.Offset, to.End = d.layer.Name, &d.Start, d.End
	}
	if d.layer.Name == tree.MemberLayer {
		to.Member = r.memberName()
	}
	return to
}

// goTo finds the place that a user has typed as "to", while the cursor is at "offset" of "layer".
func (s *Server) goTo(r *request) (any, error) {
	open, err := r.layer()
	if err != nil { // a damaged layer must not keep the user from leaving it
		if open, err = r.tree.Layer(r.tree.FirstLayer()); err != nil {
			return nil, err
		}
	}
	d, err := r.resolve(strings.TrimSpace(r.Get("to")), open, r.number("offset"))
	if err != nil {
		return nil, err
	}
	return r.placeOf(d), nil
}

var (
	objectNumber = regexp.MustCompile(`(?i)^(?:(export|import)s?\s+#?|#)(-?\d+)$`)
	// offsets has a layer, an offset, and an end after ".." or a size after "+".
	offsets = regexp.MustCompile(`(?i)^(?:(\w+):\s*)?(here|[+-]?(?:0x)?[\da-f]+)(?:\s*(\.\.|\+)\s*((?:0x)?[\da-f]+))?$`)
)

// resolve takes an offset, a range, the number of an object, or the path of a field.
func (r *request) resolve(text string, open *tree.Layer, cursor int64) (destination, error) {
	if parts := objectNumber.FindStringSubmatch(text); parts != nil {
		return r.resolveObject(strings.EqualFold(parts[1], "import"), parts[2])
	}
	parts := offsets.FindStringSubmatch(text)
	if parts == nil {
		return r.resolveField(text, open)
	}
	d := destination{layer: open}
	var err error
	if parts[1] != "" {
		if d.layer, err = r.treeWith(parts[1]).Layer(parts[1]); err != nil {
			return d, err
		}
	}
	switch first := parts[2]; {
	case strings.EqualFold(first, "here"):
		d.Start = cursor
	case first[0] == '+':
		d.Start = cursor + parseOffset(first[1:], d.layer)
	case first[0] == '-':
		d.Start = cursor - parseOffset(first[1:], d.layer)
	default:
		d.Start = parseOffset(first, d.layer)
	}
	if d.Start < 0 || d.Start >= d.layer.Size {
		return d, fmt.Errorf("%s is not in layer %s, which ends at 0x%X", parts[2], d.layer.Name, d.layer.Size)
	}
	switch parts[3] {
	case "":
		return d, nil
	case "+":
		d.End = d.Start + parseOffset(parts[4], d.layer)
	default:
		d.End = parseOffset(parts[4], d.layer)
	}
	return d, checkRange(d.layer, d.Range)
}

// parseOffset reads hex after 0x, with a letter or a leading zero, and in the eight
// digits of the gutter if the layer is that long. Other digits are decimal. A number
// that is too large becomes one that no layer has.
func parseOffset(text string, layer *tree.Layer) int64 {
	const bits = 62 // so that a sum of two cannot overflow
	digits, hasPrefix := strings.CutPrefix(strings.ToLower(text), "0x")
	inHex, _ := strconv.ParseInt(digits, 16, bits)
	if hasPrefix || digits[0] == '0' || strings.ContainsAny(digits, "abcdef") || len(digits) == 8 && inHex <= layer.Size {
		return inHex
	}
	n, _ := strconv.ParseInt(digits, 10, bits)
	return n
}

// treeWith returns the tree that would have a layer, so that a member can lead to its file.
func (r *request) treeWith(layer string) *tree.Tree {
	if layer == tree.MemberLayer {
		return r.tree
	}
	return r.fileTree
}

// resolveField takes a whole path, or one within the open layer.
func (r *request) resolveField(path string, open *tree.Layer) (destination, error) {
	path = r.completePath(path)
	first, _ := tree.ParsePath(path)
	n, err := r.treeWith(first).Find(path)
	if wrong, ok := errors.AsType[*tree.PathError](err); ok && wrong.Layers != nil {
		if open.Root().Child(first) == nil {
			return destination{}, fmt.Errorf("%q is no offset, no field of %s, and none of the layers %s", first, open.Name, strings.Join(wrong.Layers, ", "))
		}
		n, err = r.tree.Find(open.Name + "." + path)
	}
	if err != nil {
		return destination{}, err
	}
	return destination{n.Layer, n.FullPath(), spanOf(n)}, nil
}

// resolveObject leads to an object's entry in its table. A package counts exports from 1 and imports from -1, but a path counts from 0.
func (r *request) resolveObject(isImport bool, number string) (destination, error) {
	if !r.handle.IsPackage() {
		return destination{}, errors.New("only a package has exports and imports")
	}
	noun := "export"
	if isImport || number[0] == '-' {
		noun = "import"
	}
	table, err := r.fileTree.Find(lastLayer(r.fileTree) + "." + noun + "s")
	if err != nil {
		return destination{}, err
	}
	position, _ := strconv.Atoi(strings.TrimPrefix(number, "-"))
	if position < 1 || position > table.Len() {
		return destination{}, fmt.Errorf("no %s %s: the package has %d", noun, number, table.Len())
	}
	n, err := r.fileTree.Find(fmt.Sprint(table.FullPath(), ".", position-1))
	if err != nil {
		return destination{}, err
	}
	return destination{n.Layer, n.FullPath(), spanOf(n)}, nil
}

// numberOf returns "export 12" or "import -3" for an entry of a package's table, or else "".
func (r *request) numberOf(n *tree.Node) string {
	if n.Index < 0 || r.member != nil || !r.handle.IsPackage() || len(n.Path()) != 2 {
		return ""
	}
	switch n.Parent.Key() {
	case "exports":
		return fmt.Sprint("export ", n.Index+1)
	case "imports":
		return fmt.Sprint("import ", -n.Index-1)
	}
	return ""
}

// completePath puts the last layer before a path that starts with a dot.
func (r *request) completePath(path string) string {
	if strings.HasPrefix(path, ".") {
		return lastLayer(r.tree) + path
	}
	return path
}

func lastLayer(t *tree.Tree) (name string) {
	for layer := range t.Layers() {
		if layer != nil {
			name = layer.Name
		}
	}
	return name
}
