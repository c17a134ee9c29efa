package tree

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// label fills in a value's -webide-representation, as the Web IDE would. For a
// single value it gives its text.
func label(n *node) string { return labelAs(n, "") }

func labelAs(n *node, format string) string {
	switch {
	case n == nil || n.value == nil:
		return ""
	case n.typ != nil && format == "flags":
		return setFlags(n)
	case n.typ != nil:
		return fillIn(n, n.typ.Label)
	case n.isList():
		return fmt.Sprint(n.length(), " items")
	case n.enumName() != "":
		return n.enumName()
	}
	if _, ok := n.integer(); ok && format != "dec" {
		return fmt.Sprintf("0x%X", n.value)
	}
	if bytes, ok := n.value.([]byte); ok {
		return fmt.Sprintf("%x", bytes)
	}
	return fmt.Sprint(n.value)
}

func fillIn(n *node, template string) string {
	var text strings.Builder
	for template != "" {
		literal, rest, found := strings.Cut(template, "{")
		if text.WriteString(literal); !found {
			break
		}
		var placeholder string
		placeholder, template, _ = strings.Cut(rest, "}")
		path, format, _ := strings.Cut(placeholder, ":")
		if path == "" || path == "this" {
			text.WriteString(labelAs(n, format))
		} else if field, missing := n.descend(strings.Split(path, ".")); len(missing) == 0 {
			text.WriteString(labelAs(field, format))
		}
	}
	return text.String()
}

func isFlags(n *node) bool { return n.typ != nil && strings.Contains(n.typ.Label, ":flags}") }

func setFlags(n *node) string {
	var names []string
	for child := range n.children() {
		if child.value == true {
			names = append(names, child.key())
		}
	}
	return strings.Join(names, "|")
}

// guidText writes a GUID as Windows, and so Legendary Explorer, does.
func guidText(b []byte) string {
	order := binary.LittleEndian
	return fmt.Sprintf("%08x-%04x-%04x-%x-%x", order.Uint32(b), order.Uint16(b[4:]), order.Uint16(b[6:]), b[8:10], b[10:])
}
