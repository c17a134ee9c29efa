package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"path"
	"strconv"
	"strings"
)

const (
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
	for _, imported := range src.file.Imports {
		name, _ := strconv.Unquote(imported.Path.Value)
		s.goImports = append(s.goImports, name)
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
	return withImports(src.edited(), s.goImports)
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
		t.hasOwnOrder = t.hasOwnOrder || name == "_is_le"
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

// withImports formats a file, and has it import those that it uses of our packages and the given ones.
func withImports(text string, imports []string) ([]byte, error) {
	src, err := parseSource(text)
	if err != nil {
		return nil, err
	}
	paths := append([]string{schemaImport, streamImport}, imports...)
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
	return format.Source([]byte(src.edited()))
}
