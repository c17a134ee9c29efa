package pcc

import (
	"slices"

	"example.com/kdump/decompress"
)

// Unplace returns an export's binary data, which begins at start, with the file
// offsets in it counted from there: the same bytes wherever the export lies.
// fields are the positions of those offsets in the result. export is m's content, or a changed one.
func Unplace(a *decompress.Archive, m *decompress.Member, export []byte, start int64) (data []byte, fields []int) {
	data = export[start:]
	find := finderOf(m.Class)
	if entry, _ := a.Package.Entry(int32(m.Index)); find == nil || entry.IsClassDefault || len(data) == 0 {
		return data, nil
	}
	origins := []int64{m.Offset() + m.Size - int64(len(export)), m.Offset()}
	// Offsets that cannot be found stay as they are, and so count as content.
	pointers, _ := find(&binaryData{a.Package, a.Options().Limits, m.Class, export, start, origins})
	data = slices.Clone(data)
	for _, p := range pointers {
		le.PutUint32(data[p.field-start:], uint32(p.target-start))
		fields = append(fields, int(p.field-start))
	}
	slices.Sort(fields)
	return data, fields
}
