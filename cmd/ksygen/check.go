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
	position     = regexp.MustCompile(`_io\.(size|pos)`)
)

// check refuses wrong keys of ours and, if it is strict, what would go wrong in another language.
func (s *spec) check(isStrict bool) error {
	var refused []error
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
	if f.Format != "" && f.Format != "hex" && f.Format != "guid" {
		return fmt.Errorf("-kdump-format is %q, expected hex or guid", f.Format)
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

// refersTo reports whether any expression of the spec has an id.
func (s *spec) refersTo(id string) bool {
	for _, t := range s.types {
		for _, f := range t.fields {
			if slices.Contains(identifier.FindAllString(strings.Join(f.expressions(), " "), -1), id) {
				return true
			}
		}
	}
	return false
}

// expressions returns all that the field computes. A bound of valid becomes a comparison.
func (f *specField) expressions() []string {
	list := []string{f.Size.Value, f.If.Value, f.Pos.Value, f.Value.Value, f.RepeatExpr.Value, f.RepeatUntil.Value}
	var choice struct {
		On    string `yaml:"switch-on"`
		Cases map[string]string
	}
	if f.Type.Kind == yaml.ScalarNode || f.Type.Decode(&choice) != nil {
		choice.Cases = map[string]string{"_": f.Type.Value}
	}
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
