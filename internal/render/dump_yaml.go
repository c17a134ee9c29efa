package render

import (
	"bufio"
	"slices"
	"strings"
)

// yamlDocument punctuates YAML as it is written. The library wants the whole
// document in memory, which may be a hundred times the file.
type yamlDocument struct {
	out       *bufio.Writer
	stack     []string // the brackets that each open collection has if it stays empty
	isEmpty   bool     // the innermost collection, so far
	afterDash bool
	encoder   JSON
}

func (y *yamlDocument) BeginObject()   { y.open("{}") }
func (y *yamlDocument) BeginArray()    { y.open("[]") }
func (y *yamlDocument) EndObject()     { y.close() }
func (y *yamlDocument) EndArray()      { y.close() }
func (y *yamlDocument) EndLine() error { return y.out.WriteByte('\n') }

// startValue writes what must come before any value.
func (y *yamlDocument) startValue() {
	if len(y.stack) == 0 {
		y.out.WriteString("---")
	} else if y.stack[len(y.stack)-1] == "[]" {
		y.startEntry()
		y.out.WriteByte('-')
		y.afterDash = true
	}
}

func (y *yamlDocument) startEntry() {
	if y.afterDash && y.isEmpty {
		y.out.WriteByte(' ')
	} else {
		y.out.WriteByte('\n')
		y.out.WriteString(strings.Repeat("  ", len(y.stack)-1))
	}
	y.isEmpty, y.afterDash = false, false
}

func (y *yamlDocument) open(brackets string) {
	y.startValue()
	y.stack, y.isEmpty = append(y.stack, brackets), true
}

func (y *yamlDocument) close() {
	last := len(y.stack) - 1
	if y.isEmpty {
		y.out.WriteString(" " + y.stack[last])
	}
	y.stack, y.isEmpty, y.afterDash = y.stack[:last], false, false
}

// yamlWords are the keys that some readers would not take for text.
var yamlWords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}

func (y *yamlDocument) key(key string) {
	y.startEntry()
	if key[0] <= '9' || slices.Contains(yamlWords, strings.ToLower(key)) {
		key = `"` + key + `"`
	}
	y.out.WriteString(key)
	y.out.WriteByte(':')
}

// value relies on each value of JSON being one of YAML too.
func (y *yamlDocument) value() *JSON {
	y.startValue()
	y.out.WriteByte(' ')
	y.afterDash, y.encoder = false, JSON{out: y.out}
	return &y.encoder
}
