package tree

import (
	"io"
	"slices"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// An exportReader lays out the exports of a package. No one spec can, so package
// props finds out what an export holds, and the fragments that it chose are
// parsed again with marks.
type exportReader struct {
	pkg        *decompress.Package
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
		t.reader = &exportReader{archive.Package, props.NewReader(archive, t.limits).UseGame(t.game), root}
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
			l.stream = stream.FromBytes(data, stream.Options{Lazy: true, MaxItems: l.limits.Count})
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
	if id, start, parse := r.binaryPart(e); parse != nil {
		seek(s, start)
		value := parse(s)
		top.add(schema.Field{ID: id}, value, Range{Start: start, End: position(s)})
		end = max(end, position(s))
	}
	top.addPayload("rest", "Data of the export's class, which no spec describes.", Range{Start: end, End: e.Size})
	return top
}

// binaryPart returns the fragment that describes an export beyond its properties, if there is one.
// The marks of what it parses keep any error.
func (r *exportReader) binaryPart(e *props.Export) (id string, start int64, parse func(*kaitai.Stream) any) {
	trial := stream.FromBytes(e.Data, stream.Options{Lazy: true})
	definition := classes.Parser(r.pkg, int32(e.Index))
	switch {
	case e.End == e.Size && definition == nil:
	case slices.Contains(exports.TextureClasses, e.Class):
		fitting, _ := exports.ParseMips(r.pkg, stream.FromBytes(e.Data, stream.Options{MaxItems: maxTrialItems}), e.End)
		return "texture", e.End, reading(gen.NewPccTexture(fitting.HasSourceArt, fitting.HasGuid))
	case e.Class == "BioTlkFile":
		return "talk_table", e.End, reading(gen.NewPccTalkTable())
	case e.Class == "ShaderCache":
		newCache := func() *fragment.PccShaderCache {
			return fragment.NewPccShaderCache(e.Offset(), r.pkg.EngineNumber() == 1, r.pkg.EngineNumber() == 3)
		}
		seek(trial, e.End)
		if cache := newCache(); cache.Read(trial, nil, cache) == nil {
			return "shader_cache", e.End, reading(newCache())
		}
	case definition != nil && definition.Read(trial, nil, definition) == nil:
		return "definition", 0, reading(classes.Parser(r.pkg, int32(e.Index)))
	}
	return "", 0, nil
}

// maxTrialItems is more mips than any texture has.
const maxTrialItems = 1024

// reading returns a function that reads top, the top level of a spec.
func reading[Top interface {
	Read(*kaitai.Stream, kaitai.Struct, Top) error
}](top Top) func(*kaitai.Stream) any {
	return func(s *kaitai.Stream) any {
		_ = top.Read(s, nil, top)
		return top
	}
}

// Our streams know their position, and can seek to any that is not negative.
func position(s *kaitai.Stream) int64 { at, _ := s.Pos(); return at }
func seek(s *kaitai.Stream, to int64) { _, _ = s.Seek(to, io.SeekStart) }
