package view

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

// spelled gives a place of Study as "member:0x10..0x20", or as the path of its field.
func spelled(to *place) string {
	switch {
	case to == nil:
		return ""
	case to.Offset == nil:
		return to.Field
	case to.End > 0:
		return fmt.Sprintf("%s:0x%X..0x%X", to.Layer, *to.Offset, to.End)
	}
	return fmt.Sprintf("%s:0x%X", to.Layer, *to.Offset)
}

// serveExport serves a package with one export that holds data after a prefix of 4 bytes, and returns the query for that member.
func serveExport(t *testing.T, data []byte) (v *viewer, member string) {
	p := pcctest.New("ME3")
	p.Object(0, "Thing", "Object", data)
	return servePaths(t, tempFile(t, "a.pcc", p.Bytes())), "file=a.pcc&member=1"
}

func TestGoTo(t *testing.T) {
	v := servePaths(t, samples.Path("pcc/le3_small.pcc"))
	call := func(to string) string {
		return "GET api/goto?file=le3_small.pcc&layer=plain&offset=256&to=" + url.QueryEscape(to)
	}
	for to, want := range map[string]string{
		"00000180": "plain:0x180", "B0": "plain:0xB0", " 0X1f ": "plain:0x1F", "180": "plain:0xB4", "0": "plain:0x0", "file:00000010": "file:0x10",
		"+8": "plain:0x108", "-0x10": "plain:0xF0", "0x10..0x20": "plain:0x10..0x20", "here + 16": "plain:0x100..0x110",
		"file.magic": "file.magic", "file": "file", ".exports[2]": "plain.exports.2", "names.1": "plain.names.1",
		"#1": "plain.exports.0", "Export 6": "plain.exports.5", "#-2": "plain.imports.1", "import 1": "plain.imports.0",
	} {
		if got := spelled(ask[*place](v, call(to), nil)); got != want {
			t.Errorf("%q leads to %s, want %s", to, got, want)
		}
	}
	for to, want := range map[string]string{
		"#7": "no export 7: the package has 6", "#0": "no export 0", "-0x101": "is not in layer plain", "99999999999999999999": "is not in layer plain",
		"8..4": "is no range", "8+0xFFFFFFFFFFFFFFFF": "is no range", "root:0": "no layer", "nonsense": "is no offset", "": "is no offset",
	} {
		v.expect(v.newRequest(call(to), nil), http.StatusUnprocessableEntity, want)
	}

	entry := ask[fieldRecord](v, "GET api/field?file=le3_small.pcc&field=plain.exports.5", nil)
	name := ask[memberRecord](v, "GET api/member?file=le3_small.pcc&member=6", nil).Object
	if entry.Number != "export 6" || !strings.HasPrefix(entry.Value, name) {
		t.Errorf("the entry of export 6, %s, is %+v", name, entry)
	}
}

func TestRowsHaveTheirBytesAndOriginalNames(t *testing.T) {
	v := servePaths(t, samples.Path("pcc/le3_small.pcc"))
	list := ask[rows[nodeRow]](v, "GET api/tree?file=le3_small.pcc&count=200&open=file&open=plain&open=plain.exports&open=plain.exports.0", nil)
	byKey := map[string]nodeRow{}
	for _, row := range list.Rows {
		byKey[row.Key] = row
	}
	if got := byKey["file.version"].Bytes; got == nil || *got != (byteRange{4, 6}) {
		t.Errorf("the version is said to lie at %v", got)
	}
	field := ask[fieldRecord](v, "GET api/field?file=le3_small.pcc&field=plain.exports.0.len_data", nil)
	if row := byKey[field.Path]; row.OrigID != "SerialSize" || field.OrigID != "SerialSize" || byKey["plain.exports.0"].Number != "export 1" {
		t.Errorf("got %+v and %+v", row, field)
	}
}

func TestReadings(t *testing.T) {
	v, member := serveExport(t, []byte("\x00\x00\xC0\x3F\xFE\xFF\xFF\xFFH\x00i\x00\x00\x00\x00\x08ok\x00\x00\x00\x00\xF8\x3F"))
	for query, want := range map[string][]string{
		"offset=4":                     {"int32 1069547520 49215", "float32 1.5 6.8965e-41"},
		"offset=8":                     {"int8 254/-2  0b11111110", "int16 65534/-2 65279/-257"},
		"offset=8&base=here":           {"int32 4294967294/-2>member:0x6 4278190079/-16777217"},
		"offset=12":                    {"UTF-8 H", "UTF-16 Hi 䠀椀"},
		"offset=16":                    {"int32 134217728 8>member:0x8"},
		"offset=16&base=0x18":          {"int32 134217728 8"},
		"offset=16&base=file:0x10":     {"int32 134217728 8>file:0x18"},
		"offset=16&base=no+such+field": {"int32 134217728 8"},
		"offset=20":                    {"UTF-8 ok", "int64 4609434218613730159 8028510760718104639"},
		"offset=26":                    {"int32", "UTF-8 %F8?"},
	} {
		var got []string
		record := ask[readingsRecord](v, "GET api/readings?"+member+"&"+query, nil)
		for _, one := range record.Readings {
			line := one.Type
			for _, value := range one.Values {
				line += " " + strings.TrimSuffix(strings.TrimSuffix(value.Text+"/"+value.Also, "/")+">"+spelled(value.To), ">")
			}
			got = append(got, line)
		}
		for _, line := range want {
			if !slices.Contains(got, line) || (record.Error != "") != strings.Contains(query, "such") {
				t.Errorf("%s: no %q in %q, with the error %q", query, line, got, record.Error)
			}
		}
	}
}

func TestSearchAndCopy(t *testing.T) {
	v, member := serveExport(t, slices.Concat([]byte("Ring\x00r\x00I\x00n\x00g\x00\x00\x00\xC0\x3F\xFB\xFF\xFF\xFF"), bytes.Repeat([]byte("z"), 2500)))
	for query, want := range map[string]string{
		"q=ring": "[{4 8} {9 17}]", "q=C0+3f&as=hex": "[{19 21}]", "q=1.5&as=float32": "[{17 21}]", "q=-5&as=int32": "[{21 25}]",
		"q=0xFFFFFFFB&as=int32": "[{21 25}]", "q=emerald": "[]",
	} {
		if got := ask[searchRecord](v, "GET api/search?"+member+"&"+query, nil); fmt.Sprint(got.Matches) != want || got.More {
			t.Errorf("%s finds %+v, want %s", query, got, want)
		}
	}
	many := ask[searchRecord](v, "GET api/search?"+member+"&q=z&near=1225", nil)
	if many.Skipped != 200 || !many.More || len(many.Matches) != 2*nearMatches || many.Matches[nearMatches].Start != 1225 {
		t.Errorf("of 2,500 matches, got %d after %d", len(many.Matches), many.Skipped)
	}
	v.expect(v.newRequest("GET api/search?"+member+"&q=C&as=hex", nil), http.StatusUnprocessableEntity, "two digits")
	v.expect(v.newRequest("GET api/search?"+member+"&q=5000000000&as=int32", nil), http.StatusUnprocessableEntity, "32 bits")

	for as, want := range map[string]string{"hex": "69 6E 67 00 72", "text": "ing%00r"} {
		if got := ask[copyRecord](v, "GET api/copy?"+member+"&start=5&end=10&as="+as, nil).Text; got != want {
			t.Errorf("copied %q, want %q", got, want)
		}
	}
}

// layerOf returns a layer's bytes and blocks, by the library.
func layerOf(t *testing.T, path, name string) ([]byte, []decompress.Block) {
	archive, err := decompress.Open(path)
	check(t, err)
	defer archive.Close()
	layer, err := archive.Layer(name)
	check(t, err)
	var data bytes.Buffer
	check(t, layer.Copy(t.Context(), &data))
	return data.Bytes(), layer.Blocks()
}

func TestLinksLeadFromTheByte(t *testing.T) {
	v := servePaths(t, contents{"me3_contents.pcc": samples.Read(t, "pcc/me3_contents.pcc"), "a.pak": samples.Read(t, "pak/last_block_stored.pak")}.write(t))
	mustLead := func(from string, offset int64, label, want string) {
		t.Helper()
		links := ask[fieldRecord](v, fmt.Sprint("GET api/field?", from, "&offset=", offset), nil).Links
		if !slices.ContainsFunc(links, func(l link) bool { return strings.HasPrefix(l.Label, label) && spelled(&l.To) == want }) {
			t.Errorf("%s, at 0x%X: no link %q to %s among %+v", from, offset, label, want, links)
		}
	}
	export := ask[fieldRecord](v, "GET api/field?file=me3_contents.pcc&field=.exports.1.data", nil)
	mustLead("file=me3_contents.pcc&member=2", 6, "The same bytes", fmt.Sprintf("%s:0x%X", export.Layer, export.Start+6))
	mustLead("file=me3_contents.pcc&layer="+export.Layer, export.Start+6, "Into the member", "member:0x6")

	// Its blocks are compressed, but for the last.
	_, blocks := layerOf(t, samples.Path("pak/last_block_stored.pak"), "content")
	packed, raw := blocks[len(blocks)-2], blocks[len(blocks)-1]
	const content, file = "file=a.pak&layer=content", "file=a.pak&layer=file"
	mustLead(content, raw.Offset+5, "As stored", fmt.Sprintf("file:0x%X", raw.StoredOffset+5))
	mustLead(file, raw.StoredOffset+5, "Decoded", fmt.Sprintf("content:0x%X", raw.Offset+5))
	mustLead(content, packed.Offset+5, "As stored", fmt.Sprintf("file:0x%X..0x%X", packed.StoredOffset, packed.StoredOffset+packed.StoredSize))
	mustLead(file, packed.StoredOffset+5, "Decoded", fmt.Sprintf("content:0x%X..0x%X", packed.Offset, packed.Offset+packed.Size))
}

func TestBytesAroundADamagedBlock(t *testing.T) {
	const sample = "pak/many_blocks.pak"
	content, blocks := layerOf(t, samples.Path(sample), "content")
	bad, file := blocks[len(blocks)-2], samples.Read(t, sample)
	end := bad.Offset + bad.Size
	if bad.Offset <= 1<<20 {
		t.Fatalf("the damage at 0x%X is not after the first MiB", bad.Offset)
	}
	copy(file[bad.StoredOffset:], bytes.Repeat([]byte{0xFF}, int(bad.StoredSize)))
	v := servePaths(t, tempFile(t, "a.pak", file))
	const layer = "?file=a.pak&layer=content"

	list := ask[rows[hexRow]](v, fmt.Sprint("GET api/hex", layer, "&width=16&count=2&at=", end), nil)
	if got, want := list.Rows[0].Bytes+list.Rows[1].Bytes, strings.Repeat("??", 16)+hex.EncodeToString(content[end:end+16]); got != want || list.Error == "" {
		t.Errorf("got %s with the error %q, want %s", got, list.Error, want)
	}
	found := ask[searchRecord](v, fmt.Sprintf("GET api/search%s&as=hex&q=%x&near=%d", layer, content[end:end+16], end), nil)
	if !slices.Contains(found.Matches, byteRange{end, end + 16}) || len(found.Damage) != 1 {
		t.Errorf("the search gave %d matches and the damage %q", len(found.Matches), found.Damage)
	}
	v.expect(v.newRequest(fmt.Sprint("GET api/range", layer, "&check&start=0&end=", len(content)), nil), http.StatusUnprocessableEntity, "block")
	v.expect(v.newRequest(fmt.Sprint("GET api/copy", layer, "&start=0&end=", len(content)), nil), http.StatusUnprocessableEntity, "save these bytes")
}

func TestRewrittenFileHasAnotherRevision(t *testing.T) {
	path := tempFile(t, "a.pcc", samples.Read(t, "pcc/le3_small.pcc"))
	v := servePaths(t, filepath.Dir(path))
	const call = "GET api/hex?file=a.pcc&width=16&count=1"
	before, other := ask[revised[hexRow]](v, call, nil), samples.Read(t, "pcc/me1_contents.pcc")
	check(t, os.WriteFile(path, other, 0o666))
	if after := ask[revised[hexRow]](v, call, nil); after.Revision == before.Revision || after.Rows[0].Bytes != hex.EncodeToString(other[:16]) {
		t.Errorf("got %+v after %+v", after, before)
	}
}

func TestStudyHasThePendingChanges(t *testing.T) {
	v := servePaths(t, tempFile(t, "a.pak", samples.Read(t, "pak/minimal.pak")))
	member := "?file=a.pak&member=" + url.QueryEscape(ask[rows[memberRow]](v, "GET api/members?file=a.pak&count=1", nil).Rows[0].Key)
	last := ask[revised[hexRow]](v, "GET api/hex"+member, nil)
	for _, text := range []string{"first", "other"} {
		ask[struct{}](v, "POST api/replace"+member+"&name=new.txt", []byte(text))
		now := ask[revised[hexRow]](v, "GET api/hex"+member+"&width=16&count=1", nil)
		copied := ask[copyRecord](v, "GET api/copy"+member+"&as=text&start=0&end=5", nil).Text
		if now.Revision == last.Revision || now.Rows[0].Bytes != hex.EncodeToString([]byte(text)) || copied != text {
			t.Errorf("with %q pending, got %+v and copied %q", text, now, copied)
		}
		last = now
	}
}
