// Package script turns the bytecode of Mass Effect packages into a listing that
// reads like UnrealScript, a statement to a line. Nothing turns it back.
package script

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/schema"
)

// A Package resolves what code refers to.
type Package interface {
	Name(index uint32, number int32) (name string, ok bool)
	Entry(ref int32) (entry decompress.Entry, ok bool)
	ObjectName(ref int32) (name string, ok bool)
	ClassName(ref int32) (name string, ok bool)
	Path(ref int32) (path string, ok bool)
}

// A Line is one statement.
type Line struct {
	Text string
	// Objects are all that it refers to, also those that its text names in short or not at all.
	Objects []int32
	// StringIDs are the lines of dialogue that it names.
	StringIDs []int32
}

// List returns the lines of code that was read with marks. native names a native function, or returns "".
func List(code *fragment.PccCode, pkg Package, native func(index int) string) []Line {
	w := &writer{pkg: pkg, native: native, lines: make([]Line, len(code.Tokens))}
	// Jumps count bytes as the code lies in memory.
	growth := 0
	if isNew, _ := code.Game.IsNew(); isNew { // a comparison cannot fail
		growth = 4
	}
	starts := make([]int, len(code.Tokens))
	ranges, objects := schema.Of(code).Marks(code).Items[0], 0
	for i, token := range code.Tokens {
		starts[i] = int(ranges[i].Start-ranges[0].Start) + growth*objects
		w.line, w.text = i, w.text[:0]
		w.token(token)
		if len(w.text) == 0 {
			w.put("nothing")
		}
		w.lines[i].Text = string(w.text)
		objects += len(w.lines[i].Objects)
	}
	w.placeLabels(starts)
	return w.lines
}

// A jump is a place in a line that is to name another line.
type jump struct {
	line, column int
	target       int    // in memory
	label        string // the one that a state's table gives it
}

// placeLabels labels the lines that are jumped to. A label takes a word of its
// line, and not a running number, so that a new branch leaves the others as they were.
func (w *writer) placeLabels(starts []int) {
	if len(w.jumps) == 0 {
		return
	}
	labels, isTarget := make([]string, len(w.lines)), make([]bool, len(w.lines))
	for _, j := range w.jumps {
		if i, found := slices.BinarySearch(starts, j.target); found {
			isTarget[i] = true
			if j.label != "" {
				labels[i] = j.label
			}
		}
	}
	uses := map[string]int{}
	for i, line := range w.lines {
		if isTarget[i] && labels[i] == "" {
			word := firstWord.FindString(strings.TrimPrefix(line.Text, "if "))
			if labels[i], uses[word] = "L_"+word, uses[word]+1; uses[word] > 1 {
				labels[i] += "#" + strconv.Itoa(uses[word])
			}
		}
	}
	for rest := w.jumps; len(rest) > 0; {
		line, done := &w.lines[rest[0].line], 0
		var text strings.Builder
		for first := rest[0].line; len(rest) > 0 && rest[0].line == first; rest = rest[1:] {
			text.WriteString(line.Text[done:rest[0].column])
			done = rest[0].column
			if i, found := slices.BinarySearch(starts, rest[0].target); found {
				text.WriteString(labels[i])
			} else {
				text.WriteString("byte " + strconv.Itoa(rest[0].target))
			}
		}
		line.Text = text.String() + line.Text[done:]
	}
	for i, label := range labels {
		if label != "" {
			w.lines[i].Text = label + ": " + w.lines[i].Text
		}
	}
}

var firstWord = regexp.MustCompile(`[A-Za-z_]\w{0,39}`)
