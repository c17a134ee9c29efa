package main

import (
	"errors"
	"fmt"
	"go/ast"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The compiler accepts expressions whose Go does not build. Go's errors name lines
// that nobody wrote, so they are turned into fields of the spec.

var (
	buildError = regexp.MustCompile(`(?m)^\S*?(\w+)\.go:(\d+):\d+: (.*)$`)
	goNumber   = `(?:u?int\d*|float\d+|byte)`
)

// remedies are what to write in the spec, by the words of Go's error. The first that fits is given.
var remedies = []struct {
	symptom *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`mismatched types.*float`), "put .as<f8> on each operand"},
	{regexp.MustCompile(`mismatched types|overflows|truncated`), "put .as<s8> on each operand, as in a.as<s8> * b.as<s8>"},
	{regexp.MustCompile(`as (` + goNumber + `) value in argument`), "put .as<%s> on the argument"},
	{regexp.MustCompile(`use u?(int|float)\d+\(tmp\d+\)|use tmp\d+ \(variable`), "the cases of its switch or ?: have unlike types; give each a type of its own, or a field with an if"},
	{regexp.MustCompile(`as ` + goNumber + ` value in assignment`), "put .as<s8> on each branch of ?: and on the whole, as in (c ? (a + b).as<s8> : 0.as<s8>).as<s8>"},
	{regexp.MustCompile(`kaitai\.Struct|interface\{\}|_parent`), "say which type the value has with .as<TYPE>, or pass what is needed as a param"},
	{regexp.MustCompile(`same name|redeclared|keyword`), "give it another id"},
}

// checkBuild builds the parsers in the checkout at dir. files has their sources by name.
func checkBuild(dir string, specs []*spec, files map[string][]byte) error {
	build := exec.Command("go", "build", "./gen", "./internal/fragment")
	build.Dir = dir
	output, err := build.CombinedOutput()
	if err == nil {
		return nil
	}
	var problems []string
	for _, found := range buildError.FindAllStringSubmatch(string(output), -1) {
		i := slices.IndexFunc(specs, func(s *spec) bool { return s.id == found[1] })
		if i < 0 {
			continue
		}
		line, _ := strconv.Atoi(found[2])
		where := fmt.Sprintf("%s.ksy: %s: ", specs[i].name, fieldOnLine(specs[i], string(files[found[1]+".go"]), line))
		if !slices.ContainsFunc(problems, func(known string) bool { return strings.HasPrefix(known, where) }) {
			problems = append(problems, where+remedyFor(found[3]))
		}
	}
	if problems == nil {
		return fmt.Errorf("the parsers do not build: %w\n%s", err, output)
	}
	return errors.New(strings.Join(problems, "\n"))
}

func remedyFor(message string) string {
	for _, remedy := range remedies {
		found := remedy.symptom.FindStringSubmatch(message)
		if len(found) > 1 {
			return fmt.Sprintf(remedy.advice+" (Go says: %s)", kaitaiType(found[1]), message)
		} else if found != nil {
			return fmt.Sprintf("%s (Go says: %s)", remedy.advice, message)
		}
	}
	return "its Go does not build: " + message
}

// kaitaiType returns u4 for uint32.
func kaitaiType(goType string) string {
	letter := map[byte]string{'u': "u", 'b': "u", 'i': "s", 'f': "f"}[goType[0]]
	bits, err := strconv.Atoi(strings.TrimLeft(goType, "uintfloa"))
	if err != nil {
		bits = map[string]int{"u": 8, "s": 64}[letter]
	}
	return letter + strconv.Itoa(bits/8)
}

// fieldOnLine names the field that a line of a parser is about, or else its type or the spec.
func fieldOnLine(s *spec, text string, line int) string {
	src, err := parseSource(text)
	if err != nil {
		return s.id
	}
	isAfter := func(node ast.Node) bool { return strings.Count(text[:src.offset(node.End())], "\n")+1 >= line }
	decl, ok := src.file.Decls[max(slices.IndexFunc(src.file.Decls, func(d ast.Decl) bool { return isAfter(d) }), 0)].(*ast.FuncDecl)
	if !ok || decl.Recv == nil {
		return s.id
	}
	m := &method{src: src, typ: s.typeNamed(strings.TrimPrefix(src.textOf(decl.Recv.List[0].Type), "*"))}
	if m.typ == nil {
		return s.id
	}
	field := m.typ.fieldStoredIn(lowerFirst(decl.Name.Name))
	if list, isItemReader := strings.CutPrefix(decl.Name.Name, "_item_"); isItemReader {
		field = m.typ.fieldStoredIn(list)
	}
	if body := decl.Body.List; field == nil && slices.ContainsFunc(body, func(s ast.Stmt) bool { return isAfter(s) }) {
		i := slices.IndexFunc(body, func(s ast.Stmt) bool { return isAfter(s) })
		field, _ = m.nextStore(body[i:])
		// A check comes after its field is stored.
		if own, _ := m.nextStore(body[i : i+1]); own == nil && strings.Contains(src.textOf(body[i]), "NewValidation") {
			for field = nil; field == nil && i > 0; i-- {
				field, _ = m.nextStore(body[i-1 : i])
			}
		}
	}
	if field == nil {
		return m.typ.id
	}
	return m.typ.id + "." + field.ID
}
