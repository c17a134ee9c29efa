package tree

import (
	"fmt"
	"strings"

	"example.com/kdump/internal/base/guid"
	"example.com/kdump/internal/parse/schema"
)

// The texts of this file are as the file has them, and not yet safe to print.

// Title sums up a record in a line: its label, with its whole name if the spec says how to find that.
func (n *Node) Title() string {
	if n.typ == nil {
		return ""
	}
	text := strings.TrimSpace(label(n))
	if path := n.typ.Path; path != nil {
		// The label starts with the last part of the path.
		return n.name() + strings.TrimPrefix(text, label(n.Child(path.Name)))
	}
	if name, ok := n.Child(n.typ.Title).RefText(); ok {
		return name + ", " + text
	}
	return text
}

// HasLabel reports whether a record's Title says anything.
func (n *Node) HasLabel() bool { return n.typ != nil && n.typ.Label != "" }

// IsFlags tells a record whose Title names all its bits that are set.
func (n *Node) IsFlags() bool { return n.typ != nil && strings.Contains(n.typ.Label, ":flags}") }

// IsGUID tells bytes that Text writes as a GUID.
func (n *Node) IsGUID() bool {
	bytes, _ := n.value.([]byte)
	return len(bytes) == guid.Size && n.field.Format == "guid"
}

// Text returns a leaf's value as a person would want it: an offset in hex, an
// enum by name and number, and bytes as hex digits.
func (n *Node) Text() string {
	switch value := n.Value().(type) {
	case nil:
		return ""
	case string:
		return value
	case []byte:
		if n.IsGUID() {
			return guid.Text(value)
		}
		return fmt.Sprintf("% x", value)
	}
	text := fmt.Sprint(n.value)
	number, isInteger := n.integer()
	switch {
	case n.EnumName() != "":
		return fmt.Sprintf("%s (%d)", n.EnumName(), number)
	case schema.EnumOf(n.value) != nil:
		return text + " (unknown)"
	case isInteger && n.field.Format == "hex" && !strings.HasPrefix(text, "-"):
		return fmt.Sprintf("0x%X", n.value)
	}
	return text
}

// EnumName returns "" unless the value is a known member of an enum.
func (n *Node) EnumName() string {
	number, _ := n.integer()
	return schema.EnumOf(n.value)[number]
}

// label fills in a record's label, as the Web IDE would. For a leaf it gives its text.
func label(n *Node) string { return labelAs(n, "") }

func labelAs(n *Node, format string) string {
	switch {
	case n == nil || n.value == nil:
		return ""
	case n.typ != nil && format == "flags":
		return setFlags(n)
	case n.typ != nil:
		return fillIn(n, n.typ.Label)
	case n.IsList():
		return fmt.Sprint(n.Len(), " items")
	case n.EnumName() != "":
		return n.EnumName()
	}
	if format == "value" { // kdump's own, for the value of a property
		if target, ok := n.RefText(); ok {
			return target
		}
		format = "dec"
	}
	if _, ok := n.integer(); ok && format != "dec" {
		return fmt.Sprintf("0x%X", n.value)
	}
	if bytes, ok := n.value.([]byte); ok {
		return fmt.Sprintf("%x", bytes)
	}
	return strings.TrimSuffix(fmt.Sprint(n.value), "\x00")
}

func fillIn(n *Node, template string) string {
	var text strings.Builder
	for template != "" {
		literal, rest, found := strings.Cut(template, "{")
		text.WriteString(literal)
		if !found {
			break
		}
		var placeholder string
		placeholder, template, _ = strings.Cut(rest, "}")
		path, format, _ := strings.Cut(placeholder, ":")
		if path == "this" || path == "" {
			text.WriteString(labelAs(n, format))
		} else {
			text.WriteString(labelAs(n.descend(strings.Split(path, ".")), format))
		}
	}
	return text.String()
}

func setFlags(n *Node) string {
	var names []string
	for child := range n.Children() {
		if child.value == true {
			names = append(names, child.Key())
		}
	}
	return strings.Join(names, "|")
}
