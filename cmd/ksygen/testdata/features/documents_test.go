package fragment

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/specdoc"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// Its bits are 1, 11, 100000001, 0010, 0011, 0100; then 00010 above 101.
const settings = "SET\x3f\xc0\x00\x00\xfe\xff\xf0\x12\x34\x15caf\xe9\x00\x00ab  hi\n\x04\x3b\x00\x00\x01\x07\xf5\x02\x08\x09\x05\x00\x28\x28\x63"

func rowsOf(d *specdoc.Doc) string {
	var rows []string
	for path, leaf := range doc.Leaves(d.Root()) {
		rows = append(rows, string(path)+"="+leaf.Text())
	}
	return strings.Join(rows, " ")
}

func open(t *testing.T, in parsed.Input, o specdoc.Options) *specdoc.Doc {
	d, err := specdoc.Open(in, o)
	if err != nil || d.Damage() != nil {
		t.Fatal(err, d.Damage())
	}
	return d
}

// editsOf takes PATH=VALUE to set, and PATH to unset.
func editsOf(words string) (edits []doc.Edit) {
	for word := range strings.FieldsSeq(words) {
		path, value, isSet := strings.Cut(word, "=")
		edits = append(edits, doc.Edit{Op: map[bool]doc.Op{true: doc.OpSet, false: doc.OpUnset}[isSet], Address: doc.Address{Path: doc.Path(path)}, Value: value})
	}
	return edits
}

func TestValuesAreShownWithoutTheirStorage(t *testing.T) {
	const want = "speed=1.5 level=-2 is_on=true mode=fast wide=257 nibbles[0]=2 nibbles[1]=3 nibbles[2]=4 low=5 high=2 " +
		"title=café padded=ab line=hi wide_text=л has_extra=1 extra=7 masked.value=10 cells[0].value=8 cells[1].value=9 " +
		"steps[0]=5 steps[1]=0 links[0].target=99 links[1].target=99 share=-50"
	if got := rowsOf(open(t, parsed.Input{Spec: "settings", Data: []byte(settings)}, specdoc.Options{})); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestValuesOfAFixedSizeAreSet(t *testing.T) {
	for edits, want := range map[string]string{
		"speed=-2":                            "@3 c0 @4 00",
		"level=0x102":                         "@7 02 @8 01",
		"level=0":                             "@7 00 @8 00",
		"is_on=FALSE":                         "@9 70",
		"mode=slow":                           "@9 90",
		"wide=254":                            "@9 ef @10 e2",
		"nibbles[0]=15 nibbles[2]=010":        "@10 1f @11 3a",
		"low=2 high=31":                       "@12 fa",
		"title=é":                             "@13 e9 @14 00 @15 00 @16 00",
		"padded=xyz":                          "@19 78 @20 79 @21 7a",
		"line=ho":                             "@24 6f",
		"wide_text=A":                         "@26 00 @27 41",
		"steps[0]=6 cells[1].value=1":         "@35 01 @36 06",
		"links[0].target=1 links[1].target=1": "@40 01",
		"has_extra=1":                         "",

		"level=32768":             "level: 32768 is not from -32768 to 32767",
		"wide=512":                "wide: 512 is not from 0 to 511",
		"speed=1,5":               `speed: "1,5" is no number like -1.5 that fits 32 bits`,
		"mode=quick":              `mode: "quick" is neither a number nor one of fast, slow`,
		"title=sixsix":            "title: takes 6 bytes, but there is room for 5",
		"title=л":                 `title: "л" has a character that ISO 8859-1 lacks`,
		"title=a\x00b":            `title: would be read back as "a"`,
		"line=long":               "line: would take 5 bytes in place of 3, and only values of a fixed size can be changed",
		"has_extra=2":             "has_extra: the layout of other values depends on it, so it cannot be changed",
		"low=1 steps[0]=0 high=1": "steps[0]: the layout of other values depends on it, so it cannot be changed",
		"extra=10":                "extra: the spec does not allow the result: extra at 0x1F: found 10, expected at most 9",
		"masked.value=1":          "masked.value: is stored through xor, which is only read",
		"share=1":                 "share: is computed from other values; change those",
		"count=1":                 "count: there is no such value",
		"cells[0]":                "cells[0]: would change the layout, and only values of a fixed size can be changed",
		"links[0].target=1":       "links[0].target: several pointers lead to this value, so changing it would change others",
	} {
		d := open(t, parsed.Input{Spec: "settings", Data: []byte(settings)}, specdoc.Options{})
		var got []string
		if err := d.Apply(t.Context(), editsOf(edits)); err != nil {
			got = append(got, err.Error())
		}
		for i, b := range d.Bytes() {
			if b != settings[i] {
				got = append(got, fmt.Sprintf("@%d %02x", i, b))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s:\n got %s\nwant %s", edits, strings.Join(got, " "), want)
		}
	}
}

// openGrowing opens data that lies at an offset of its file, and whose pets are numbered by a table of names.
func openGrowing(t *testing.T, data string, offset int64, names ...string) *specdoc.Doc {
	spell := func(v parsed.Value) *specdoc.Leaf {
		if v.Field.ID != "pets" || v.IsList() {
			return nil
		}
		encode := func(text string) ([]byte, error) { return []byte{byte(slices.Index(names, text))}, nil }
		return &specdoc.Leaf{Type: "name", Text: names[v.Int()], Encode: encode}
	}
	in := parsed.Input{Spec: "growing", Args: schema.Args{"ofs_data": int(offset)}, Data: []byte(data)}
	return open(t, in, specdoc.Options{Spell: spell, MayResize: true, DataOffset: offset})
}

const growing = "\x18\x05\x01\x01A\x01\x01\x18" // at 0x10

func TestSizesAndOffsetsFollowASplice(t *testing.T) {
	for edits, want := range map[string]string{
		"people.A.pets[1]=cat":                   "\x19\x06\x01\x01A\x02\x01\x00\x19",
		"people.A.pets[0]":                       "\x17\x04\x01\x01A\x00\x17",
		"people.A":                               "\x14\x01\x00\x14",
		"people.A.name=Al people.Al.pets[0]=cat": "\x19\x06\x01\x02Al\x01\x00\x19",
		"people.B.pets[0]=dog":                   "\x1c\x09\x02\x01A\x01\x01\x01B\x01\x01\x1c",
	} {
		d := openGrowing(t, growing, 0x10, "cat", "dog")
		if err := d.Apply(t.Context(), editsOf(edits)); err != nil || string(d.Bytes()) != want {
			t.Errorf("%s: % x, %v", edits, d.Bytes(), err)
		}
	}
}

func TestAnItemIsCarriedWithItsNames(t *testing.T) {
	d, other := openGrowing(t, growing, 0x10, "cat", "dog"), openGrowing(t, "\x08\x05\x01\x01B\x01\x01\x08", 0, "dog", "cat")
	if err := d.Apply(t.Context(), doc.Patch(d.Root(), other.Root())); err != nil || string(d.Bytes()) != "\x18\x05\x01\x01B\x01\x00\x18" {
		t.Errorf("% x, %v", d.Bytes(), err)
	}
}

func TestRefsAreListedWithoutMarks(t *testing.T) {
	refs, end, err := parsed.Refs(parsed.Input{Spec: "growing", Args: schema.Args{"ofs_data": 0}, Data: []byte("skip" + growing), Start: 4})
	got := fmt.Sprint(end, err)
	for _, ref := range refs {
		got += fmt.Sprint(" ", ref.Field.ID, ref.Range, ref.Value, ref.RecordEnd)
	}
	if want := "12 <nil> ofs_end{4 5} 24 12 pets{10 11} 1 0 ofs_next{11 12} 24 0"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestBitFieldsHaveTheSameRangesWhenLazy(t *testing.T) {
	for _, lazy := range []bool{false, true} {
		got, err := parse("settings", strings.NewReader(settings), len(settings), stream.Options{Record: true, Lazy: lazy})
		if want := "is_on=true@9 mode=3@9 wide=257@9 nibbles=[2@10 3@11 4@11] low=5@12 high=2@12 title=café@13"; !strings.Contains(got, want) {
			t.Errorf("lazy %t: %s, %v", lazy, got, err)
		}
	}
}

func TestAPanicOfAnExpressionIsAnError(t *testing.T) {
	_, err := parse("settings", strings.NewReader(strings.Replace(settings, "\xfe\xff", "\x00\x00", 1)), len(settings), stream.Options{Record: true})
	if err == nil || !strings.Contains(err.Error(), "share: an expression of the spec has no value here") {
		t.Error(err)
	}
}
