package tree

import (
	"encoding/binary"
	"path/filepath"
	"reflect"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

func TestRanges(t *testing.T) {
	for name, dir := range map[string]func(*testing.T) string{
		"testdata": func(*testing.T) string { return samples.Path("") },
		"corpus":   func(t *testing.T) string { return samples.Corpus(t, "") },
	} {
		t.Run(name, func(t *testing.T) {
			for _, path := range soundFiles(t, dir(t)) {
				t.Run(filepath.Base(path), func(t *testing.T) {
					t.Parallel()
					checkRanges(t, path)
				})
			}
		})
	}
}

// checkRanges wants each integer at its range, and each byte that is not zero
// in the range of some single value. Content may have bytes that no member uses.
func checkRanges(t *testing.T, path string) {
	d := &dumper{Options: Options{Limits: testLimits}}
	for source, err := range open(t, path).Layers() {
		if err != nil {
			t.Fatal(err)
		}
		data := bytesOf(t, source)
		explained := make([]bool, len(data))
		explain := func(start, end int64) {
			for i := range explained[start:end] {
				explained[start+int64(i)] = true
			}
		}
		var walk func(n *node)
		walk = func(n *node) {
			if n.failed != nil {
				t.Fatalf("%s: %v", source.Name, n.failed)
			}
			if !n.isLeaf() {
				for child := range n.children() {
					walk(child)
				}
				return
			}
			if !n.hasSpan {
				if !n.field.Computed {
					t.Fatalf("%s.%s has no range", source.Name, n.path())
				}
				return
			}
			explain(n.span.Start, n.span.End)
			if want, ok := n.integer(); ok {
				if got := decodeInteger(n, data[n.span.Start:n.span.End]); got != want {
					t.Fatalf("%s.%s is %d, but its bytes say %d", source.Name, n.path(), want, got)
				}
			}
		}
		top := d.parse(source).top
		walk(top)
		if source.Spec == "pac_image" {
			start, _ := top.child("ofs_data").integer()
			end, _ := top.child("ofs_offset_table").integer()
			explain(start, end)
		}
		for i, b := range data {
			if b != 0 && !explained[i] {
				t.Fatalf("%s: nothing explains the byte %#x at %#x", source.Name, b, i)
			}
		}
	}
}

func decodeInteger(n *node, stored []byte) int64 {
	if n.field.ID == "long_tail" { // the specs' one big-endian number
		return int64(binary.BigEndian.Uint16(stored))
	}
	var padded [8]byte
	copy(padded[:], stored)
	value := int64(binary.LittleEndian.Uint64(padded[:]))
	if kind := reflect.TypeOf(n.value).Kind(); kind >= reflect.Int8 && kind <= reflect.Int64 {
		unused := 64 - 8*len(stored)
		return value << unused >> unused
	}
	return value
}
