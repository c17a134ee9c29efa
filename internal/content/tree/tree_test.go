package tree_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

// manyExports returns a package whose nth export is named En, and holds the number n.
func manyExports(count int) []byte {
	p := pcctest.New("LE1")
	for n := 1; n <= count; n++ {
		p.Object(0, fmt.Sprint("E", n), "Thing", p.List(p.Tag("Number", "IntProperty", n)))
	}
	return p.Bytes()
}

// talkFile returns a .tlk file with count entries, whose ids count from 0.
func talkFile(count int) []byte {
	data := pcctest.Join([]byte("Tlk\x00"), 3, 2, count, 0, 0, 0)
	for id := range count {
		data = binary.LittleEndian.AppendUint64(data, uint64(id)|1<<63)
	}
	return data
}

type countingReader struct {
	io.ReaderAt
	bytes int
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	r.bytes += len(p)
	return r.ReaderAt.ReadAt(p, offset)
}

func TestAnItemIsFoundWithoutReadingItsSiblings(t *testing.T) {
	data := talkFile(500_000)
	source := &countingReader{ReaderAt: bytes.NewReader(data)}
	file, err := decompress.Options{}.NewFile(source, int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	in := tree.New(t.Context(), file, nil)
	byIndex := find(t, in, "file.male_entries.400000.id")
	byOffset, _, _ := byIndex.Layer.At(28 + 8*300_000 + 1)
	if byIndex.Text() != "400000" || byOffset.FullPath() != "file.male_entries.300000.id" || source.bytes > len(data)/20 {
		t.Errorf("got %s and %s by reading %d bytes of %d", byIndex.Text(), byOffset.FullPath(), source.bytes, len(data))
	}
}

func TestWhatAnItemOfALongListPointsToIsFound(t *testing.T) {
	in := openBytes(t, manyExports(1000), decompress.Limits{})
	for _, i := range []int{0, 255, 256, 700, 999} {
		data := find(t, in, fmt.Sprintf("file.exports.%d.data", i))
		span, _ := data.Range()
		leaf, _, _ := data.Layer.At(span.End - 1)
		if leaf.FullPath() != data.FullPath() || in.MemberAt(leaf).Index != i+1 {
			t.Errorf("the last byte of %s is in %s", data.FullPath(), leaf.FullPath())
		}
	}
}

func TestWindow(t *testing.T) {
	l := find(t, open(t, samples.Path("pac/frontiers_onesplit.pac")), "file").Layer
	leaves, gaps, _ := l.Window(tree.Range{Start: 0x36, End: 0x48})
	var keys []string
	for _, leaf := range leaves {
		keys = append(keys, leaf.Key())
	}
	if !slices.Equal(keys, []string{"len_packed", "len_plain", "split_blobs"}) || !slices.Equal(gaps, []tree.Range{{Start: 0x3C, End: 0x40}}) {
		t.Error(keys, gaps)
	}
}

func TestPageAndDoc(t *testing.T) {
	exports := find(t, openBytes(t, manyExports(10), decompress.Limits{}), "file.exports")
	page := exports.Page(8, 20)
	if len(page) != 2 || !strings.HasPrefix(page[1].Title(), "E10, ") || !strings.Contains(page[0].Child("outer").Doc(), "contains this one") {
		t.Error(page)
	}
}

func TestTargets(t *testing.T) {
	for _, c := range []struct {
		file, field string
		want        tree.Place
	}{
		{"pcc/le1_small.pcc", "plain.exports.1.outer", tree.Place{Layer: "plain", Offset: 0x361, FullPath: "plain.exports.0"}},
		{"pcc/le1_small.pcc", "plain.exports.1.ofs_data", tree.Place{Layer: "plain", Offset: 0x51D, FullPath: "plain.exports.1.data"}},
		{"pak/minimal.pak", "file.entries.0.ofs_name", tree.Place{Layer: "names"}},
		{"pcc/le1_small.pcc", "plain.exports.1.super_ref", tree.Place{}},
	} {
		if got, _ := find(t, open(t, samples.Path(c.file)), c.field).Target(); got != c.want {
			t.Errorf("%s leads to %v, not %v", c.field, got, c.want)
		}
	}
}

func TestDamageShowsWithoutAWalk(t *testing.T) {
	data := samples.Read(t, "pac/forces_small.pac")
	const path = "file.type_tree.nodes.2.ofs_fragment"
	span, _ := find(t, openBytes(t, data, decompress.Limits{}), path).Range()
	binary.LittleEndian.PutUint32(data[span.Start:], 0xABCDEF)
	in := openBytes(t, data, decompress.Limits{})
	bound := find(t, in, "file.ofs_data").Text()
	field := find(t, in, path)
	want := fmt.Sprintf("file: type_tree.nodes.2.ofs_fragment at 0x%X: found 0xABCDEF, expected an offset within the tables, below %s", span.Start, bound)
	if err := field.Damage(); err == nil || err.Error() != want {
		t.Errorf("got %v, not %s", err, want)
	}
	if list := field.Parent.Parent; list.Len() != 3 || !list.IsDamaged() || list.Damage() != nil {
		t.Errorf("its list has %d items, and says %v", list.Len(), list.Damage())
	}
}

func TestListsWithoutACountAreHeldToTheLimit(t *testing.T) {
	data := samples.Read(t, "pac/frontiers_onesplit.pac")
	for limit, want := range map[int64]error{39: decompress.ErrLimit, 40: nil} {
		l := find(t, openBytes(t, data, decompress.Limits{Count: limit}), "root").Layer
		if err := l.Walk(tree.Visitor{}, tree.Path{"offset_table"}); !errors.Is(err, want) {
			t.Errorf("40 steps under a limit of %d give %v", limit, err)
		}
	}
}

func TestRequestsMayComeAtOnce(t *testing.T) {
	in := openBytes(t, manyExports(300), decompress.Limits{})
	var requests sync.WaitGroup
	for i := range 8 {
		requests.Go(func() {
			_ = in.Do(t.Context(), func() error {
				n, err := in.Find(fmt.Sprint("file.exports.", 40*i))
				if want := fmt.Sprint("E", 40*i+1, ","); err != nil || !strings.HasPrefix(n.Title(), want) {
					t.Errorf("export %d: %v", 40*i, err)
				}
				return nil
			})
		})
	}
	requests.Wait()
}

func TestACancelledRequestLeavesTheTreeWhole(t *testing.T) {
	in := openBytes(t, manyExports(600), decompress.Limits{})
	data := find(t, in, "file.exports.599.data")
	span, _ := data.Range()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := in.Do(cancelled, func() error { _, _, err := data.Layer.At(span.Start); return err }); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	if leaf, _, _ := data.Layer.At(span.Start); leaf == nil || leaf.FullPath() != data.FullPath() {
		t.Error(leaf)
	}
}
