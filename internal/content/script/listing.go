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
	"example.com/kdump/internal/parse/stream"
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

// List returns the lines of some bytecode. native names a native function, or returns "".
func List(code []byte, game *fragment.PccData_Game, limits decompress.Limits, pkg Package, native func(index int) string) ([]Line, error) {
	w := &writer{pkg: pkg, native: native}
	s := stream.FromBytes(code, stream.Options{MaxItems: limits.Count, MaxDepth: limits.Depth})
	// Jumps count bytes as the code lies in memory, where an object may take more than in the file.
	var starts []int
	growth, grown := 0, 0
	if isNew, _ := game.IsNew(); isNew { // a comparison cannot fail
		growth = 4
	}
	for at := int64(0); at < int64(len(code)); at, _ = stream.Pos(s) {
		statement := fragment.NewPccCode_Token(game)
		if err := statement.Read(s, nil, nil); err != nil {
			return nil, err
		}
		w.line, w.text, w.lines = len(w.lines), w.text[:0], append(w.lines, Line{})
		if w.token(statement); len(w.text) == 0 {
			w.put("nothing")
		}
		w.lines[w.line].Text, starts = string(w.text), append(starts, int(at)+grown)
		grown += growth * len(w.lines[w.line].Objects)
	}
	w.placeLabels(starts)
	return w.lines, nil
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
				labels[i] = "L" + strconv.Itoa(uses[word]) + "_" + word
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
