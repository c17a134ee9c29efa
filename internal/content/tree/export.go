package tree

import (
	"io"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// An exportReader lays out the exports of a package. No one spec can, so package
// props finds out what an export holds, and the fragments that it chose are
// parsed again with marks.
type exportReader struct {
	layouts    *layout.Reader
	properties *props.Reader
	root       *gen.PccProperty // has the params for the types of pcc_property
}

func (t *Tree) chooseForExport(l *Layer, m *decompress.Member) error {
	archive, err := t.file.ReadTables()
	if err != nil {
		return err
	}
	if t.reader == nil {
		names := make([]string, archive.Package.NumNames())
		for i := range names {
			names[i], _ = archive.Package.Name(uint32(i), 0)
		}
		root := gen.NewPccProperty(names, archive.Package.EngineNumber() == 3)
		t.reader = &exportReader{layout.NewReader(archive.Package, t.limits), props.NewReader(archive, t.limits).UseGame(t.game), root}
	}
	r := t.reader
	return exports.Each(t.ctx, archive, t.limits, []*decompress.Member{m}, func(m *decompress.Member, data []byte, err error) error {
		if err != nil {
			return err
		}
		e := r.properties.Read(t.ctx, m, data)
		l.Spec, l.host, l.knownDamage = "pcc_property", exports.Plain(archive).Name, e.Err
		l.parse = func(l *Layer) any {
			// It needs no budget: props has held the export to the limits, and it has no pointers.
			l.stream = stream.FromBytes(data, stream.Options{Lazy: true, MaxItems: l.limits.Count, MaxDepth: l.limits.Depth})
			return r.layOut(l.stream, e)
		}
		return t.ctx.Err()
	})
}

func (r *exportReader) layOut(s *kaitai.Stream, e *props.Export) *placedRecord {
	top := newRecord("export", "The data of an export.", "")
	if p := e.Prefix; p != nil {
		prefix := gen.NewPccExportPrefix(p.IsNewLayout, p.HasStack, p.IsComponent, p.IsTemplate, p.IsDominantLight)
		err := prefix.Read(s, nil, prefix)
		top.add(schema.Field{ID: "prefix"}, prefix, Range{End: position(s)})
		if err != nil {
			return top
		}
	}
	end := position(s)
	if e.Prefix != nil && e.End != e.Start { // a class has no list
		list := r.tagged(s, e.Start, e.Properties, e.End >= 0)
		end = list.end()
		top.add(schema.Field{ID: "properties", Doc: "Tagged properties. The one named None ends them."}, list, Range{Start: e.Start, End: end})
	}
	if e.End < 0 {
		top.addPayload("rest", "What could not be read as properties.", Range{Start: end, End: e.Size})
		top.fail(e.Err)
		return top
	}
	if body := r.binaryData(s, e); body != nil {
		end = position(s)
		spec, _, _ := strings.Cut(schema.Of(body).ID, ".")
		top.add(schema.Field{ID: strings.TrimPrefix(spec, "pcc_"), Doc: "The binary data of the export's class."}, body, Range{Start: e.End, End: end})
	}
	top.addPayload("rest", "Data of the export's class, which no spec describes.", Range{Start: end, End: e.Size})
	return top
}

// binaryData reads what follows an export's properties, if a layout fits that or its start.
func (r *exportReader) binaryData(s *kaitai.Stream, e *props.Export) any {
	in := r.layouts.Input(layout.Export{Ref: int32(e.Index), Data: e.Data, Origin: e.Offset()}, e.End)
	if _, _, err := parsed.Refs(in); err != nil || e.End == e.Size {
		return nil
	}
	seek(s, e.End)
	top, _ := schema.Lookup(in.Spec).ParseWith(s, in.Args) // its marks keep any error
	body := top.(*fragment.PccExportData).Body
	if texture, ok := body.(*fragment.PccMedia_Texture); ok { // which only works out the params of its one field
		return texture.Mips
	}
	return body
}

// Our streams know their position, and can seek to any that is not negative.
func position(s *kaitai.Stream) int64 { at, _ := s.Pos(); return at }
func seek(s *kaitai.Stream, to int64) { _, _ = s.Seek(to, io.SeekStart) }
