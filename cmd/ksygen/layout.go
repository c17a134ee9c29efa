package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// What a spec says of where fields lie, which tells the tree what it need not read.

var (
	numberType  = regexp.MustCompile(`^[usf]([1248])(le|be)?$`)
	builtinType = regexp.MustCompile(`^([usf][1248]|b\d+)(le|be)?$|^strz?$`)
)

// typeNames returns the field's type, or that of each case of its switch, without arguments.
func (f *specField) typeNames() (names []string, isTotal bool) {
	cases := map[string]string{"_": f.Type.Value}
	if f.Type.IsZero() {
		return nil, false
	} else if f.Type.Kind != yaml.ScalarNode {
		var choice struct{ Cases map[string]string }
		_ = f.Type.Decode(&choice) // the compiler has accepted it
		cases = choice.Cases
	}
	for _, typ := range cases {
		name, _, _ := strings.Cut(typ, "(")
		names = append(names, name)
	}
	return names, cases["_"] != ""
}

// lookUp finds a type by the name that t's fields know it by. It returns nil for
// a built-in type, and for one of another spec.
func (t *specType) lookUp(name string) *specType {
	for scope := t; scope != nil; scope = scope.outer {
		for _, inner := range scope.Types {
			if inner.key == name {
				return inner.value
			}
		}
		if scope.id == name {
			return scope
		}
	}
	return nil
}

// isPlainSubstream reports whether the field's bytes, if it has a size, go to a type and nowhere else.
func (f *specField) isPlainSubstream() bool {
	names, _ := f.typeNames()
	return f.Type.Kind == yaml.ScalarNode && !builtinType.MatchString(names[0]) && f.Process.IsZero() && f.Terminator.IsZero()
}

// itemSize returns the bytes that the field takes, or each of its items, or -1 if that varies.
func (f *specField) itemSize() int64 {
	if !f.Size.IsZero() {
		return literal(f.Size)
	}
	if f.Contents.Kind == yaml.ScalarNode {
		return int64(len(f.Contents.Value))
	}
	names, isTotal := f.typeNames()
	if !isTotal {
		return -1
	}
	size := f.owner.sizeOf(names[0])
	if slices.ContainsFunc(names, func(name string) bool { return f.owner.sizeOf(name) != size }) {
		return -1
	}
	return size
}

func (t *specType) sizeOf(name string) (size int64) {
	if number := numberType.FindStringSubmatch(name); number != nil {
		return int64(number[1][0] - '0')
	}
	inner := t.lookUp(name)
	if inner == nil {
		return -1
	}
	for _, f := range inner.Seq {
		each, count := f.itemSize(), int64(1)
		if f.Repeat != "" {
			count = literal(f.RepeatExpr)
		}
		if each < 0 || count < 0 || !f.If.IsZero() {
			return -1
		}
		size += each * count
	}
	return size
}

// literal returns -1 for an expression that is more than a number.
func literal(expression yaml.Node) int64 {
	number, err := strconv.ParseInt(expression.Value, 0, 64)
	if err != nil {
		return -1
	}
	return number
}

// reaches reports whether a field below f may read at a position of its own.
func (f *specField) reaches() bool {
	below := f.fieldsBelow(map[*specType]bool{}, true)
	return slices.ContainsFunc(below, func(other *specField) bool { return !other.Pos.IsZero() }) ||
		slices.ContainsFunc(append(below, f), (*specField).isImported)
}

func (f *specField) isImported() bool {
	names, _ := f.typeNames()
	return slices.ContainsFunc(names, func(name string) bool { return !builtinType.MatchString(name) && f.owner.lookUp(name) == nil })
}

// containsItself reports whether reading the field may lead to reading it again at once.
func (f *specField) containsItself() bool {
	return slices.Contains(f.fieldsBelow(map[*specType]bool{}, false), f)
}

func (f *specField) fieldsBelow(seen map[*specType]bool, withInstances bool) (below []*specField) {
	names, _ := f.typeNames()
	for _, name := range names {
		t := f.owner.lookUp(name)
		if t == nil || seen[t] {
			continue
		}
		seen[t] = true
		for _, inner := range t.fields {
			if withInstances || !inner.instance {
				below = append(append(below, inner), inner.fieldsBelow(seen, withInstances)...)
			}
		}
	}
	return below
}
