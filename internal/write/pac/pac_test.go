package pac

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/base/restype"
	"example.com/kdump/internal/write/feed"
)

func frontiers(t *testing.T) Style {
	style, err := forGame("frontiers")
	if err != nil {
		t.Fatal(err)
	}
	return style
}

func TestKeyOrder(t *testing.T) {
	want := []string{"AB", "Ab", "ab", "moss", "moss_x", "moss01", "mossA", "ResAnimationPxd", "ResAnimMaterial", "set@a", "set_a"}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, compareKeys); !slices.Equal(got, want) {
		t.Errorf("sorted as %q", got)
	}
}

// Sorting puts "ab" between the two keys that share the node "A".
func TestTreeGathersKeysThatCaseParts(t *testing.T) {
	tree := newTree([]string{"Aa", "ab", "Ac"})
	want := []node{
		{"", -1, -1, 2, 0}, {"A", 0, -1, 2, 0},
		{"a", 1, -1, 1, 1}, {"", 2, 0, 0, 2},
		{"c", 1, -1, 1, 1}, {"", 4, 1, 0, 2},
		{"ab", 0, -1, 1, 0}, {"", 6, 2, 0, 2},
	}
	if !slices.Equal(tree.nodes, want) || !slices.Equal(tree.order, []int32{0, 2, 1}) {
		t.Errorf("nodes %v, keys in the order %v", tree.nodes, tree.order)
	}
}

func TestOffsetTableForms(t *testing.T) {
	var got table
	for _, position := range []int64{0x38, 0x40, 0x140, 0x10140} {
		got.zeros(position - got.size())
		got.pointer(1)
	}
	if want := []byte{0x4E, 0x42, 0x80, 0x40, 0xC0, 0x00, 0x40, 0x00}; !bytes.Equal(got.offsets, want) {
		t.Errorf("got % X, want % X", got.offsets, want)
	}
}

func TestLabels(t *testing.T) {
	style := frontiers(t)
	style.Labels = []string{"old.pac.000"}
	if got := []string{style.label("new.pac", 0), style.label("new.pac", 1)}; !slices.Equal(got, []string{"old.pac.000", "old.pac.001"}) {
		t.Errorf("labels are %q", got)
	}
}

func TestPlanRefusals(t *testing.T) {
	many := func(n int, typeName string, size int64) (members []Member) {
		for i := range n {
			members = append(members, Member{Label: fmt.Sprint("m", i), Type: typeName, Stem: fmt.Sprint(i), Size: size})
		}
		return members
	}
	for want, members := range map[string][]Member{
		"long: its name has 256 bytes": {{Label: "long", Stem: strings.Repeat("x", 256)}},
		"m0: has 4294967296 bytes":     many(1, restype.Raw, 1<<32),
		"over the 4 GiB":               many(2, restype.Raw, 1<<31),
		"need 1001 splits":             many(1001, "ResTexture", splitSize),
	} {
		if _, err := Plan(frontiers(t), "x.pac", members); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestBlobPastFourGiB(t *testing.T) {
	b := blob{offset: 1<<32 - 100}
	if err := b.append(encoded{bytes: make([]byte, 100)}); !errors.Is(err, errTooLarge) {
		t.Errorf("error %v", err)
	}
}

// A disk fails each write after the first few.
type disk struct {
	writesLeft int
}

var errFull = errors.New("full")

func (d *disk) WriteAt(p []byte, _ int64) (int, error) {
	if d.writesLeft--; d.writesLeft < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestEveryFailedWriteIsReported(t *testing.T) {
	content := bytes.NewReader(make([]byte, 3*feed.BatchSize))
	for writes := 0; ; writes++ {
		archive, err := Plan(frontiers(t), "x.pac", []Member{{Type: "ResTexture", Stem: "a", Size: content.Size(), Content: content}})
		if err != nil {
			t.Fatal(err)
		}
		file := &disk{writesLeft: writes}
		err = archive.writeContainer(t.Context(), feed.New(2, nil), file)
		if full := file.writesLeft < 0; full != errors.Is(err, errFull) {
			t.Fatalf("with room for %d writes: error %v", writes, err)
		} else if !full {
			return
		}
	}
}
