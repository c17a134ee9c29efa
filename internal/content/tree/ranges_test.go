package tree_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/content/tree"
)

// maxCheckedFile leaves out the few files that would take most of the time.
const maxCheckedFile = 150_000

func TestRanges(t *testing.T) {
	eachSoundFile(t, func(t *testing.T, path string) {
		if info, _ := os.Stat(path); info.Size() > maxCheckedFile {
			return
		}
		t.Parallel()
		for _, l := range layersOf(t, open(t, path)) {
			data := bytesOf(t, l)
			gaps := checkLayer(t, l, data)
			// Tools leave dead bytes among the content of these.
			if l.Spec == "sfar_archive" || l.Spec == "pac_201" {
				continue
			}
			for _, gap := range gaps {
				if isPadding, _ := l.IsPadding(gap); !isPadding && !isInContent(l, gap) {
					t.Errorf("%s: nothing explains the bytes at %#x", l.Name, gap)
				}
			}
		}
	})
}

func isInContent(l *tree.Layer, gap tree.Range) bool {
	return l.Spec == "pac_image" && gap.Start >= l.Root().Child("ofs_data").Value().(int64) && gap.End <= l.Root().Child("ofs_offset_table").Value().(int64)
}

// checkLayer wants each number at its range, and the gaps and the search by
// offset to agree with a map of every byte. It returns the gaps.
func checkLayer(t *testing.T, l *tree.Layer, data []byte) []tree.Range {
	var claimed tree.Coverage
	isClaimed := make([]bool, len(data))
	err := l.Walk(tree.Visitor{Enter: func(n *tree.Node) {
		span, ok := n.Range()
		if !ok || !n.IsLeaf() {
			return
		}
		claimed.Add(n)
		for i := span.Start; i < span.End; i++ {
			isClaimed[i] = true
		}
		if stored := data[span.Start:span.End]; !isStoredAs(n.Value(), stored) {
			t.Fatalf("%s is %v, but its bytes are % x", n.FullPath(), n.Value(), stored)
		}
	}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	gaps := claimed.Gaps(tree.Range{End: l.Size})
	inGap := make([]bool, len(data))
	for _, gap := range gaps {
		for i := gap.Start; i < gap.End; i++ {
			inGap[i] = true
		}
	}
	for i := range data {
		if inGap[i] == isClaimed[i] {
			t.Fatalf("%s: the gaps are wrong at %#x", l.Name, i)
		}
	}
	random := rand.New(rand.NewPCG(1, uint64(l.Size)))
	for range min(l.Size, 2) {
		checkAt(t, l, random.Int64N(l.Size), gaps)
	}
	if len(gaps) > 0 {
		checkAt(t, l, gaps[random.IntN(len(gaps))].End-1, gaps)
	}
	return gaps
}

func checkAt(t *testing.T, l *tree.Layer, offset int64, gaps []tree.Range) {
	byteAt := tree.Range{Start: offset, End: offset + 1}
	leaf, gap, err := l.At(offset)
	if leaf != nil {
		again, _ := l.Find(leaf.Path())
		if span, _ := again.Range(); !span.Overlaps(byteAt) {
			t.Errorf("%#x is said to be in %s, at %#x", offset, leaf.FullPath(), span)
		}
	} else if !gap.Overlaps(byteAt) || !slices.Contains(gaps, gap) {
		t.Errorf("%s: %#x is said to be in the gap %#x: %v", l.Name, offset, gap, err)
	}
}

func isStoredAs(value any, stored []byte) bool {
	var number uint64
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		number = uint64(v.Int())
	case v.CanUint():
		number = v.Uint()
	case v.Kind() == reflect.Slice:
		return bytes.Equal(v.Bytes(), stored)
	default:
		return true
	}
	little := binary.LittleEndian.AppendUint64(nil, number)[:len(stored)]
	big := binary.BigEndian.AppendUint64(nil, number)[8-len(stored):]
	return bytes.Equal(stored, little) || bytes.Equal(stored, big)
}

// The parts of an export follow each other without a gap, which they would not if one were read as another type.
func TestMembers(t *testing.T) {
	eachSoundFile(t, func(t *testing.T, path string) {
		if info, _ := os.Stat(path); info.Size() > maxCheckedFile {
			return
		}
		t.Parallel()
		file := open(t, path)
		archive, err := file.File().ReadTables()
		if err != nil {
			t.Fatal(err)
		}
		// The members of other synthetic archives have a real magic, and then noise.
		if folder := filepath.ToSlash(filepath.Dir(path)); !archive.IsPackage() && !strings.Contains(folder, "/real/") && !strings.HasSuffix(folder, "/pac-members") {
			return
		}
		seen := map[string]bool{}
		for _, m := range archive.Members() {
			kind := m.Class + strings.ToLower(m.Extension)
			if m.Layer() == nil || seen[kind] {
				continue
			}
			seen[kind] = true
			inside, err := file.Member(m)
			if err != nil {
				t.Fatal(err)
			}
			l := layersOf(t, inside)[0]
			if gaps := checkLayer(t, l, bytesOf(t, l)); len(gaps) > 0 && archive.IsPackage() {
				t.Errorf("%s has gaps: %#x", m.Name, gaps)
			}
		}
	})
}
