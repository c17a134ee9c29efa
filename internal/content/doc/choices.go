package doc

// A Chooser is a node whose choices cost too much to find for its About, which a search asks of every value.
type Chooser interface{ Choices() []string }

// ChoicesOf returns the names that a value may have, if it is of an enum that is known.
func ChoicesOf(n Node) []string {
	if chooser, ok := n.(Chooser); ok {
		return chooser.Choices()
	}
	return AboutOf(n).Choices
}
