package talktable

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"testing"

	"example.com/kdump/gen"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/parse/stream"
)

// These are for real_test.go, which opens packages and so cannot be of this package.

// CheckRealFile codes each string of a real .tlk file with the file's own tree.
func CheckRealFile(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	table := fileTable(t, data)
	encoder, decoder := tlk.NewEncoder(&table.tree), newDecoder()
	for i, e := range table.entries {
		text, err := table.Text(decoder, i)
		encoder.Reset()
		encoder.Append(text)
		for bit := range encoder.NumBits {
			at := e.firstBit + bit
			if err != nil || encoder.Data[bit/8]>>(bit%8)&1 != e.data[at/8]>>(at%8)&1 {
				t.Fatalf("id %d differs at bit %d (%v)", e.id, bit, err)
			}
		}
	}
	entries := decodeAll(t, table)
	written, err := WriteFile(t.Context(), entries, table.Blanks)
	if err != nil {
		t.Fatal(err)
	}
	// The header's counts and the ids, in their order, are the real ones.
	if !bytes.Equal(written[:20], data[:20]) {
		t.Errorf("the header is % x, want % x", written[:20], data[:20])
	}
	for i := range len(table.entries) + len(table.Blanks) {
		if at := 28 + 8*i; !bytes.Equal(written[at:at+4], data[at:at+4]) {
			t.Fatalf("entry %d has another id", i)
		}
	}
	checkSame(t, fileTable(t, written), entries, table.Blanks)
}

// CheckRealExport reports whether the writer gives the table's slots and strings as
// BioWare's did. Other tools' strings may lack a last zero byte.
func CheckRealExport(t *testing.T, data []byte) (isExact bool) {
	stored, table := exportTable(t, data)
	entries := decodeAll(t, table)
	encoder := tlk.NewEncoder(&table.tree)
	isExact = true
	for i, e := range table.entries {
		got := appendString(nil, encoder, entries[i].Text)
		isExact = isExact && bytes.Equal(got, append(appendInts(nil, int(e.numUnits), len(e.data)), e.data...))
		if !bytes.Equal(bytes.TrimRight(got[8:], "\x00"), bytes.TrimRight(e.data, "\x00")) {
			t.Errorf("id %d has the bits % x, want % x", e.id, got[8:], e.data)
		}
	}
	written, numSlots, err := WriteExport(t.Context(), entries, table.Blanks)
	if err != nil {
		t.Fatal(err)
	}
	ours, reread := exportTable(t, written)
	checkSame(t, reread, entries, table.Blanks)
	return isExact && numSlots == len(stored.Entries) && slices.EqualFunc(ours.Entries, stored.Entries, func(a, b *gen.PccTalkTable_Entry) bool {
		return a.Id == b.Id && a.Flags == b.Flags && (a.Flags == 1 || a.StringIndex == b.StringIndex)
	})
}

func newDecoder() *tlk.Decoder { return tlk.NewDecoder(1<<30, 1<<20, 0) }

func fileTable(t *testing.T, data []byte) *Table {
	file, err := ReadFile(bytes.NewReader(data), int64(len(data)), stream.Options{})
	if err != nil || file.End() != int64(len(data)) {
		t.Fatalf("cannot be read to its end: %v", err)
	}
	table, err := file.Table(1 << 30)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func exportTable(t *testing.T, data []byte) (*gen.PccTalkTable, *Table) {
	stored := gen.NewPccTalkTable()
	if err := stored.Read(stream.FromBytes(data, stream.Options{}), nil, stored); err != nil {
		t.Fatal(err)
	}
	table, _ := ReadExport(stream.FromBytes(data, stream.Options{}))
	return stored, table
}

func decodeAll(t *testing.T, table *Table) (entries []Entry) {
	err := table.each(t.Context(), newDecoder(), func(e Entry) error {
		entries = append(entries, Entry{e.ID, e.Female, slices.Clone(e.Text)})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func checkSame(t *testing.T, table *Table, entries []Entry, blanks []Blank) {
	t.Helper()
	same := func(a, b Entry) bool { return a.ID == b.ID && a.Female == b.Female && slices.Equal(a.Text, b.Text) }
	if !slices.EqualFunc(byID(decodeAll(t, table)), byID(entries), same) || len(table.Blanks) != len(blanks) {
		t.Error("the written table has other entries")
	}
}

func TestHash(t *testing.T) {
	if a, b := hash(1), hash(163312); a != 0x62BAF5A0 || b != 0xC7CFF5D5 {
		t.Errorf("got %#x and %#x", a, b)
	}
}

func TestSmallestFile(t *testing.T) {
	// "aa" and "": the two symbols weigh the same, so 0 is the end and 1 is a.
	want, _ := binary.Append([]byte("Tlk\x00"), binary.LittleEndian, []int32{3, 2, 2, 1, 1, 1, 5, 0, 6 - 1<<31, -1, 5, 3, -1, -1 - 'a'})
	got, err := WriteFile(t.Context(), []Entry{{5, true, nil}, {5, false, []uint16{'a', 'a'}}}, []Blank{{ID: 6}})
	want = append(want, 0b0011)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("got % x, %v\nwant % x", got, err, want)
	}
}

func TestEmptyTablesHaveABranchForARoot(t *testing.T) {
	data, _ := WriteFile(t.Context(), nil, nil)
	export, _, _ := WriteExport(t.Context(), nil, nil)
	stored, _ := exportTable(t, export)
	if len(fileTable(t, data).tree.Nodes) != 1 || len(stored.Nodes) != 3 || stored.Nodes[0].IsLeaf != 0 {
		t.Errorf("got % x and % x", data, export)
	}
}

func TestTooManyCharacters(t *testing.T) {
	var text []uint16
	for unit := range uint16(16384) {
		text = append(text, unit+1)
	}
	for count, fits := range map[int]bool{16383: true, 16384: false} {
		if _, _, err := WriteExport(t.Context(), []Entry{{ID: 1, Text: text[:count]}}, nil); (err == nil) != fits {
			t.Errorf("%d characters: %v", count, err)
		}
	}
}
