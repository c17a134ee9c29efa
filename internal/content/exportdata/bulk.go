package exportdata

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"iter"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/specdoc"
	"example.com/kdump/internal/parse/parsed"
)

// A span is a node that can only be taken whole, from another package's document.
type span struct {
	*doc.Plain
	of    *document
	value parsed.Value
}

func (s span) Source() (*specdoc.Doc, parsed.Value) { return s.of.values, s.value }

// A bulk is bytes such as vertices, as one value. It is no [doc.Blob], since the
// ranges in which two meshes differ would fill pages and tell nothing.
type bulk struct {
	span
	// head is what says how to read the content, less any file offset.
	head, content []byte
}

func (b bulk) Matches(other doc.Node) bool {
	o, ok := other.(bulk)
	return ok && bytes.Equal(b.head, o.head) && bytes.Equal(b.content, o.content)
}

func (d *document) newBulk(step doc.Step, v parsed.Value, text string, head, content []byte) bulk {
	leaf := doc.NewLeaf(step, "bytes", text).With(doc.About{IsReadOnly: true, Description: v.Field.Doc})
	return bulk{span{leaf, d, v}, head, content}
}

// sumUp has a checksum so that a change shows even if the size stays.
func sumUp(data []byte) string {
	if len(data) == 0 {
		return "0 bytes"
	}
	return fmt.Sprintf("%s, checksum %d", plural.Count(len(data), "byte"), crc32.ChecksumIEEE(data))
}

func (d *document) bulk(step doc.Step, v parsed.Value) bulk {
	from := v.Start
	if items := v.Get("data"); items.Exists() { // without its count
		from = items.Start
	}
	content := d.Data[from:v.End]
	return d.newBulk(step, v, sumUp(content), d.Data[v.Start:from], content)
}

func (d *document) bulkRecord(step doc.Step, v parsed.Value, record *gen.PccTexture_BulkData) bulk {
	offset := v.Get("ofs_external")
	switch isUnused, _ := record.IsUnused(); { // a test of bits cannot fail
	case record.Data != nil:
		return d.newBulk(step, v, sumUp(record.Data), d.Data[v.Start:offset.Start], record.Data)
	case isUnused:
		return d.newBulk(step, v, "stripped", d.Data[v.Start:offset.Start], nil)
	}
	text := fmt.Sprintf("%s at %d of another file", plural.Count(int(record.LenData), "byte"), record.OfsExternal)
	return d.newBulk(step, v, text, d.Data[v.Start:v.End], nil)
}

// defaults shows a struct's default values as the properties that they are.
func (d *document) defaults(step doc.Step, v parsed.Value) doc.Node {
	list := props.ReaderOf(d.File).ReadDefaults(d.part.Member, d.Data, v.Start)
	if list.Err != nil || list.End != v.End {
		return d.bulk(step, v)
	}
	fields := list.Root().(doc.Indexed)
	at := func(i int) doc.Node { return readOnly{fields.At(i)} }
	return span{doc.NewLazy(step, doc.Whole, "defaults", fields.Len(), at), d, v}
}

// readOnly is a node of another kind, which no edit reaches here.
type readOnly struct{ doc.Node }

func (r readOnly) About() doc.About {
	about := doc.AboutOf(r.Node)
	about.IsReadOnly = true
	return about
}

func (r readOnly) Parts() iter.Seq[doc.Node] {
	return func(yield func(doc.Node) bool) {
		for part := range r.Node.Parts() {
			if !yield(readOnly{part}) {
				return
			}
		}
	}
}
