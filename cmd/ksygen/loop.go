package main

import (
	"fmt"
	"go/ast"
	"regexp"
	"strings"
)

// itemStream is the parameter of an item reader that has the stream.
const itemStream = "itemIo"

// rewriteLoop marks the start of a list and bounds its items. On a lazy stream,
// the loop does not run.
func (m *method) rewriteLoop(loop *ast.ForStmt) error {
	src := m.src
	f, _ := m.nextStore(loop.Body.List)
	results := fmt.Sprintf(m.fail, "err")
	if f.instance {
		results = "v, " + results
	}
	orFail := "; err != nil {\nreturn " + results + "\n}"
	below, isCounted := loop.Cond.(*ast.BinaryExpr)
	m.loop, m.count = loop, "stream.Uncounted"
	src.lineBefore(loop, "at.Touch(%d)", f.index)
	if isCounted {
		m.count = src.textOf(below.Y.(*ast.CallExpr).Args[0])
	} else {
		src.lineBefore(loop, "this.%s = nil\nif err := at.CountAhead(this)%s\nthis.%[1]s = nil", f.storage(), orFail)
	}
	src.lineBefore(loop, "if at.IsLazy() {\nif err := at.Defer(this, int64(%s))%s\n} else {", m.count, orFail)
	if isCounted {
		src.lineBefore(loop, "if this.%s, err = stream.List(&at, this.%[1]s, int64(%s))%s", f.storage(), m.count, orFail)
	} else {
		nth := map[string]string{"eos": "i+1", "until": "i"}[f.Repeat] // the compiler counts from 1 under until
		src.lineBefore(itemStatements(loop, f)[0], "if err := at.Count(%s)%s", nth, orFail)
	}
	if f.mayBeEmpty() {
		src.lineBefore(itemStatements(loop, f)[0], "if err := at.Spend()%s", orFail)
	}
	err := m.rewriteBlock(loop.Body.List)
	src.lineAfter(loop, "}")
	return err
}

// itemStatements returns a loop's body without the test for the end of the stream.
func itemStatements(loop *ast.ForStmt, f *specField) []ast.Stmt {
	if f.Repeat == "eos" {
		return loop.Body.List[3:]
	}
	return loop.Body.List
}

// itemReaders returns a method for each list in the compiler's code, which does
// one turn of its loop. They are rewritten along with the compiler's own.
func itemReaders(src *source, s *spec) string {
	turns := map[*specField][]string{}
	for _, decl := range src.file.Decls {
		decl, ok := decl.(*ast.FuncDecl)
		if !ok || decl.Recv == nil {
			continue
		}
		m := &method{src: src, typ: s.typeNamed(strings.TrimPrefix(src.textOf(decl.Recv.List[0].Type), "*"))}
		for node := range ast.Preorder(decl) {
			if loop, ok := node.(*ast.ForStmt); ok {
				f, _ := m.nextStore(loop.Body.List)
				turns[f] = append(turns[f], m.oneTurn(loop, f, strings.Contains(src.textOf(decl), "thisIo :=")))
			}
		}
	}
	var methods strings.Builder
	for _, t := range s.types {
		for _, f := range t.fields {
			if f.Repeat != "" {
				fmt.Fprintf(&methods, itemReaderFormat, t.goName, f.itemReader(), itemStream, eitherOrder(f, turns[f]))
			}
		}
	}
	return methods.String()
}

const itemReaderFormat = `
func (this *%s) %s(%s *kaitai.Stream, item *schema.Item) (err error) {
	var at stream.Frame
	at.Use(%[3]s)
	%sreturn nil
}
`

// eitherOrder joins the two loops that a list has in a type of either byte order.
// In a seq the little-endian one comes first, and in an instance second.
func eitherOrder(f *specField, turns []string) string {
	if len(turns) == 1 {
		return turns[0]
	}
	little, big := turns[0], turns[1]
	if f.instance {
		little, big = big, little
	}
	return "if this._is_le == 1 {\n" + little + "} else {\n" + big + "}\n"
}

// oneTurn turns a loop's body into code that reads the item that it is asked for.
func (m *method) oneTurn(loop *ast.ForStmt, f *specField, hasOwnStream bool) string {
	var body string
	for _, statement := range itemStatements(loop, f) {
		body += m.src.textOf(statement) + "\n"
	}
	list, stream := `this\.`+f.storage(), `this\._io(\.Read|, this\b|, nil\b)`
	if hasOwnStream {
		stream = `thisIo()`
	}
	for _, rule := range [][2]string{
		{stream, itemStream + "$1"},
		{`_ = i\n`, ""},
		{`\bbreak\n`, "item.Last = true\n"},
		{`return (?:nil|0|false|""), `, "return "},
		{`(\w+) := New(\w+)(\(.*\))\n`, "$1 := stream.Place[$2](item)\n*$1 = *New$2$3\n"},
		{`this\._raw_\w+ = append\(this\._raw_\w+, (.*)\)\n`, "raw = $1\n"},
		{`this\._raw_\w+\[(i|len\(this\._raw_\w+\) ?- ?1)\]`, "raw"},
		{`(` + list + `)\[i\]`, "stream.Just(item, $1)"},
		{`(` + list + `) = append\(` + list + `, (.*)\)\n`, "item.Value = $2\nif item.Keep {\n$1 = append(stream.Room($1), $2)\n}\n"},
	} {
		body = regexp.MustCompile(rule[0]).ReplaceAllString(body, rule[1])
	}
	if strings.Contains(body, "raw = ") {
		body = "var raw []byte\n_ = raw\n" + body
	}
	first := m.src.textOf(loop.Init.(*ast.AssignStmt).Rhs[0])
	return "i := item.Index + " + first + "\n_ = i\n" + body
}
