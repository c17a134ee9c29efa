package script

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"example.com/kdump/internal/base/decimal"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/schema"
)

// words has, by the spec's name of a token, what it is spelled with. Where that
// goes follows from the type of its operands. A token that is not listed has no word.
var words = map[string]string{
	"stop": "stop", "self": "self", "end_of_script": "end", "zero": "0", "one": "1", "true": "true", "false": "false",
	"no_object": "None", "empty_delegate": "None", "iterator_pop": "end foreach", "iterator_next": "continue foreach",
	"default": "default.", "native_parm": "native parameter ", "eat_return_value": "discard the next ", "return_nothing": "unset ",
	"return": "return", "goto_label": "goto", "jump": "goto ", "filter_editor_only": "unless in the editor, goto ",
	"let": " = ", "let_bool": " = ", "let_delegate": " = ",
	"context": ".", "class_context": ".static.", "global_function": "global.", "string_ref": "$",
	"delegate_eq": "==", "delegate_function_eq": "==", "struct_eq": "==", "delegate_ne": "!=", "delegate_function_ne": "!=", "struct_ne": "!=",
	"array_add": ".Add", "array_insert": ".Insert", "array_remove": ".Remove", "array_find": ".Find", "array_find_struct": ".Find",
	"array_sort": ".Sort", "array_add_item": ".AddItem", "array_remove_item": ".RemoveItem", "array_insert_item": ".InsertItem",
}

// wordOf is words by number.
var wordOf = func() (byKind [256]string) {
	for kind, name := range schema.EnumOf(fragment.PccCode_Kind(0)) {
		byKind[kind] = words[name]
	}
	return byKind
}()

// token spells a token with its operands.
func (w *writer) token(t *token) {
	kind := kindOf(t)
	word := wordOf[kind]
	if t.Operands == nil {
		w.put(word)
	} else if !w.constant(t, word) && !w.statement(t, word) && !w.call(t, word) {
		w.expression(t, word)
	}
}

func (w *writer) constant(t *token, word string) (isOne bool) {
	switch o := t.Operands.(type) {
	case *fragment.PccCode_IntValue:
		if kindOf(t) == fragment.PccCode_Kind__StringRef {
			w.lines[w.line].StringIDs = append(w.lines[w.line].StringIDs, o.Number)
		}
		w.put(word, strconv.Itoa(int(o.Number)))
	case *fragment.PccCode_ByteValue:
		w.put(strconv.Itoa(int(o.Number)))
	case *fragment.PccCode_FloatValue:
		w.put(float(o.Number))
	case *fragment.PccData_Vector:
		w.put("vect(", float(o.X), ", ", float(o.Y), ", ", float(o.Z), ")")
	case *fragment.PccData_Rotator:
		w.put("rot(", strconv.Itoa(int(o.Pitch)), ", ", strconv.Itoa(int(o.Yaw)), ", ", strconv.Itoa(int(o.Roll)), ")")
	case *fragment.PccCode_Latin1Value:
		w.put(strconv.Quote(o.Text))
	case *fragment.PccCode_Utf16Value:
		w.put(strconv.Quote(string(utf16.Decode(o.Units[:len(o.Units)-1]))))
	case *fragment.PccCode_OfName:
		if kindOf(t) == fragment.PccCode_Kind__Name {
			w.put("'", o.Name, "'")
		} else {
			w.put(o.Name)
		}
	default:
		return false
	}
	return true
}

// float differs from an int even if it is whole.
func float(number float32) string {
	text := decimal.Float(float64(number), 32)
	if strings.Trim(text, "-0123456789") == "" {
		text += ".0"
	}
	return text
}

func (w *writer) statement(t *token, word string) (isOne bool) {
	switch o := t.Operands.(type) {
	case *fragment.PccCode_JumpTo:
		w.put(word)
		w.jumpTo(int(o.Jump), "")
	case *fragment.PccCode_Branch:
		w.put("if (!")
		w.operand(o.Value)
		w.put(") goto ")
		w.jumpTo(int(o.Jump), "")
	case *fragment.PccCode_TestVariable:
		w.put("if (")
		if o.Sense != 0 {
			w.put("!")
		}
		w.put(w.object(o.Object), ") goto ")
		w.jumpTo(int(o.Jump), "")
	case *fragment.PccCode_SwitchOn:
		w.noteIfStored(o.Game, o.Property)
		w.put("switch (", o.Value, ")")
	case *fragment.PccCode_SwitchCase:
		if o.Value == nil {
			w.put("default case")
			break
		}
		w.put("case ", o.Value, ", else goto ")
		w.jumpTo(int(o.Jump), "")
	case *fragment.PccCode_Iteration:
		w.put("foreach ", o.Value, ", then goto ")
		w.jumpTo(int(o.Jump), "")
	case *fragment.PccCode_ArrayIteration:
		w.put("foreach ", o.Value)
		w.arguments([]*token{o.Item, o.Index})
		w.put(", then goto ")
		w.jumpTo(int(o.Jump), "")
	case *fragment.PccCode_Assertion:
		w.put("assert(", o.Value, ")")
	case *fragment.PccCode_DefaultValue:
		w.put("default parameter ", o.Value, o.End)
	case *fragment.PccCode_LabelList:
		w.put("labels")
		for _, label := range o.Labels[:len(o.Labels)-1] {
			w.put(" ")
			w.jumpTo(int(label.Jump), w.name(label.Name))
		}
	default:
		return false
	}
	return true
}

func (w *writer) call(t *token, word string) (isOne bool) {
	switch o := t.Operands.(type) {
	case *fragment.PccCode_CallOfNative:
		w.callNative(o)
	case *fragment.PccCode_CallByName:
		w.put(word, o.Name)
		w.arguments(o.Arguments)
	case *fragment.PccCode_CallByPlace: // the game goes by the place among the class's virtuals
		w.put(o.Name, "#", strconv.Itoa(int(o.Place)))
		w.arguments(o.Arguments)
	case *fragment.PccCode_CallOfDelegate:
		w.note(o.Property)
		w.put(o.Name)
		w.arguments(o.Arguments)
	case *fragment.PccCode_CallByObject: // with its class, which tells a call of the parent's version
		function, _ := w.pkg.Entry(o.Object)
		if class, ok := w.pkg.ObjectName(function.Outer); ok {
			w.put(class, "::")
		}
		w.put(w.object(o.Object))
		w.arguments(o.Arguments)
	case *fragment.PccCode_Call:
		if len(o.Arguments) == 3 {
			w.infix(o.Arguments[0], word, o.Arguments[1])
			break
		}
		w.put(word)
		w.arguments(o.Arguments)
	case *fragment.PccCode_ArrayCall:
		w.put(o.Value, word)
		w.arguments(o.Arguments)
		w.end(o.End)
	case *fragment.PccCode_Construction:
		w.put("new")
		w.arguments(o.Arguments[:3])
		w.put(" ", o.Arguments[3])
		w.arguments(o.Arguments[4:])
	default:
		return false
	}
	return true
}

func (w *writer) expression(t *token, word string) {
	switch kind, o := kindOf(t), t.Operands; o := o.(type) {
	case *fragment.PccCode_OfObject:
		name := w.object(o.Object)
		if path, ok := w.pkg.Path(o.Object); kind == fragment.PccCode_Kind__Object && ok {
			class, _ := w.pkg.ClassName(o.Object)
			name = class + "'" + path + "'"
		}
		w.put(word, name)
	case *fragment.PccCode_Unary:
		if word != "" && !isBlank(o.Value) {
			word += " "
		}
		w.put(word, o.Value)
		if kind == fragment.PccCode_Kind__ArrayLength {
			w.put(".Length")
		}
	case *fragment.PccCode_Binary:
		if word == "" {
			w.put(o.Second, "[", o.First, "]")
		} else {
			w.put(o.First, word, o.Second)
		}
	case *fragment.PccCode_MemberOfObject:
		w.noteIfStored(o.Game, o.Result)
		w.operand(o.Value)
		w.put(word, o.Member)
	case *fragment.PccCode_MemberOfStruct:
		w.note(o.OfStruct)
		w.operand(o.Value)
		w.put(".", w.object(o.Object))
	case *fragment.PccCode_ObjectCast:
		class := w.object(o.Object)
		if kind == fragment.PccCode_Kind__MetaCast {
			class = "class<" + class + ">"
		}
		w.put(class, "(", o.Value, ")")
	case *fragment.PccCode_ValueCast:
		_, to, isKnown := strings.Cut(schema.EnumOf(o.Conversion)[int64(o.Conversion)], "_to_")
		if !isKnown {
			to = "cast" + strconv.Itoa(int(o.Conversion))
		}
		w.put(to, "(", o.Value, ")")
	case *fragment.PccCode_Skippable:
		w.token(o.Value)
	case *fragment.PccCode_DelegateValue:
		w.noteIfStored(o.Game, o.Property)
		w.put(o.Name)
	case *fragment.PccCode_StructComparison:
		w.note(o.OfStruct)
		w.infix(o.First, word, o.Second)
	case *fragment.PccCode_Choice:
		w.infix(o.Value, "?", o.First)
		w.put(" : ")
		w.operand(o.Second)
	}
}
