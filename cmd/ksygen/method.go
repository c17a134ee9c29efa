package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// method rewrites one Read or instance method, threading a stream.Frame, named
// "at", through it.
type method struct {
	src       *source
	typ       *specType
	stream    string // the expression for the stream that is being read
	fail      string // the format of the call that an error goes through
	loop      *ast.ForStmt
	count     string     // the expression for loop's count
	list      *specField // of an item reader, which keeps no marks
	condition ast.Expr   // of the last if
	last      *specField // the field that was stored last, and so is the one being checked
}

func (m *method) rewriteBlock(statements []ast.Stmt) error {
	entered := false
	for i, statement := range statements {
		var err error
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			err = m.rewriteAssignment(statement, statements[i:], &entered)
		case *ast.ReturnStmt:
			if result := statement.Results[len(statement.Results)-1]; m.src.textOf(result) != "nil" {
				m.src.replace(result, m.fail, m.withBound(m.src.textOf(result)))
			}
		case *ast.ExprStmt:
			if strings.HasSuffix(m.src.textOf(statement), ".AlignToByte()") {
				m.src.replace(statement, "at.Align()")
			}
		case *ast.ForStmt:
			err = m.rewriteLoop(statement)
		case *ast.IfStmt:
			m.condition = statement.Cond
			err = m.rewriteNested(statement)
		default:
			err = m.rewriteNested(statement)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withBound adds to the error of an offset's valid expression what the offset was compared with.
func (m *method) withBound(err string) string {
	if !strings.HasPrefix(err, "kaitai.NewValidationExprError") || m.last == nil || m.last.Format != "hex" {
		return err
	}
	for node := range ast.Preorder(m.condition) {
		test, ok := node.(*ast.BinaryExpr)
		if ok && (test.Op == token.LSS || test.Op == token.LEQ) && checkedValue.MatchString(m.src.textOf(test.X)) {
			return fmt.Sprintf("stream.Bound(%s, uint64(%s), %t)", err, m.src.textOf(test.Y), test.Op == token.LEQ)
		}
	}
	return err
}

// checkedValue is how the compiler spells the _ of a valid expression.
var checkedValue = regexp.MustCompile(`^(_it|\w+\(_it\))$`)

// rewriteNested rewrites the blocks of an if, a switch or a bare block.
func (m *method) rewriteNested(statement ast.Stmt) (err error) {
	ast.Inspect(statement, func(node ast.Node) bool {
		if err != nil {
			return false
		}
		switch node := node.(type) {
		case *ast.BlockStmt:
			err = m.rewriteBlock(node.List)
		case *ast.CaseClause:
			err = m.rewriteBlock(node.Body)
		default:
			return true
		}
		return false
	})
	return err
}

// rewriteAssignment handles the first statement of rest. entered tracks whether
// the block has begun to read a field that it has not stored yet.
func (m *method) rewriteAssignment(statement *ast.AssignStmt, rest []ast.Stmt, entered *bool) error {
	src := m.src
	target := src.textOf(statement.Lhs[0])
	switch {
	case target == src.textOf(statement.Rhs[0]):
		src.replaceRange(statement.Pos(), rest[1].Pos(), "")
		return nil
	case target == "_it" && !slices.ContainsFunc(rest[1:], func(s ast.Stmt) bool { return strings.Contains(src.textOf(s), "_it") }):
		src.lineAfter(statement, "_ = _it") // as in a repeat-until that asks only for _io.eof
	case target == "thisIo":
		m.stream = target
	case target == "_pos":
		// The statement after this one checks its error.
		src.lineAfter(rest[1], "at.Detour(%s, _pos)", m.stream)
	}
	call, isCall := statement.Rhs[0].(*ast.CallExpr)
	if isCall && m.readsRegion(call, rest) {
		src.lineAfter(statement, "err = at.EndRegion(err)")
	}
	if m.list != nil {
		m.last = m.list
		if isCall {
			return m.rewriteCall(call, m.list)
		}
		return nil
	}
	field, repeats := m.nextStore(rest)
	if stored, _ := m.nextStore(rest[:1]); stored != nil {
		m.last = stored
		if *entered {
			src.lineAfter(statement, "at.Leave()%s", referral(stored))
		} else if !stored.If.IsZero() {
			src.lineAfter(statement, "at.Touch(%d)", stored.index)
		}
		*entered = false
	}
	if !isCall {
		return nil
	}
	if constructor, ok := call.Fun.(*ast.Ident); ok && strings.HasPrefix(constructor.Name, "New") && field != nil {
		m.placeChild(statement, call, field)
		return nil
	}
	if m.consumesBytes(call) && field != nil {
		item := "-1"
		if repeats {
			item = "len(this." + field.storage() + ")"
		}
		src.lineBefore(statement, "at.Enter(%d, %s)", field.index, item)
		*entered = true
	}
	return m.rewriteCall(call, field)
}

// referral returns the line that lists a field's value as a reference, if it is one.
func referral(f *specField) string {
	value := "this." + f.storage()
	if f.Ref == nil || len(f.userTypes()) > 0 {
		return ""
	} else if f.Repeat != "" {
		value = fmt.Sprintf("%s[len(%[1]s)-1]", value)
	}
	return "\nat.Refer(int64(" + value + "))"
}

// placeChild saves the allocation of a child, which would be most of the time
// that tables take. A counted list's items come in batches, and a child that is
// always there lives within its parent.
func (m *method) placeChild(statement *ast.AssignStmt, call *ast.CallExpr, field *specField) {
	child, childType := m.src.textOf(statement.Lhs[0]), strings.TrimPrefix(m.src.textOf(call.Fun), "New")
	switch {
	case field.Type.Kind != yaml.ScalarNode: // a switch
		return
	case field.Repeat == "expr":
		m.src.lineBefore(m.loop, "var batch%s []%s", child, childType)
		m.src.replace(call, "stream.Next(&batch%s, int(%s)-i)", child, m.count)
	case field.Repeat == "" && !field.instance && field.If.IsZero() && !field.containsItself():
		// A type of either byte order reads each field in two methods.
		if declaration := "_in_" + field.storage() + " " + childType + "\n"; !strings.Contains(m.typ.inPlace, declaration) {
			m.typ.inPlace += declaration
		}
		m.src.replace(call, "&this._in_%s", field.storage())
		if len(call.Args) == 0 {
			m.src.lineAfter(statement, "if this.%s != nil {\n*%s = %s{} // Read was called before\n}", field.storage(), child, childType)
		}
	default:
		return
	}
	if len(call.Args) > 0 {
		m.src.lineAfter(statement, "*%s = *%s", child, m.src.textOf(call))
	}
}

// consumesBytes tells a read from the stream, or a child's Read of it. A child
// that reads a substream does not count: its bytes were read before.
func (m *method) consumesBytes(call *ast.CallExpr) bool {
	receiver, name := m.callee(call)
	if name == "Read" {
		return m.src.textOf(call.Args[0]) == m.stream
	}
	return receiver == m.stream && strings.HasPrefix(name, "Read")
}

// readsRegion tells a child's Read of a substream that stream.Frame.Region has given.
func (m *method) readsRegion(call *ast.CallExpr, rest []ast.Stmt) bool {
	if _, name := m.callee(call); name != "Read" || m.consumesBytes(call) {
		return false
	}
	field, _ := m.nextStore(rest)
	return cmp.Or(m.list, field).isPlainSubstream()
}

func (m *method) callee(call *ast.CallExpr) (receiver, name string) {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		return m.src.textOf(selector.X), selector.Sel.Name
	}
	return "", ""
}

// nextStore finds the first field that the statements assign or append to.
func (m *method) nextStore(statements []ast.Stmt) (field *specField, appends bool) {
	for _, statement := range statements {
		ast.Inspect(statement, func(node ast.Node) bool {
			assignment, ok := node.(*ast.AssignStmt)
			if ok && field == nil {
				if name, ok := strings.CutPrefix(m.src.textOf(assignment.Lhs[0]), "this."); ok {
					field = m.typ.fieldStoredIn(name)
					appends = strings.HasPrefix(m.src.textOf(assignment.Rhs[0]), "append(")
				}
			}
			return field == nil
		})
	}
	return field, appends
}
