package tree

import (
	"bufio"
	"slices"
	"strings"
)

// A syntax punctuates a document as it is written. The libraries for JSON and
// YAML want the whole document in memory, which may be a hundred times the file.
type syntax interface {
	open(collection)
	close(collection)
	// key is a spec id or a path of them, and so needs no escapes.
	key(string)
	// scalar writes a value in JSON's form, which YAML reads too.
	scalar([]byte)
}

// A collection is named by its brackets.
type collection string

const (
	mapping  collection = "{}"
	sequence collection = "[]"
)

type jsonSyntax struct {
	out        *bufio.Writer
	needsComma bool
}

func (s *jsonSyntax) separate() {
	if s.needsComma {
		s.out.WriteByte(',')
	}
	s.needsComma = false
}

func (s *jsonSyntax) open(c collection) {
	s.separate()
	s.out.WriteByte(c[0])
}

func (s *jsonSyntax) close(c collection) {
	s.out.WriteByte(c[1])
	s.needsComma = true
}

func (s *jsonSyntax) key(key string) {
	s.separate()
	s.out.WriteByte('"')
	s.out.WriteString(key)
	s.out.WriteString(`":`)
}

func (s *jsonSyntax) scalar(text []byte) {
	s.separate()
	s.out.Write(text)
	s.needsComma = true
}

type yamlSyntax struct {
	out       *bufio.Writer
	stack     []collection
	isEmpty   bool // the innermost collection, so far
	afterDash bool
}

// startValue writes what must come before any value.
func (s *yamlSyntax) startValue() {
	if len(s.stack) == 0 {
		s.out.WriteString("---")
	} else if s.stack[len(s.stack)-1] == sequence {
		s.startEntry()
		s.out.WriteByte('-')
		s.afterDash = true
	}
}

func (s *yamlSyntax) startEntry() {
	if s.afterDash && s.isEmpty {
		s.out.WriteByte(' ')
	} else {
		s.out.WriteByte('\n')
		s.out.WriteString(strings.Repeat("  ", len(s.stack)-1))
	}
	s.isEmpty, s.afterDash = false, false
}

func (s *yamlSyntax) open(c collection) {
	s.startValue()
	s.stack, s.isEmpty = append(s.stack, c), true
}

func (s *yamlSyntax) close(c collection) {
	if s.isEmpty {
		s.out.WriteString(" " + string(c))
	}
	s.stack, s.isEmpty, s.afterDash = s.stack[:len(s.stack)-1], false, false
}

// yamlWords are the keys that some readers would not take for text.
var yamlWords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}

func (s *yamlSyntax) key(key string) {
	s.startEntry()
	if key[0] <= '9' || slices.Contains(yamlWords, key) {
		key = `"` + key + `"`
	}
	s.out.WriteString(key)
	s.out.WriteByte(':')
}

func (s *yamlSyntax) scalar(text []byte) {
	s.startValue()
	s.out.WriteByte(' ')
	s.out.Write(text)
	s.afterDash = false
}
