package main

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// describe returns the Go source that registers a schema.Type for each type of s.
func describe(s *spec) ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, header, s.id, s.goPackage())
	fmt.Fprintf(&out, "import ()\n\nvar (\n")
	for _, t := range s.types {
		fmt.Fprintf(&out, "%s schema.Type\n", t.descriptor())
	}
	// The descriptors call the parsers and the parsers name the descriptors,
	// so filling them in as initializers would be a cycle.
	out.WriteString(")\n\nfunc init() {\n")
	for _, t := range s.types {
		describeType(&out, s, t)
	}
	out.WriteString("}\n")
	return withImports(out.String(), s.goImports)
}

func describeType(out *bytes.Buffer, s *spec, t *specType) {
	fmt.Fprintf(out, "%s = schema.Type{\nID: %q,\n", t.descriptor(), t.id)
	writeIfSet(out, "Doc", strings.TrimSpace(t.Doc))
	writeIfSet(out, "Label", cmp.Or(t.OwnLabel, t.Label))
	writeIfSet(out, "Title", t.Title)
	writeIfSet(out, "Path", t.Path)
	writeIfSet(out, "Inline", t.Inline)
	writeIfSet(out, "HasFileOffsets", t.hasFileOffsets())
	if t == s.types[0] {
		writeIfSet(out, "Member", s.member())
	}
	if t.hasOwnOrder {
		fmt.Fprintf(out, "IsBigEndian: func(v any) bool { return v.(*%s)._is_le == 0 },\n", t.goName)
	}
	if len(t.Params) > 0 && t == s.types[0] {
		fmt.Fprintf(out, "ParseWith: func(s *kaitai.Stream, args schema.Args) (_ any, err error) {\nv := New%s(\n", t.goName)
		for i, param := range t.Params {
			fmt.Fprintf(out, "schema.Arg[%s](args, %q, &err),\n", t.goParams[i], param.ID)
		}
		out.WriteString(")\nif err != nil {\nreturn nil, err\n}\nreturn v, v.Read(s, nil, v)\n},\n")
	}
	if len(t.Params) == 0 {
		root := "nil"
		if t == s.types[0] {
			root = "v"
		}
		fmt.Fprintf(out, "Parse: func(s *kaitai.Stream) (any, error) { v := New%s(); return v, v.Read(s, nil, %s) },\n", t.goName, root)
	}
	fmt.Fprintf(out, "Marks: func(v any) *schema.Marks { return v.(*%s)._marks },\nFields: []schema.Field{\n", t.goName)
	for _, f := range t.fields {
		describeField(out, s, f)
	}
	fmt.Fprintf(out, "},\n}\nschema.Register[%s](&%s)\n", t.goName, t.descriptor())
	for _, enum := range t.Enums {
		fmt.Fprintf(out, "schema.RegisterEnum[%s_%s](map[int64]string{\n", t.goName, upperCamel(enum.key))
		for _, member := range enum.value {
			fmt.Fprintf(out, "%s: %q,\n", member.key, enumID(&member.value))
		}
		out.WriteString("})\n")
	}
}

func describeField(out *bytes.Buffer, s *spec, f *specField) {
	owner := fmt.Sprintf("v.(*%s)", f.owner.goName)
	fmt.Fprintf(out, "{\nID: %q,\n", f.ID)
	writeIfSet(out, "Doc", strings.TrimSpace(f.Doc))
	writeIfSet(out, "Computed", f.instance && f.Pos.IsZero())
	writeIfSet(out, "Conditional", !f.If.IsZero())
	writeIfSet(out, "Reaches", f.reaches())
	writeIfSet(out, "Payload", f.isPayload())
	writeIfSet(out, "OrigID", origID(f))
	writeIfSet(out, "Format", f.Format)
	writeIfSet(out, "Expects", expectation(f))
	writeIfSet(out, "Ref", f.Ref)
	writeIfSet(out, "ShownIf", f.ShownIf)
	describeStorage(out, f)
	if f.Repeat != "" {
		fmt.Fprintf(out, "List: &schema.List{\nItemSize: %d,\n", f.itemSize())
		writeIfSet(out, "ToEnd", f.Repeat == "eos")
		writeIfSet(out, "Used", s.refersTo(f.ID))
		writeIfSet(out, "MayBeEmpty", f.mayBeEmpty())
		writeIfSet(out, "CountedBy", f.measuredBy(f.RepeatExpr))
		writeIfSet(out, "Key", f.Key)
		fmt.Fprintf(out, "Read: func(v any, s *kaitai.Stream, item *schema.Item) error { return %s.%s(s, item) },\n},\n", owner, f.itemReader())
	}
	if f.instance {
		fmt.Fprintf(out, "Load: func(v any) error { %s._f_%s = false; _, err := %[1]s.%[3]s(); return err },\n", owner, f.storage(), upperCamel(f.ID))
		fmt.Fprintf(out, "Fetch: func(v any) error { _, err := %s.%s(); return err },\n", owner, upperCamel(f.ID))
	}
	fmt.Fprintf(out, "Value: func(v any) any { return %s.%s },\n},\n", owner, f.storage())
}

// describeStorage writes what a document needs to show the field, and to change it.
func describeStorage(out *bytes.Buffer, f *specField) {
	if role := f.role(); role != "Value" {
		fmt.Fprintf(out, "Role: schema.%s,\n", role)
	}
	if coding := f.coding(); coding != "" {
		fmt.Fprintf(out, "Coding: %s,\n", coding)
	}
	process, _, _ := strings.Cut(f.Process.Value, "(")
	writeIfSet(out, "Bulk", f.Payload)
	writeIfSet(out, "Inline", f.Inline)
	writeIfSet(out, "Whole", f.Whole)
	writeIfSet(out, "Switches", f.choice().On != "")
	writeIfSet(out, "Sized", !f.Size.IsZero())
	writeIfSet(out, "SizedBy", f.measuredBy(f.Size))
	writeIfSet(out, "ToEnd", f.SizeEOS)
	writeIfSet(out, "Process", process)
}

// origID returns -orig-id, which may be a list.
func origID(f *specField) string {
	var ids []string
	if f.OrigID.Decode(&ids) != nil {
		return f.OrigID.Value
	}
	return strings.Join(ids, ", ")
}

func writeIfSet[T comparable](out *bytes.Buffer, key string, value T) {
	var zero T
	if value != zero {
		fmt.Fprintf(out, "%s: %#v,\n", key, value)
	}
}

// expectation words the checks whose runtime error does not say what it wanted.
func expectation(f *specField) string {
	var valid struct {
		AnyOf []string `yaml:"any-of"`
		Expr  string
	}
	// A bare value does not decode, and needs no words.
	if f.Expects != "" || f.Valid.Decode(&valid) != nil {
		return f.Expects
	}
	if len(valid.AnyOf) > 0 {
		return "one of " + strings.Join(valid.AnyOf, ", ")
	}
	return valid.Expr
}

// enumID returns the name of an enum member, which is a string or a map with an id.
func enumID(member *yaml.Node) string {
	var verbose struct{ ID string }
	if member.Decode(&verbose) == nil {
		return verbose.ID
	}
	return member.Value
}
