package merge

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/delta"
	"example.com/kdump/internal/content/props"
)

// A value is what a version has at one path among an export's properties.
type value struct {
	exportVersion
	node delta.Node
}

func valueOf(v exportVersion) value { return value{v, delta.Root(v.export.Export)} }

func (x *exportMerge) mergeProperties(ctx context.Context) error {
	var mods []value
	for _, v := range x.changers {
		mods = append(mods, valueOf(v))
	}
	return x.mergeValue(ctx, "", valueOf(x.old), mods, valueOf(x.own))
}

// mergeValue gives the draft the merged value at a path. held is the version whose value it has there now.
func (x *exportMerge) mergeValue(ctx context.Context, path string, base value, mods []value, held value) error {
	if x.keeper != nil && strings.EqualFold(path, delta.TableSize) {
		mods = filter(mods, func(v value) bool { return v.packageVersion == x.keeper }) // adding the others' lines mends it
	}
	isChanged := func(v value) bool { return !v.fromBase.Same(base.node, v.node) }
	same := func(a, b value) bool {
		return a.packageVersion == b.packageVersion || x.pair(a.packageVersion, b.packageVersion).Same(a.node, b.node)
	}
	changers := filter(mods, isChanged)
	isHeld := slices.ContainsFunc(changers, func(v value) bool { return v.packageVersion == held.packageVersion })
	switch {
	case path == "":
		return x.mergeParts(ctx, base, changers, held)
	case len(changers) == 0 && !isChanged(held):
		return nil
	case len(changers) == 0:
		return x.take(ctx, path, base)
	case agree(changers, same):
		if isHeld {
			return nil
		}
		// If the whole cannot be carried, that may be for a part which the mod has not changed.
		if err := x.take(ctx, path, changers[0]); err == nil || !comeApart(base, changers) {
			return err
		}
	case !comeApart(base, changers):
		if winner := clash(x.merging, x.member, path, "", changers); winner.packageVersion != held.packageVersion {
			return x.take(ctx, path, winner)
		}
		return nil
	}
	if !isHeld && (held.node.Value == nil || isChanged(held)) {
		held = changers[0]
		if err := x.take(ctx, path, held); err != nil {
			return err
		}
	}
	return x.mergeParts(ctx, base, changers, held)
}

func (x *exportMerge) mergeParts(ctx context.Context, base value, mods []value, held value) error {
	versions := append([]value{base, held}, mods...)
	var paths []string
	parts := map[string][]value{}
	for i, v := range versions {
		for _, node := range v.node.Parts() {
			key := strings.ToLower(node.Path)
			if parts[key] == nil {
				paths = append(paths, node.Path)
				for _, v := range versions {
					parts[key] = append(parts[key], value{exportVersion: v.exportVersion})
				}
			}
			parts[key][i].node = node
		}
	}
	for _, path := range paths {
		part := parts[strings.ToLower(path)]
		if err := x.mergeValue(ctx, path, part[0], part[2:], part[1]); err != nil {
			return err
		}
	}
	return nil
}

// comeApart reports whether the mods' values can be merged field by field, or element by element.
func comeApart(base value, mods []value) bool {
	first := mods[0].node
	isAlike := func(n delta.Node) bool { return n.Shape() == first.Shape() && n.HasTypeOf(first) }
	if first.Shape() == delta.Whole || slices.ContainsFunc(mods, func(v value) bool { return !isAlike(v.node) }) {
		return false
	}
	fields, isStruct := first.Value.(props.Struct)
	if base.node.Value == nil {
		// Only tags tell the fields that a mod has set from those that it had to fill in.
		return isStruct && !fields.IsBinary() && !first.IsElement
	}
	return isAlike(base.node) && (isStruct || keepPlaces(base.node.Parts(), mods))
}

// keepPlaces reports whether each element of an array is still where it was, and
// those who have appended some have appended as many.
func keepPlaces(old []delta.Node, mods []value) bool {
	grown := 0
	for _, v := range mods {
		new := v.node.Parts()
		if len(new) < len(old) || len(new) > len(old) && grown != 0 && len(new) != grown {
			return false
		}
		if len(new) > len(old) {
			grown = len(new)
		}
		isKept := func(i int) bool { return i < len(old) && v.fromBase.Same(old[i], new[i]) }
		gone := map[string]bool{}
		for i := range old {
			if !isKept(i) {
				gone[spell(old[i])] = true
			}
		}
		for i := range new {
			if !isKept(i) && gone[spell(new[i])] {
				return false
			}
		}
	}
	return true
}

// spell is the same for equal values of any package.
func spell(n delta.Node) string {
	parts := n.Parts()
	if parts == nil {
		return n.Show()
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(spell(part) + ",")
	}
	return text.String()
}

// take gives the draft a version's value at a path, and checks that it means the same there.
func (x *exportMerge) take(ctx context.Context, path string, from value) (err error) {
	own, pair := x.own.export.Member, x.toHost(from.exportVersion)
	before, err := x.draft.Bytes(ctx, own, x.host.archive.Options().Limits)
	if err != nil {
		return err
	}
	if from.node.IsWord() {
		_, err = x.editor.Set(ctx, own, path, from.node.Show())
	} else {
		_, err = x.editor.Copy(ctx, own, path, from.export.Export)
	}
	var now *props.Export
	if err == nil {
		now, err = x.editor.Read(ctx, own)
	}
	if err == nil && !pair.Same(from.node, nodeAt(delta.Root(now), path)) {
		err = errors.New("it would not surely mean the same in the other's package; --game may type it")
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	x.draft.Replace(own, bytes.NewReader(before))
	return refusal{from.packageVersion, path, strings.TrimPrefix(fault.From(err).Err.Error(), path+": ")}
}

// nodeAt returns a node without a value if there is none at the path.
func nodeAt(n delta.Node, path string) delta.Node {
	for _, part := range n.Parts() {
		rest, isAbove := strings.CutPrefix(strings.ToLower(path), strings.ToLower(part.Path))
		if isAbove && rest == "" {
			return part
		}
		if isAbove && (rest[0] == '.' || rest[0] == '[') {
			if found := nodeAt(part, path); found.Value != nil {
				return found
			}
		}
	}
	return delta.Node{}
}
