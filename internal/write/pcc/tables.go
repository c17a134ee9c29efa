package pcc

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
	"golang.org/x/text/encoding/charmap"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/write/draft"
)

var le = binary.LittleEndian

// A summary is a parsed summary with its bytes, in which fields are changed in place.
type summary struct {
	*gen.PccPackage
	bytes []byte
}

func readSummary(layer *decompress.Layer, limits decompress.Limits) (*summary, error) {
	options := stream.Bounded(layer.Size, limits.Tables, limits.Count)
	options.Record = true
	s, parsed := stream.New(layer, layer.Size, options), gen.NewPccPackage()
	if err := parsed.Read(s, nil, parsed); err != nil {
		return nil, err
	}
	data := make([]byte, position(s))
	return &summary{parsed, data}, readAt(layer, data, 0)
}

func (s *summary) set(value any, field string, n int64) {
	le.PutUint32(s.bytes[schema.RangeOf(value, field).Start:], uint32(n))
}

func position(s *kaitai.Stream) int64 {
	at, _ := stream.Pos(s) // our streams always know it
	return at
}

// A table is the stored bytes of one of the four tables.
type table struct {
	origin int64
	bytes  []byte
}

// tables are all that lies between the summary and the exports.
type tables struct {
	names, imports, exports, depends table
	// exportEntries has the start of each entry in exports.
	exportEntries []int64
	// originalSize and originalEnd are those of the four before anything was appended.
	originalSize, originalEnd int64
}

func (t *tables) inOrder() []*table { return []*table{&t.names, &t.imports, &t.exports, &t.depends} }

func readTables(layer *decompress.Layer, s *summary, limits decompress.Limits) (t *tables, err error) {
	t = new(tables)
	in := stream.New(layer, layer.Size, stream.Bounded(layer.Size, limits.Tables, limits.Count))
	if t.names, _, err = readTable[gen.PccPackage_NameEntry](layer, in, s, s.OfsNames, s.NumNames); err != nil {
		return nil, err
	}
	if t.imports, _, err = readTable[gen.PccPackage_ImportEntry](layer, in, s, s.OfsImports, s.NumImports); err != nil {
		return nil, err
	}
	if t.exports, t.exportEntries, err = readTable[gen.PccPackage_ExportEntry](layer, in, s, s.OfsExports, s.NumExports); err != nil {
		return nil, err
	}
	start, end := int64(s.OfsDepends), int64(s.LenHeader)
	if start <= end && end <= layer.Size && end-start <= limits.Tables {
		t.depends = table{start, make([]byte, end-start)}
		err = readAt(layer, t.depends.bytes, start)
	} else {
		// An editor has moved it past the header, where nothing tells its length. Its lists are always empty.
		t.depends = table{start, make([]byte, 4*int64(s.NumExports))}
	}
	for _, each := range t.inOrder() {
		t.originalSize += int64(len(each.bytes))
		t.originalEnd = max(t.originalEnd, min(each.origin+int64(len(each.bytes)), layer.Size))
	}
	return t, err
}

// readTable parses a table only to learn where its entries start and where it ends.
func readTable[Entry any, Parser interface {
	*Entry
	Read(*kaitai.Stream, *gen.PccPackage, *gen.PccPackage) error
}](layer *decompress.Layer, in *kaitai.Stream, s *summary, offset, count uint32) (t table, starts []int64, err error) {
	t.origin = int64(offset)
	if _, err := in.Seek(t.origin, io.SeekStart); err != nil {
		return t, nil, err
	}
	starts, entry := make([]int64, count), Parser(new(Entry))
	for i := range starts {
		starts[i], *entry = position(in)-t.origin, *new(Entry)
		if err := entry.Read(in, s.PccPackage, s.PccPackage); err != nil {
			return t, nil, err
		}
	}
	t.bytes = make([]byte, position(in)-t.origin)
	return t, starts, readAt(layer, t.bytes, t.origin)
}

// placeExport records an export's size and offset in its entry.
func (t *tables) placeExport(i int, offset, size int64) {
	const sizeField, offsetField = 32, 36
	entry := t.exports.bytes[t.exportEntries[i]:]
	le.PutUint32(entry[sizeField:], uint32(size))
	le.PutUint32(entry[offsetField:], uint32(offset))
}

// setHeaders writes the entries of the exports that a draft has added or changed, and keeps the bytes of the others.
func (t *tables) setHeaders(d *draft.Draft) {
	if d.Revision() == 0 {
		return
	}
	old, starts := t.exports.bytes, append(t.exportEntries, int64(len(t.exports.bytes)))
	t.exports.bytes, t.exportEntries = nil, nil
	for i := range d.Objects().NumExports() {
		t.exportEntries = append(t.exportEntries, int64(len(t.exports.bytes)))
		if h, isChanged := d.NewHeader(int32(i + 1)); isChanged {
			t.exports.bytes = appendHeader(t.exports.bytes, h, d.Objects().EngineNumber() != 3)
		} else {
			t.exports.bytes = append(t.exports.bytes, old[starts[i]:starts[i+1]]...)
		}
	}
	const emptyList = 4
	t.depends.bytes = append(t.depends.bytes, make([]byte, emptyList*(len(t.exportEntries)-d.Original.NumMembers))...)
}

// appendHeader leaves the export's size and offset to placeExport.
func appendHeader(out []byte, h draft.Header, hasComponents bool) []byte {
	fields := []any{h.Class, h.Super, h.Outer, h.Name, h.Archetype, h.ObjectFlags, uint32(0), uint32(0)}
	if hasComponents {
		fields = append(fields, uint32(len(h.Components)))
		for _, c := range h.Components {
			fields = append(fields, c.Name, c.Export-1)
		}
	}
	for _, field := range append(fields, h.ExportFlags, uint32(len(h.NetObjectCounts)), h.NetObjectCounts, h.PackageGUID, h.PackageFlags) {
		out, _ = binary.Append(out, le, field) // all have a fixed size
	}
	return out
}

// appendFrom adds a draft's names and imports.
func (t *tables) appendFrom(d *draft.Draft) error {
	p := d.Original.Package
	for _, text := range d.AddedNames() {
		if text == "" || strings.ContainsRune(text, 0) {
			return fmt.Errorf("%q cannot be a name: it is empty or holds a NUL", text)
		}
		t.names.bytes = appendString(t.names.bytes, text, p.GameNumber() == 3)
		// These are the flags of nearly every real name.
		switch p.EngineNumber() {
		case 1:
			t.names.bytes = le.AppendUint64(t.names.bytes, 0x0007001000000000)
		case 2:
			t.names.bytes = le.AppendUint32(t.names.bytes, 0xFFFFFFF2)
		}
	}
	for _, entry := range d.AddedImports() {
		var err error
		if t.imports.bytes, err = binary.Append(t.imports.bytes, le, entry); err != nil {
			return err
		}
	}
	return nil
}

func appendString(out []byte, text string, alwaysWide bool) []byte {
	text += "\x00"
	if narrow, err := charmap.ISO8859_1.NewEncoder().String(text); err == nil && !alwaysWide {
		return append(le.AppendUint32(out, uint32(len(narrow))), narrow...)
	}
	units := utf16.Encode([]rune(text))
	out = le.AppendUint32(out, uint32(-len(units)))
	for _, unit := range units {
		out = le.AppendUint16(out, unit)
	}
	return out
}

// describe makes the summary that of a package with the tables right after it,
// and returns where they end.
func (s *summary) describe(t *tables, d *draft.Draft) (end int64, err error) {
	if s.OfsThumbnails != 0 || s.NumImportGuids != 0 || s.NumExportGuids != 0 {
		return 0, fault.Unsupported("has thumbnails or guid tables, as only uncooked packages do; it cannot be saved")
	}
	end = int64(len(s.bytes))
	for i, field := range []string{"ofs_names", "ofs_imports", "ofs_exports", "ofs_depends"} {
		s.set(s.PccPackage, field, end)
		end += int64(len(t.inOrder()[i].bytes))
	}
	s.set(s.PccPackage, "len_header", end)
	if s.OfsGuids != 0 {
		s.set(s.PccPackage, "ofs_guids", end)
	}
	objects := d.Objects()
	s.set(s.PccPackage, "num_names", int64(objects.NumNames()))
	s.set(s.PccPackage, "num_imports", int64(objects.NumImports()))
	s.set(s.PccPackage, "num_exports", int64(objects.NumExports()))
	if n := len(s.Generations); n > 0 && objects.NumNames() > int(s.NumNames) {
		s.set(s.Generations[n-1], "num_names", int64(objects.NumNames()))
	}
	if n := len(s.Generations); n > 0 && objects.NumExports() > int(s.NumExports) {
		s.set(s.Generations[n-1], "num_exports", int64(objects.NumExports()))
	}
	return end, nil
}
