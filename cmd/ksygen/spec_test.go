package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func specOf(t *testing.T, body string) (*spec, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "sample.ksy"), []byte("meta: {id: sample}\n"+body), 0o666); err != nil {
		t.Fatal(err)
	}
	specs, err := loadSpecs(dir, []string{"sample"})
	if err != nil {
		t.Fatal(err)
	}
	return specs[0], specs[0].check(true)
}

func TestWhatWrapsInCPlusPlusIsRefused(t *testing.T) {
	for field, wraps := range map[string]bool{
		"type: s4, valid: {expr: _.as<s8> <= _io.size - _io.pos}":               true,
		"type: s4, valid: {max: _io.size}":                                      true,
		"type: u4, valid: {expr: _.as<s8> * -2 <= _io.size - _io.pos}":          true,
		"type: u4, if: signed.as<s8> < _io.size":                                true,
		"type: u4, if: derived < _io.pos":                                       true,
		"size: _io.size - 24":                                                   true,
		"type: u4, if: '(_io.size > signed ? 1 : 0).as<s8> == 1'":               true,
		"type: s4, valid: {expr: _.as<s8> * -2 <= (_io.size - _io.pos).as<s8>}": false,
		"type: u4, valid: {expr: _.as<s8> * 8 <= _io.size - _io.pos}":           false,
		"type: u4, if: signed < _io.size.as<s8>":                                false,
		"size: (_io.size - 24).as<s8>":                                          false,
	} {
		_, err := specOf(t, "seq: [{id: signed, type: s2}, {id: tested, "+field+"}]\ninstances: {derived: {value: signed + 1}}")
		if (err != nil) != wraps || wraps && !strings.Contains(err.Error(), "sample.tested: ") {
			t.Errorf("%s: %v", field, err)
		}
	}
}

func TestOneTypeOfACircleCountsDepth(t *testing.T) {
	s, _ := specOf(t, `
seq: [{id: a, type: chunk}, {id: b, type: link}]
types:
  chunk: {seq: [{id: body, size: 8, type: form}]}
  form: {seq: [{id: chunks, type: chunk, repeat: eos}]}
  link: {instances: {next: {pos: 1, type: link}}}`)
	for _, typ := range s.types {
		if typ.countsDepth != (typ.id == "sample.chunk") {
			t.Errorf("%s: countsDepth is %t", typ.id, typ.countsDepth)
		}
	}
}

func TestLayoutOfItems(t *testing.T) {
	const types = `
types:
  even: {seq: [{id: a, type: u4}, {id: b, size: 3}, {id: c, type: u2, repeat: expr, repeat-expr: 2}]}
  conditional: {seq: [{id: a, type: u4, if: false}]}
  pointer: {seq: [{id: a, type: u1}], instances: {b: {pos: a, type: u1}}}
  around: {seq: [{id: a, type: pointer}]}`
	for field, want := range map[string]struct {
		size    int64
		reaches bool
	}{
		"type: s8":                   {8, false},
		"type: strz":                 {-1, false},
		"type: b3":                   {-1, false},
		"type: even":                 {11, false},
		"type: conditional":          {-1, false},
		"size: 5, type: conditional": {5, false},
		"type: around":               {1, true},
		"type: {switch-on: 1, cases: {1: u2le, _: u2be}}": {2, false},
		"type: {switch-on: 1, cases: {1: u2le}}":          {-1, false},
		"type: {switch-on: 1, cases: {1: u1, _: u2}}":     {-1, false},
	} {
		s, err := specOf(t, "seq: [{id: list, repeat: eos, "+field+"}]"+types)
		if err != nil {
			t.Fatal(err)
		}
		if list := s.types[0].fields[0]; list.itemSize() != want.size || list.reaches() != want.reaches {
			t.Errorf("%s: size %d, reaches %t", field, list.itemSize(), list.reaches())
		}
	}
}
