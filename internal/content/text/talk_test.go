package text

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/dev/pcctest"
)

var join = pcctest.Join

func said(id int, text string) pcctest.Line { return pcctest.Line{ID: id, Text: pcctest.Text(text)} }

func packageWith(tables ...[]byte) []byte {
	p := pcctest.New("LE1")
	for _, table := range tables {
		p.Object(0, "tlk", "BioTlkFile", p.List(), table)
	}
	p.Add(pcctest.Export{Name: "Default__BioTlkFile", Class: p.Class("BioTlkFile"), Flags: pcctest.ClassDefault, Data: join(-1, p.List())})
	return p.Bytes()
}

// rawTalkFile takes the entries and the nodes as pairs of numbers.
func rawTalkFile(entries, nodes []int32, data ...byte) []byte {
	return join([]byte("Tlk\x00"), 3, 2, len(entries)/2, 0, len(nodes)/2, len(data), entries, nodes, data)
}

// A found entry has its table.
type found struct {
	*Table
	Entry
}

// readAll returns the error that ended the reading, or else the first damage.
func readAll(t testing.TB, a *decompress.Archive) (entries []found, damage error) {
	f := fileOf(a)
	err := new(LanguageFilter).Each(t.Context(), f, Tables(f), func(table *Table, e Entry) error {
		entries = append(entries, found{table, e})
		return nil
	}, func(err error) { damage = cmp.Or(damage, err) })
	return entries, cmp.Or(err, damage)
}

func TestAnyTextComesBack(t *testing.T) {
	lineOf := rapid.Custom(func(t *rapid.T) pcctest.Line {
		return pcctest.Line{ID: int(rapid.Int32().Draw(t, "id")), Text: append([]uint16{}, rapid.SliceOfN(rapid.Uint16Min(1), 0, 20).Draw(t, "text")...)}
	})
	rapid.Check(t, func(r *rapid.T) {
		want := rapid.SliceOfN(lineOf, 0, 8).Draw(r, "lines")
		for _, file := range [][]byte{pcctest.TalkFile(want[:len(want)/2], want[len(want)/2:]), packageWith(pcctest.TalkTable(want...))} {
			got, err := readAll(t, pcctest.Open(t, file))
			if err != nil || !slices.EqualFunc(got, want, func(g found, w pcctest.Line) bool {
				return int(g.ID) == w.ID && slices.Equal(wtf8.Units(g.Text), w.Text)
			}) {
				r.Fatalf("got %v, %v", got, err)
			}
		}
	})
}

func TestDamage(t *testing.T) {
	const a, end = -1 - 'a', -1
	leaf := func(symbol uint16) []byte { return join(true, symbol) }
	tree := join(3, false, uint16(1), uint16(2), leaf('a'), leaf(0)) // 1 is a, and 0 the end
	for name, c := range map[string]struct {
		file    []byte
		lines   int
		message string
	}{
		"offset past the data": {rawTalkFile([]int32{1, 8, 2, 0, 3, 9}, []int32{end, a}, 1), 1, "male_entries.0 (id 1): its text, from bit 8, does not end within the 8 bits of data; 2 entries in all"},
		"no end":               {rawTalkFile([]int32{1, 0}, []int32{end, a}, 0xFF), 0, "does not end"},
		"cycle":                {rawTalkFile([]int32{1, 0}, []int32{1, 1, 0, 0}, 1, 2, 3), 0, "does not end"},
		"missing node":         {rawTalkFile([]int32{1, 0}, []int32{end, 5}, 1), 0, "leads to node 5, but has 1"},
		"no tree":              {rawTalkFile([]int32{1, 0}, nil, 1), 0, "leads to node 0, but has 0"},
		"wide symbol":          {rawTalkFile([]int32{1, 0}, []int32{end, -0x10001}, 1), 0, "symbol 0x10000"},
		"missing string":       {packageWith(join(2, 1, 1, 9, 2, 1, 0, tree, 1, 2, 1, byte(1))), 1, "export 1 (tlk): entries.0 (id 1): its string_index"},
		"wrong length":         {packageWith(join(1, 1, 1, 0, tree, 1, 5, 1, byte(1))), 0, "gives 2 code units, but says 5"},
		"endless root":         {packageWith(join(1, 1, 1, 0, 1, leaf('a'), 1, 1, 0)), 0, "a single symbol"},
		"one bad table of two": {packageWith(join(1<<30), pcctest.TalkTable(said(1, "x"))), 1, "num_entries at 0xC"},
	} {
		lines, err := readAll(t, pcctest.Open(t, c.file))
		if len(lines) != c.lines || !errors.Is(err, decompress.ErrCorrupt) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%s: %d lines and %v; want %d and %q", name, len(lines), err, c.lines, c.message)
		}
	}
}

func TestLimits(t *testing.T) {
	var entries []int32
	for i := range int32(1000) {
		entries = append(entries, i, i) // each starts a bit further into one long string
	}
	overlapping := rawTalkFile(entries, []int32{-1, -1 - 'a'}, append(bytes.Repeat([]byte{0xFF}, 1000), 0)...)
	longName := pcctest.New("ME1")
	longName.Object(0, strings.Repeat("n", 2000), "BioTlkFile", longName.List(), pcctest.TalkTable(slices.Repeat([]pcctest.Line{said(1, "")}, 100)...))
	for _, c := range []struct {
		file   []byte
		limits decompress.Limits
		want   string
	}{
		{overlapping, decompress.Limits{}, ""},
		{rawTalkFile(entries, []int32{-1, -1 - 'a'}, append(bytes.Repeat([]byte{0xFF}, 5000), 0)...), decompress.Limits{}, "shared"},
		{overlapping, decompress.Limits{Shared: 1 << 20}, "shared"},
		{overlapping, decompress.Limits{Block: 1000}, "block"},
		{overlapping, decompress.Limits{Count: 999}, "count"},
		{rawTalkFile(nil, nil, make([]byte, 1000)...), decompress.Limits{Tables: 999}, "tables"},
		{longName.Bytes(), decompress.Limits{Shared: 100_000}, "shared"},
		{longName.Bytes(), decompress.Limits{Count: 99}, "count"},
	} {
		var lines []found
		archive, err := decompress.Options{Limits: c.limits}.NewReader(bytes.NewReader(c.file), int64(len(c.file)))
		if err == nil {
			lines, err = readAll(t, archive)
		}
		if pcctest.LimitOf(err) != c.want || (err == nil) != (len(lines) > 0) {
			t.Errorf("%+v: got %d lines and %v, want the limit %q", c.limits, len(lines), err, c.want)
		}
	}
}

func TestInterruption(t *testing.T) {
	for _, file := range [][]byte{pcctest.SampleTalkFile(), packageWith(pcctest.TalkTable(said(1, "a"), said(2, "b")))} {
		ctx, cancel := context.WithCancel(t.Context())
		lines := 0
		f := fileOf(pcctest.Open(t, file))
		err := new(LanguageFilter).Each(ctx, f, Tables(f), func(*Table, Entry) error { lines++; cancel(); return nil }, func(err error) { t.Error(err) })
		cancel()
		if lines != 1 || !errors.Is(err, context.Canceled) {
			t.Errorf("%d lines, and %v", lines, err)
		}
	}
}

func TestCorpusTalkTables(t *testing.T) {
	type record struct {
		Index, ID   int
		Table, Text string
	}
	decode := func(t *testing.T, r io.Reader) (records []record) {
		for decoder := json.NewDecoder(r); decoder.More(); {
			var next struct {
				record
				Text *string
			}
			if err := decoder.Decode(&next); err != nil {
				t.Fatal(err)
			}
			if next.Text != nil {
				next.record.Text = *next.Text
				records = append(records, next.record)
			}
		}
		return records
	}
	for path, table := range pcctest.Expectations(t, ".tlk.jsonl.gz") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := decompress.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			lines, err := readAll(t, archive)
			if err != nil {
				t.Fatal(err)
			}
			var got []record
			for _, l := range lines {
				r := record{ID: int(l.ID), Text: l.Text}
				if l.Member != nil {
					r.Index = l.Member.Index
				} else {
					r.Table = map[bool]string{false: "male", true: "female"}[l.Female]
				}
				got = append(got, r)
			}
			packed, _ := os.ReadFile(table)
			expected, err := gzip.NewReader(bytes.NewReader(packed))
			if err != nil {
				t.Fatal(err)
			}
			if want := decode(t, expected); !slices.Equal(got, want) {
				t.Errorf("the %d lines differ from the %d expected", len(got), len(want))
			}
			t.Logf("%d lines", len(lines))
		})
	}
}
