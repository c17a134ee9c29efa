package props

import (
	"strings"

	"example.com/kdump/internal/content/classes"
)

// Choices returns the values of an enum, if the game's classes declare it.
func (n *Node) Choices() []string {
	if _, isName := n.Value.(Name); !isName {
		return nil
	}
	values := n.declaration().EnumValues()
	if last := len(values) - 1; last >= 0 && strings.HasSuffix(values[last], "_MAX") {
		return values[:last] // which only counts the others
	}
	return values
}

// declaration is nil if the class or the struct that has the node is out of reach.
func (n *Node) declaration() *classes.Field {
	switch {
	case n.parent == nil:
		return nil
	case n.field == nil:
		return n.parent.declaration().Element()
	}
	in := n.parent.declaration().Struct()
	if n.parent.parent == nil {
		in = n.export.reader.classOf(n.export.Member)
	}
	field, _ := owner{Type: in}.field(n.field.Name)
	return field
}
