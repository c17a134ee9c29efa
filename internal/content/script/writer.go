package script

import (
	"strconv"

	"example.com/kdump/internal/fragment"
)

type token = fragment.PccCode_Token

// A writer spells the statements of one piece of code.
type writer struct {
	pkg    Package
	native func(index int) string
	lines  []Line
	jumps  []jump

	line int
	text []byte
}

// put spells each part: a string as it is, a token or a name by its text.
func (w *writer) put(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			w.text = append(w.text, part...)
		case *token:
			w.token(part)
		case *fragment.PccData_NameRef:
			w.text = append(w.text, w.name(part)...)
		}
	}
}

func (w *writer) name(n *fragment.PccData_NameRef) string {
	if text, ok := w.pkg.Name(n.Index, n.Number); ok {
		return text
	}
	return "<no name " + strconv.FormatUint(uint64(n.Index), 10) + ">"
}

// note records a reference. Each must be noted once, a null one too, since they add up to the size in memory.
func (w *writer) note(ref int32) { w.lines[w.line].Objects = append(w.lines[w.line].Objects, ref) }

// noteIfStored is note for an operand that only the engine of ME3 has.
func (w *writer) noteIfStored(game *fragment.PccData_Game, ref int32) {
	if isNew, _ := game.IsNew(); isNew { // a comparison cannot fail
		w.note(ref)
	}
}

// object notes a reference, and returns the object's own name.
func (w *writer) object(ref int32) string {
	w.note(ref)
	name, ok := w.pkg.ObjectName(ref)
	switch {
	case ref == 0:
		return "None"
	case !ok:
		return "<no object " + strconv.Itoa(int(ref)) + ">"
	}
	return name
}

// jumpTo leaves room for the label of an offset in memory.
func (w *writer) jumpTo(target int, label string) {
	w.jumps = append(w.jumps, jump{w.line, len(w.text), target, label})
}

// operand spells a token, in brackets if an operator beside it could take a part of it.
func (w *writer) operand(t *token) {
	if w.isCompound(t) {
		w.put("(", t, ")")
	} else {
		w.token(t)
	}
}

func (w *writer) isCompound(t *token) bool {
	switch o := t.Operands.(type) {
	case *fragment.PccCode_Skippable:
		return w.isCompound(o.Value)
	case *fragment.PccCode_CallOfNative:
		return operatorOf(w.nativeName(o), len(o.Arguments)-1).place == between
	case *fragment.PccCode_Choice, *fragment.PccCode_StructComparison, *fragment.PccCode_Call:
		return true
	}
	return false
}

// arguments spells a call's in brackets. Those that are left out at the end are not shown.
func (w *writer) arguments(list []*token) {
	for len(list) > 0 && isBlank(list[len(list)-1]) {
		list = list[:len(list)-1]
	}
	w.put("(")
	for i, argument := range list {
		if i > 0 {
			w.put(", ")
		}
		w.token(argument)
	}
	w.put(")")
}

func kindOf(t *token) fragment.PccCode_Kind {
	kind, _ := t.Kind() // a comparison cannot fail
	return kind
}

func isBlank(t *token) bool {
	kind := kindOf(t)
	return kind == fragment.PccCode_Kind__EndParms || kind == fragment.PccCode_Kind__EmptyParm || kind == fragment.PccCode_Kind__Nothing
}

// end spells a token that only closes another. It has no text unless the code is odd.
func (w *writer) end(t *token) {
	if t != nil {
		w.token(t)
	}
}

func (w *writer) nativeName(call *fragment.PccCode_CallOfNative) string {
	index, _ := call.Index() // a sum cannot fail
	if name := w.native(int(index)); name != "" {
		return name
	}
	return "native" + strconv.Itoa(int(index))
}

func (w *writer) callNative(call *fragment.PccCode_CallOfNative) {
	name, operands := w.nativeName(call), call.Arguments
	switch op := operatorOf(name, len(operands)-1); op.place {
	case before:
		w.put(op.symbol)
		w.operand(operands[0])
	case after:
		w.operand(operands[0])
		w.put(op.symbol)
	case between:
		w.infix(operands[0], op.symbol, operands[1])
	default:
		w.put(name)
		w.arguments(operands)
	}
}

func (w *writer) infix(left *token, symbol string, right *token) {
	w.operand(left)
	w.put(" ", symbol, " ")
	w.operand(right)
}
