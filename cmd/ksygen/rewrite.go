package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"path"
	"regexp"
	"strconv"
	"strings"
)

const (
	kaitaiImport = "github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
	schemaImport = "example.com/kdump/internal/parse/schema"
	streamImport = "example.com/kdump/internal/parse/stream"
)

// rewrite turns the compiler's Go into what gen/ holds. As it comes, that code
// allocates whatever size a file asks for, forgets an instance's error, does
// not say where fields lie, and fails gofmt and vet.
func rewrite(s *spec, compiled string) ([]byte, error) {
	head := fmt.Sprintf(header, s.id, s.goPackage())
	src, err := parseSource(head + compiled)
	if err != nil {
		return nil, err
	}
	if src, err = parseSource(src.text + itemReaders(src, s)); err != nil {
		return nil, err
	}
	// The compiler strands its doc comments, so they are written anew.
	for _, comment := range src.file.Comments[1:] {
		src.replace(comment, "")
	}
	// Methods go first, since they decide which children a struct holds in place.
	for _, decl := range src.file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok {
			src.lineBefore(decl, "")
			if err := rewriteMethod(src, s, decl); err != nil {
				return nil, fmt.Errorf("%s: %w", decl.Name.Name, err)
			}
		}
	}
	for _, decl := range src.file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok {
			rewriteStruct(src, s, decl)
		}
	}
	if src, err = parseSource(src.edited()); err != nil {
		return nil, err
	}
	fixImports(src)
	return format.Source([]byte(src.edited()))
}

// rewriteStruct documents a type and gives it room for its marks and children.
func rewriteStruct(src *source, s *spec, decl *ast.GenDecl) {
	if decl.Tok != token.TYPE {
		return
	}
	typeSpec := decl.Specs[0].(*ast.TypeSpec)
	t := s.typeNamed(typeSpec.Name.Name)
	if t == nil {
		return
	}
	src.lineBefore(decl, "\n%s", comment(fmt.Sprintf("%s is %s in the specs.\n\n%s", t.goName, t.id, t.Doc)))
	fields := typeSpec.Type.(*ast.StructType).Fields.List
	// The cache flags move to the end, where they need no padding.
	added := "_marks *schema.Marks\n" + t.inPlace
	for i, goField := range fields {
		name := goField.Names[0].Name
		if f := t.fieldStoredIn(name); f != nil && !f.instance && f.Doc != "" {
			src.lineBefore(goField, "%s", comment(f.Doc))
		} else if strings.HasPrefix(name, "_f_") {
			added += src.textOf(goField) + "\n"
			src.replaceRange(goField.Pos(), fields[i+1].Pos(), "")
		}
	}
	src.lineAfter(fields[len(fields)-1], "%s", strings.TrimSpace(added))
}

func comment(text string) string {
	return "// " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n// ")
}

// fixImports adds our packages, and drops those that the rewrite left unused.
func fixImports(src *source) {
	paths := []string{schemaImport, streamImport}
	for _, spec := range src.file.Imports {
		name, _ := strconv.Unquote(spec.Path.Value)
		paths = append(paths, name)
	}
	used := map[string]bool{}
	ast.Inspect(src.file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok {
				used[x.Name] = true
			}
		}
		return true
	})
	var standard, others string
	for _, name := range paths {
		switch {
		case !used[path.Base(name)]:
		case strings.Contains(name, "."):
			others += strconv.Quote(name) + "\n"
		default:
			standard += strconv.Quote(name) + "\n"
		}
	}
	src.replace(src.file.Decls[0], "import (\n%s\n%s)", standard, others)
}

// Reads that stream.Frame has a faster method for. Others go through the runtime.
var fastRead = regexp.MustCompile(`^Read(U1|U2le|U4le|U8le|S2le|S4le|F4le)$`)

var textDecoders = map[string]string{
	"charmap.ISO8859_1.NewDecoder()":                                      "Latin1",
	"unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()": "UTF16LE",
}

// rewriteCall sends a call on the Kaitai runtime to package stream instead.
// field is the one being read.
func (m *method) rewriteCall(call *ast.CallExpr, field *specField) error {
	src := m.src
	receiver, name := m.callee(call)
	readBytes := "Bytes"
	if field != nil && field.Payload {
		readBytes = "Payload"
	} else if field != nil && field.isPlainSubstream() {
		readBytes = "Region"
	}
	switch {
	case receiver == "kaitai" && name == "NewStream":
		src.replace(call, "at.Sub(%s)", src.textOf(call.Args[0].(*ast.CallExpr).Args[0]))
	case receiver == "kaitai" && name == "BytesToStr" && textDecoders[src.textOf(call.Args[1])] != "":
		src.replace(call, "stream.%s(%s)", textDecoders[src.textOf(call.Args[1])], src.textOf(call.Args[0]))
	case strings.HasSuffix(receiver, "._io") && (name == "Size" || name == "Pos"):
		src.replace(call, "stream.%s(%s)", name, receiver)
	case receiver == m.stream && name == "Seek":
		src.replace(call, "at.Jump(%s)", src.textOf(call.Args[0]))
	case receiver != m.stream:
	case name == "EOF", fastRead.MatchString(name):
		src.replace(call, "at.%s()", strings.TrimPrefix(name, "Read"))
	case name == "ReadBytes":
		// int(n) would wrap around on a 32-bit machine.
		src.replace(call, "at.%s(int64(%s))", readBytes, src.textOf(call.Args[0].(*ast.CallExpr).Args[0]))
	case name == "ReadBytesFull":
		src.replace(call, "at.%s(at.Left())", readBytes)
	case strings.HasSuffix(src.textOf(call), ".ReadBytesTerm(0, false, true, true)"):
		src.replace(call, "at.Strz()")
	case strings.HasPrefix(name, "ReadBytes"):
		return fmt.Errorf("package stream has no bounded form of %s", src.textOf(call))
	}
	return nil
}
