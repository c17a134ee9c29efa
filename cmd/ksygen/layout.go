package main

import (
	"maps"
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

// A choice is a switch on types.
type choice struct {
	On    string `yaml:"switch-on"`
	Cases map[string]string
}

// choice returns the field's switch. A plain type is its only case, the default.
func (f *specField) choice() (c choice) {
	if f.Type.Kind == yaml.ScalarNode {
		return choice{Cases: map[string]string{"_": f.Type.Value}}
	}
	_ = f.Type.Decode(&c) // the compiler has accepted it
	return c
}

// typeNames returns the field's type, or that of each case of its switch, without arguments.
func (f *specField) typeNames() (names []string, isTotal bool) {
	cases := f.choice().Cases
	for _, key := range slices.Sorted(maps.Keys(cases)) {
		name, _, _ := strings.Cut(cases[key], "(")
		names = append(names, strings.TrimSuffix(strings.TrimSpace(name), "[]"))
	}
	return names, cases["_"] != ""
}

// lookUp finds a type by the name that t's fields know it by, which may be a path
// such as a::b. It returns nil for a built-in type.
func (t *specType) lookUp(name string) *specType {
	steps := strings.Split(name, "::")
	found := t.lookUpInScope(steps[0])
	for _, step := range steps[1:] {
		if found != nil {
			found = found.inner(step)
		}
	}
	return found
}

func (t *specType) lookUpInScope(name string) *specType {
	for scope := t; scope != nil; scope = scope.outer {
		if inner := scope.inner(name); inner != nil {
			return inner
		}
	}
	for _, s := range t.spec.all {
		if s.id == name {
			return s.types[0]
		}
	}
	return nil
}

func (t *specType) inner(name string) *specType {
	for _, inner := range t.Types {
		if inner.key == name {
			return inner.value
		}
	}
	return nil
}

// userTypes returns the types that the field may have, less the built-in ones.
func (f *specField) userTypes() (types []*specType) {
	names, _ := f.typeNames()
	for _, name := range names {
		if t := f.owner.lookUp(name); t != nil {
			types = append(types, t)
		}
	}
	return types
}

// markRecursion chooses the types that count towards the depth limit: those at
// which a walk down the seqs comes back to where it has been.
func markRecursion(specs []*spec) {
	isOpen := map[*specType]bool{}
	var descend func(*specType)
	descend = func(t *specType) {
		if open, seen := isOpen[t]; seen {
			t.countsDepth = t.countsDepth || open
			return
		}
		isOpen[t] = true
		for _, f := range t.Seq {
			for _, inner := range f.userTypes() {
				descend(inner)
			}
		}
		isOpen[t] = false
	}
	for _, s := range specs {
		for _, t := range s.types {
			descend(t)
		}
	}
}

// isPlainSubstream reports whether the field's bytes, if it has a size, go to a type and nowhere else.
func (f *specField) isPlainSubstream() bool {
	names, isTotal := f.typeNames()
	return isTotal && !slices.ContainsFunc(names, builtinType.MatchString) && !f.isAltered()
}

// isAltered reports whether the field's value is not just the bytes that it takes.
func (f *specField) isAltered() bool {
	return !f.Process.IsZero() || !f.Terminator.IsZero() || !f.PadRight.IsZero()
}

// isPayload tells bulk bytes, which need not be read, from a record or a list that is marked as bulk.
func (f *specField) isPayload() bool { return f.Payload && f.Type.IsZero() && !f.isAltered() }

// mayBeEmpty reports whether the field, or an item of it, may take no bytes.
func (f *specField) mayBeEmpty() bool {
	names, isTotal := f.typeNames()
	if size := f.itemSize(); size >= 0 || !f.Size.IsZero() || f.SizeEOS || !isTotal {
		return size <= 0
	}
	return slices.ContainsFunc(names, func(name string) bool {
		t := f.owner.lookUp(name)
		if t == nil {
			return name == "str"
		}
		return !slices.ContainsFunc(t.Seq, func(inner *specField) bool {
			return inner.If.IsZero() && inner.Repeat == "" && !inner.containsItself() && !inner.mayBeEmpty()
		})
	})
}

// itemSize returns the bytes that the field takes, or each of its items, or -1 if that varies.
func (f *specField) itemSize() int64 {
	if !f.Size.IsZero() {
		return literal(f.Size)
	}
	if !f.Contents.IsZero() {
		return int64(len(f.contents()))
	}
	if f.SizeEOS || !f.Terminator.IsZero() {
		return -1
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

func (t *specType) sizeOf(name string) int64 {
	if number := numberType.FindStringSubmatch(name); number != nil {
		return int64(number[1][0] - '0')
	}
	inner := t.lookUp(name)
	if inner == nil || inner.countsDepth {
		return -1
	}
	return seqSize(inner.Seq)
}

// seqSize returns the bytes that fields take, or -1 if that varies or they end within a byte.
func seqSize(seq []*specField) int64 {
	var bits int64
	for _, f := range seq {
		each, count := 8*f.itemSize(), int64(1)
		if f.Repeat != "" {
			count = literal(f.RepeatExpr)
		}
		if number := storedNumber.FindStringSubmatch(f.Type.Value); number != nil && number[1] == "b" {
			each, _ = strconv.ParseInt(number[2], 10, 64)
		} else {
			bits += -bits & 7
		}
		if each < 0 || count < 0 || !f.If.IsZero() {
			return -1
		}
		bits += each * count
	}
	if bits%8 != 0 {
		return -1
	}
	return bits / 8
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
	return slices.ContainsFunc(f.fieldsBelow(map[*specType]bool{}, true), func(other *specField) bool { return !other.Pos.IsZero() })
}

func (t *specType) hasFileOffsets() bool {
	isOffset := func(f *specField) bool { return f.Ref != nil && f.Ref.File != "" }
	seen := map[*specType]bool{}
	return slices.ContainsFunc(t.fields, func(f *specField) bool {
		return isOffset(f) || slices.ContainsFunc(f.fieldsBelow(seen, true), isOffset)
	})
}

// containsItself reports whether reading the field may lead to reading it again at once.
func (f *specField) containsItself() bool {
	return slices.Contains(f.fieldsBelow(map[*specType]bool{}, false), f)
}

func (f *specField) fieldsBelow(seen map[*specType]bool, withInstances bool) (below []*specField) {
	for _, t := range f.userTypes() {
		if seen[t] {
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
