package view

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/tree"
)

// A reading is the bytes at the cursor, taken for one type.
type reading struct {
	Type string `json:"type"`
	// Values are the little-endian and the big-endian one, or only one where order
	// does not matter. There are none if too few bytes are left.
	Values []readValue `json:"values"`
}

type readValue struct {
	Text string `json:"text"`
	// Also spells it otherwise: with a sign, or in bits.
	Also string `json:"also,omitempty"`
	// To is where it leads if it is an offset.
	To *place `json:"to,omitempty"`
}

type readingsRecord struct {
	Readings []reading `json:"readings"`
	// Error says why no value leads anywhere.
	Error string `json:"error"`
}

// readings reads the bytes at "offset" as each type. Taken for an offset, a value
// counts from "base", which is anything that goTo takes, or else from the layer's start.
func (s *Server) readings(r *request) (any, error) {
	const longestText = 64
	layer, err := r.layer()
	if err != nil {
		return nil, err
	}
	offset := min(r.number("offset"), layer.Size)
	data, _ := io.ReadAll(layer.Section(tree.Range{Start: offset, End: min(offset+longestText, layer.Size)})) // the hex tells of damage
	base := destination{layer: layer}
	if text := strings.TrimSpace(r.Get("base")); text != "" {
		base, err = r.resolve(text, layer, offset)
	}
	follow := func(distance int64) *place {
		if err != nil || distance == 0 || distance < -base.Start || distance >= base.layer.Size-base.Start {
			return nil
		}
		return r.placeOf(destination{layer: base.layer, Range: tree.Range{Start: base.Start + distance}})
	}
	return readingsRecord{readingsOf(data, follow), r.explain(err)}, nil
}

func readingsOf(data []byte, follow func(distance int64) *place) (all []reading) {
	number := func(name string, size int, read func(bits uint64) readValue) {
		one := reading{Type: name}
		if size <= len(data) {
			var little, big [8]byte
			copy(little[:], data[:size])
			copy(big[8-size:], data[:size])
			one.Values = []readValue{read(binary.LittleEndian.Uint64(little[:])), read(binary.BigEndian.Uint64(big[:]))}[:min(size, 2)]
		}
		all = append(all, one)
	}
	for _, size := range []int{1, 2, 4, 8} {
		number(fmt.Sprint("int", 8*size), size, func(bits uint64) readValue {
			unused := 64 - 8*size
			signed := int64(bits<<unused) >> unused
			value := readValue{Text: fmt.Sprint(bits), To: follow(int64(bits))}
			if signed < 0 {
				value.Also = fmt.Sprint(signed)
				if value.To == nil {
					value.To = follow(signed)
				}
			}
			if size == 1 {
				value.Also = strings.TrimSpace(fmt.Sprintf("%s  0b%08b", value.Also, bits))
			}
			return value
		})
	}
	number("float32", 4, func(bits uint64) readValue { return readValue{Text: fmt.Sprint(math.Float32frombits(uint32(bits)))} })
	number("float64", 8, func(bits uint64) readValue { return readValue{Text: fmt.Sprint(math.Float64frombits(bits))} })

	wide := func(order unicode.Endianness) readValue {
		text, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data[:len(data)&^1]) // what is no letter becomes U+FFFD
		return textValue(text)
	}
	return append(all,
		reading{"UTF-8", []readValue{textValue(data)}},
		reading{"UTF-16", []readValue{wide(unicode.LittleEndian), wide(unicode.BigEndian)}})
}

// textValue ends at the first NUL, as a string of C does.
func textValue(data []byte) readValue {
	text, _, _ := strings.Cut(string(data), "\x00")
	return readValue{Text: safetext.Line(text)}
}
