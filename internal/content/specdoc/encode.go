package specdoc

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/guid"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

var errShaping = errors.New("the layout of other values depends on it, so it cannot be changed")

// checkWritable says why a value takes no edit, if it takes none.
func (n *node) checkWritable(isMerging bool) error {
	for p := &n.place; p.Field != nil; p = p.outer {
		switch {
		case p.Field.Computed:
			return errors.New("is computed from other values; change those")
		case p.Field.Role == schema.Shaping && !n.doc.options.MayResize:
			return errShaping
		case p.Field.Role == schema.ReadOnly && !isMerging:
			return errors.New("must agree with other values, so it cannot be changed")
		case p.Field.Process != "":
			return fmt.Errorf("is stored through %s, which is only read", p.Field.Process)
		}
	}
	if n.leaf != nil && n.leaf.Encode == nil && n.leaf.Node == nil {
		return errors.New("cannot be changed")
	}
	return nil
}

// encode returns what is to replace a leaf's range, of which old has the present bytes.
func (n *node) encode(text string, old []byte) ([]byte, error) {
	_, isString := n.Any.(string)
	_, isBytes := n.Any.([]byte)
	switch {
	case n.leaf != nil && n.leaf.Encode != nil:
		return n.leaf.Encode(text)
	case n.leaf != nil || !n.isLeaf() || n.isBlob() && !isBytes:
		return nil, errors.New("is no single value; set the values within it")
	case isString:
		data := []byte(text)
		if encoding := n.Field.Coding.Encoding; encoding != nil {
			var err error
			if data, err = encoding.NewEncoder().Bytes(data); err != nil {
				return nil, fmt.Errorf("%.40q has a character that %v lacks", text, encoding)
			}
		}
		return n.terminate(data)
	case isGUID(n.Value):
		return guid.Parse(text)
	case isBytes:
		data, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
		if err != nil {
			return nil, fmt.Errorf("%.40q is not bytes in hex, such as 00ff", text)
		}
		return n.terminate(data)
	}
	bits, err := parseNumber(n.Value, strings.TrimSpace(text))
	return putNumber(n.Value, old, bits), err
}

// terminate gives a string's bytes their terminator, and pads them to a fixed size.
func (n *node) terminate(data []byte) ([]byte, error) {
	coding := n.Field.Coding
	isFixed := n.Field.Sized && n.Field.SizedBy.Field == "" || (n.Field.Sized || n.Field.ToEnd) && !n.doc.options.MayResize
	room := int(n.Size()) - len(data)
	switch {
	case !isFixed:
		return append(data, coding.Terminator...), nil
	case room < 0 || room < len(coding.Terminator) && bytes.Contains(n.doc.bytesOf(n.Range), []byte(coding.Terminator)):
		// A program may rely on the terminator, unless the file itself goes without one.
		return nil, fmt.Errorf("takes %s, but there is room for %d", plural.Count(len(data), "byte"), max(0, int(n.Size())-len(coding.Terminator)))
	case room > 0 && coding.Terminator == "" && coding.Pad == "":
		return nil, fmt.Errorf("takes %s, but must take exactly %d", plural.Count(len(data), "byte"), n.Size())
	}
	filler := coding.Terminator + strings.Repeat(cmp.Or(coding.Pad, "\x00"), room)
	return append(data, filler[:room]...), nil
}

// parseNumber returns the bits that store a number, a bool or the name of an enum's member.
func parseNumber(v parsed.Value, text string) (uint64, error) {
	letter := v.Field.Coding.Number
	if letter == 0 {
		return 0, errors.New("the cases of its switch store numbers in different ways, so it cannot be changed")
	}
	if letter == 'f' {
		number, err := strconv.ParseFloat(text, widthOf(v))
		if err != nil {
			return 0, fmt.Errorf("%.40q is no number like -1.5 that fits %d bits", text, widthOf(v))
		} else if widthOf(v) == 32 {
			return uint64(math.Float32bits(float32(number))), nil
		}
		return math.Float64bits(number), nil
	}
	names := schema.EnumOf(v.Any)
	if scalarType(v) == "bool" {
		names = map[int64]string{0: "false", 1: "true"}
	}
	for number, name := range names {
		if strings.EqualFold(name, text) {
			return uint64(number), nil
		}
	}
	base := 10 // so that a leading zero is not octal
	if lower := strings.ToLower(text); strings.Contains(lower, "0x") || strings.HasPrefix(lower, "0b") {
		base = 0
	}
	number, ok := new(big.Int).SetString(text, base)
	if !ok && names != nil {
		return 0, fmt.Errorf("%.40q is neither a number nor one of %s", text, strings.Join(slices.Sorted(maps.Values(names)), ", "))
	} else if !ok {
		return 0, fmt.Errorf("%.40q is no whole number", text)
	}
	return integerBits(v, number)
}

func widthOf(v parsed.Value) int { return cmp.Or(v.Field.Coding.Bits, 8*int(v.Size())) }

// integerBits checks that an integer fits a field.
func integerBits(v parsed.Value, number *big.Int) (uint64, error) {
	least, most := int64(0), uint64(math.MaxUint64)>>(64-widthOf(v))
	if v.Field.Coding.Number == 's' {
		most /= 2
		least = -int64(most) - 1
	}
	switch {
	case number.IsUint64() && number.Uint64() <= most:
		return number.Uint64(), nil
	case number.Sign() < 0 && number.IsInt64() && number.Int64() >= least:
		return uint64(number.Int64()), nil
	}
	return 0, fmt.Errorf("%.40s is not from %d to %d", number.String(), least, most)
}

// putNumber returns a number's bytes with other bits in it. Those of its neighbours stay.
func putNumber(v parsed.Value, old []byte, bits uint64) []byte {
	data := bytes.Clone(old)
	for i := range widthOf(v) {
		at, mask, weight := stream.BitPlace(int(v.Bit), i, widthOf(v), v.IsBigEndian)
		if data[at] &^= mask; bits&weight != 0 {
			data[at] |= mask
		}
	}
	return data
}
