package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// source is a parsed Go file and the edits to make to its text. Editing text
// rather than the tree keeps comments and line breaks where they belong.
type source struct {
	text  string
	file  *ast.File
	edits []edit
}

type edit struct {
	from, to int
	text     string
}

func parseSource(text string) (*source, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments)
	return &source{text: text, file: file}, err
}

func (s *source) offset(pos token.Pos) int { return int(pos - s.file.FileStart) }

func (s *source) textOf(node ast.Node) string {
	return s.text[s.offset(node.Pos()):s.offset(node.End())]
}

func (s *source) replaceRange(from, to token.Pos, format string, args ...any) {
	s.edits = append(s.edits, edit{s.offset(from), s.offset(to), fmt.Sprintf(format, args...)})
}

func (s *source) replace(node ast.Node, format string, args ...any) {
	s.replaceRange(node.Pos(), node.End(), format, args...)
}

func (s *source) lineBefore(node ast.Node, format string, args ...any) {
	s.replaceRange(node.Pos(), node.Pos(), format+"\n", args...)
}

func (s *source) lineAfter(node ast.Node, format string, args ...any) {
	s.replaceRange(node.End(), node.End(), "\n"+format, args...)
}

// edited applies the edits, which must not overlap.
func (s *source) edited() string {
	slices.SortStableFunc(s.edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var out strings.Builder
	done := 0
	for _, e := range s.edits {
		out.WriteString(s.text[done:e.from] + e.text)
		done = e.to
	}
	return out.String() + s.text[done:]
}
