package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	identifier = regexp.MustCompile(`\b[a-z_]\w*`)
	signedType = regexp.MustCompile(`^s[1248]`)
	// bytesLeft is never negative, and neither is either half of it.
	bytesLeft = regexp.MustCompile(`_io\.size\s*-\s*_io\.pos`)
	// castPosition matches _io.size or _io.pos with a cast, of its own or of a sum in brackets.
	castPosition = regexp.MustCompile(`_io\.(size|pos)\.as<|\(\s*_io\.(size|pos)([\w\s.+*-]|\([^()]*\))*\)\.as<s8>`)
	// harmless and risky tell the expressions that may panic in Go.
	harmless = regexp.MustCompile(`\.as<[usf]\d>|_io\.(size|pos)|_root\.|"[^"]*"|\.to_i\b`)
	risky    = regexp.MustCompile(`[./%\[]|<<|>>`)
	position = regexp.MustCompile(`_io\.(size|pos)`)
)

// check refuses wrong keys of ours and, if it is strict, what would go wrong in another language.
func (s *spec) check(isStrict bool) error {
	var refused []error
	if frame := s.types[0].Frame; frame != "" && !slices.ContainsFunc(s.all, func(other *spec) bool { return other.id == frame && other.member() != nil }) {
		return fmt.Errorf("-kdump-frame is %q, expected the id of a member's spec, such as bina_file", frame)
	}
	for _, t := range s.types {
		for _, f := range t.fields {
			err := f.checkKeys()
			if err == nil && isStrict {
				err = s.checkPortable(f)
			}
			if err != nil {
				refused = append(refused, fmt.Errorf("%s.%s: %w", t.id, f.ID, err))
			}
		}
	}
	return errors.Join(refused...)
}

func (f *specField) checkKeys() error {
	hasKey := func(t *specType) bool { return t.member(f.Key) != nil }
	switch {
	case !slices.Contains([]string{"", "hex", "guid", "bool"}, f.Format):
		return fmt.Errorf("-kdump-format is %q, expected hex, guid or bool", f.Format)
	case f.Ref != nil && !slices.Contains([]string{"", "end", "next"}, f.Ref.File):
		return fmt.Errorf("-kdump-ref has the file %q, expected end or next", f.Ref.File)
	case f.Key != "" && (f.Repeat == "" || f.Key != "_" && !slices.ContainsFunc(f.userTypes(), hasKey)):
		return fmt.Errorf("-kdump-key is %q, expected _ or a field of the items of a list", f.Key)
	}
	return nil
}

func (s *spec) checkPortable(f *specField) error {
	for _, expression := range f.expressions() {
		if position.MatchString(castPosition.ReplaceAllString(expression, "")) && s.mayBeNegative(expression, f, map[*specField]bool{}) {
			return fmt.Errorf("%q wraps around in C++, where _io.size and _io.pos are unsigned; write _io.size.as<s8> or (_io.size - _io.pos).as<s8>", expression)
		}
	}
	return nil
}

// mayBeNegative reports whether any part of an expression of f may be. It goes
// by ids alone, and so errs on the side of yes.
func (s *spec) mayBeNegative(expression string, f *specField, seen map[*specField]bool) bool {
	expression = bytesLeft.ReplaceAllString(expression, "")
	if strings.ContainsAny(expression, "-~") {
		return true
	}
	ids := identifier.FindAllString(position.ReplaceAllString(expression, ""), -1)
	for _, t := range s.types {
		for _, other := range slices.Concat(t.Params, t.fields) {
			if seen[other] || !slices.Contains(ids, other.ID) && !(other == f && slices.Contains(ids, "_")) {
				continue
			}
			seen[other] = true
			names, _ := other.typeNames()
			if slices.ContainsFunc(names, signedType.MatchString) || s.mayBeNegative(other.Value.Value, other, seen) {
				return true
			}
		}
	}
	return false
}

// refersTo reports whether any expression of the spec, or of one that imports it, has an id.
func (s *spec) refersTo(id string) bool {
	for _, other := range s.all {
		if other != s && !other.imports(s) {
			continue
		}
		for _, t := range other.types {
			for _, f := range t.fields {
				if slices.Contains(identifier.FindAllString(strings.Join(f.expressions(), " "), -1), id) {
					return true
				}
			}
		}
	}
	return false
}

// expressions returns all that the field computes. A bound of valid becomes a comparison.
func (f *specField) expressions() []string {
	list := []string{f.Size.Value, f.If.Value, f.Pos.Value, f.Value.Value, f.RepeatExpr.Value, f.RepeatUntil.Value, f.IO.Value, f.Process.Value}
	choice := f.choice()
	for _, typ := range choice.Cases {
		_, arguments, _ := strings.Cut(typ, "(")
		list = append(list, arguments)
	}
	var valid struct{ Expr, Eq, Min, Max string }
	if f.Valid.Kind == yaml.ScalarNode || f.Valid.Decode(&valid) != nil {
		valid.Eq = f.Valid.Value
	}
	return append(list, choice.On, valid.Expr, "_ == "+valid.Eq, "_ >= "+valid.Min, "_ <= "+valid.Max)
}

// mayPanic reports whether the Go of a field's expressions may. The public specs
// guard theirs with valid, and so are spared the cost of recovering.
func (f *specField) mayPanic() bool {
	return !f.owner.spec.isPublic() && risky.MatchString(harmless.ReplaceAllString(strings.Join(f.expressions(), " "), ""))
}
