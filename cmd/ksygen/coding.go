package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var storedNumber = regexp.MustCompile(`^([usfb])(\d+)(le|be)?$`)

// coding returns the Go source of the field's schema.Coding, or "" if it needs none.
func (f *specField) coding() string {
	var parts []string
	set := func(key string, value any) { parts = append(parts, fmt.Sprintf("%s: %v", key, value)) }
	names, _ := f.typeNames()
	letters, orders, bits := map[string]bool{}, map[string]bool{}, map[int]bool{}
	isTerminated := !f.Terminator.IsZero()
	for _, name := range names {
		isTerminated = isTerminated || name == "strz"
		number := storedNumber.FindStringSubmatch(name)
		if number == nil {
			continue
		}
		width, _ := strconv.Atoi(number[2])
		if letters[number[1]] = true; number[1] == "b" {
			bits[width] = true
		}
		if number[1] == "b" || width > 1 {
			orders[f.owner.byteOrder(number[3], number[1] == "b")] = true
		}
	}
	// Cases of a switch that disagree leave the coding open, and such a number cannot be written.
	if letter, ok := onlyKey(letters); ok && len(orders) <= 1 && len(bits) <= 1 {
		set("Number", "'"+letter+"'")
		if order, ok := onlyKey(orders); ok && order != "LittleEndian" {
			set("Order", "schema."+order)
		}
		if width, ok := onlyKey(bits); ok {
			set("Bits", width)
		}
	}
	if f.goEncoding != "" {
		set("Encoding", f.goEncoding)
	}
	if isTerminated {
		set("Terminator", strconv.Quote(f.terminator()))
	}
	if pad := literal(f.PadRight); pad >= 0 {
		set("Pad", strconv.Quote(string([]byte{byte(pad)})))
	}
	if len(parts) == 0 {
		return ""
	}
	return "schema.Coding{" + strings.Join(parts, ", ") + "}"
}

func (f *specField) terminator() string {
	switch {
	case !f.Terminator.IsZero():
		return string([]byte{byte(literal(f.Terminator))})
	case strings.Contains(f.goEncoding, "UTF16"):
		return "\x00\x00"
	}
	return "\x00"
}

// byteOrder returns the name of the schema.Order of a number whose type ends in suffix.
func (t *specType) byteOrder(suffix string, isBits bool) string {
	for scope := t; suffix == "" && scope != nil; scope = scope.outer {
		if isBits {
			suffix = scope.Meta.BitEndian
		} else if suffix = scope.Meta.Endian.Value; scope.Meta.Endian.Kind == yaml.MappingNode {
			return "OwnersOrder"
		}
	}
	if suffix == "le" {
		return "LittleEndian"
	}
	return "BigEndian"
}

func onlyKey[K comparable](set map[K]bool) (key K, ok bool) {
	for key = range set {
		break
	}
	return key, len(set) == 1
}
