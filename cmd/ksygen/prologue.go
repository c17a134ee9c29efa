package main

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

const (
	begin   = "var at stream.Frame\nat.Begin(this._io, &%s, &this._marks, %d)"
	descend = "\nif err := at.Descend(); err != nil {\nreturn %s\n}\ndefer at.Ascend()"
)

// rewriteMethod gives a method its stream.Frame, and then rewrites its body.
func rewriteMethod(src *source, s *spec, decl *ast.FuncDecl) error {
	name, body := decl.Name.Name, decl.Body.List
	if decl.Recv == nil {
		if t := s.typeNamed(strings.TrimPrefix(name, "New")); t != nil {
			for _, param := range decl.Type.Params.List {
				t.goParams = append(t.goParams, src.textOf(param.Type))
			}
		}
		return nil
	}
	t := s.typeNamed(strings.TrimPrefix(src.textOf(decl.Recv.List[0].Type), "*"))
	if t == nil {
		return nil
	}
	if name == "Read" && t == s.types[0] && !s.isPublic() {
		src.lineBefore(body[0], "if root == nil {\nroot = this // as for a spec that another imports\n}")
	}
	m := &method{src: src, typ: t, stream: "this._io", fail: "at.Fail(%s)"}
	switch instance := t.fieldStoredIn(lowerFirst(name)); {
	case strings.HasPrefix(name, "_item_"):
		m.list, m.stream, m.fail = t.fieldStoredIn(strings.TrimPrefix(name, "_item_")), itemStream, "%s"
		if m.list.mayPanic() {
			src.lineAfter(body[1], "defer at.Recover(&err, nil)")
		}
		if m.list.isAltered() {
			src.lineAfter(body[1], "at.Note()")
		}
	case name == "Read" && strings.Contains(src.textOf(decl.Body), "this._read_le()"):
		return nil // it only chooses a byte order, each of which has a method
	case (name == "_read_le" || name == "_read_be") && len(t.Seq) > 0:
		src.lineBefore(body[0], "%s", t.seqPrologue())
	case name == "Read" && len(t.Seq) > 0:
		// The first three statements store the stream, the parent and the root.
		src.lineAfter(body[2], "%s", t.seqPrologue())
	case instance == nil || !instance.instance || !m.beginInstance(decl, instance):
		return nil
	}
	return m.rewriteBlock(body)
}

func (t *specType) seqPrologue() string {
	code := fmt.Sprintf(begin, t.descriptor(), 0)
	if t.countsDepth {
		code += fmt.Sprintf(descend, "at.Fail(err)")
	}
	if slices.ContainsFunc(t.Seq, (*specField).mayPanic) {
		code += "\ndefer at.Recover(&err, nil)"
	}
	if slices.ContainsFunc(t.Seq, func(f *specField) bool { return f.Ref != nil && f.Ref.File == "end" }) {
		code += "\ndefer at.EndRecord(at.NumRefs())"
	}
	return code
}

// beginInstance reports whether the method of an instance needs a frame, and gives it one.
func (m *method) beginInstance(decl *ast.FuncDecl, instance *specField) bool {
	src, body, cached := m.src, decl.Body.List, "this._f_"+instance.storage()
	if instance.Doc != "" {
		src.lineBefore(decl, "%s", comment(decl.Name.Name+" is an instance. "+instance.Doc))
	}
	canFail := strings.Contains(src.textOf(decl.Body), "err != nil") || instance.Repeat != "" || instance.mayPanic()
	if !canFail && instance.If.IsZero() {
		return false
	}
	// The first two statements test and set the cache flag.
	src.lineAfter(body[1], begin, m.typ.descriptor(), instance.index)
	if instance.IfFits {
		// The last statement returns the value, and the one before it is the if.
		condition := body[len(body)-2].(*ast.IfStmt).Cond
		src.replace(condition, "%s || at.ReadsPayloads()", src.textOf(condition))
	}
	if canFail {
		src.lineAfter(body[1], "this.%s = v // drops what a failed call left", instance.storage())
		m.fail = "at.FailInstance(%s, &" + cached + ")"
	}
	if instance.mayPanic() {
		// Through another value's instance it may also get back to itself, without end.
		src.lineAfter(body[1], "defer at.Recover(&err, &%s)"+descend, cached, "v, "+fmt.Sprintf(m.fail, "err"))
	}
	return true
}
