package props

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/parse/stream"
)

// A Reader reads the exports of one package, on one goroutine.
type Reader struct {
	archive *decompress.Archive
	limits  decompress.Limits
	// root has the params of pcc_property, for its types to use.
	root *gen.PccProperty
	tag  gen.PccProperty // reused by nextTag

	declared  *declarations // nil until an export's class is in the package
	pathSizes map[Ref]int64
	// textLeft is how much more text the properties may stand for. Without it, a
	// few bytes that name a long text could be repeated into any amount of output.
	textLeft int64
}

// NewReader returns the reader of a, which must be a package.
func NewReader(a *decompress.Archive, limits decompress.Limits) *Reader {
	r := &Reader{archive: a, limits: limits.WithDefaults(), pathSizes: map[Ref]int64{}}
	r.textLeft = min(r.limits.Shared, 1<<60) + exports.PlainSize(a)
	tables := a.Package.Tables
	isNewLayout, _ := tables.IsNewLayout() // a comparison cannot fail
	names := make([]string, tables.NumNames)
	for i := range names {
		names[i], _ = a.Package.Name(uint32(i), 0)
	}
	r.root = gen.NewPccProperty(names, isNewLayout)
	return r
}

// Each reads the members' properties in order. rest is the export's data from
// the end of the list, or nil if that was not found. A damaged export does not
// stop it; an error from visit does.
func (r *Reader) Each(ctx context.Context, members []*decompress.Member, visit func(e *Export, rest *kaitai.Stream) error) error {
	return exports.Each(ctx, r.archive, r.limits, members, func(m *decompress.Member, data []byte, err error) error {
		e := &Export{Member: m, End: -1, Err: err}
		var rest *kaitai.Stream
		if err == nil {
			rest = r.read(ctx, e, data)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if e.Err = exports.Locate(e.Err, m); r.textLeft < 0 {
			return e.Err
		}
		return visit(e, rest)
	})
}

func (r *Reader) read(ctx context.Context, e *Export, data []byte) *kaitai.Stream {
	s := stream.FromBytes(data, stream.Options{MaxItems: r.limits.Count})
	entry := r.entry(Ref(e.Index))
	switch {
	case len(data) == 0:
	case entry.Class == 0: // a class has no list
		prefix := gen.NewPccExportPrefix(r.root.IsNewLayout, false, false, false, false)
		if e.Err = prefix.Read(s, nil, prefix); e.Err != nil {
			return nil
		}
	default:
		if entry.Class > 0 && r.declared == nil {
			r.declared = r.readDeclarations(ctx)
		}
		d := &decoder{Reader: r, valuesLeft: r.limits.Count}
		start, count, err := d.findList(s, r.prefixes(e.Member))
		if count == 0 && err == nil {
			break // most exports have no properties, and s is at the list's end
		}
		seek(s, start)
		properties, overLimit := d.list(s, count, Ref(entry.Class))
		if overLimit != nil {
			e.Err = overLimit
			return nil
		}
		if e.Properties, e.Err = properties, cmp.Or(d.damage, err); err != nil {
			return nil
		}
	}
	e.End = position(s)
	return s
}

// prefixes returns what may come before an export's list, the likelier first.
// Only the ancestry of its class would tell, and a package does not have that.
func (r *Reader) prefixes(m *decompress.Member) []*gen.PccExportPrefix {
	entry := r.entry(Ref(m.Index))
	plain := gen.NewPccExportPrefix(r.root.IsNewLayout, entry.HasStack, false, false, false)
	if entry.HasStack || entry.IsClassDefault {
		return []*gen.PccExportPrefix{plain}
	}
	isTemplate := false
	for outer := Ref(entry.Outer); outer != 0 && !isTemplate; {
		var name Name
		name, outer = r.nameAndOuter(outer)
		isTemplate = strings.HasPrefix(name.Text, "Default__")
	}
	isLight := m.Class == "DominantDirectionalLightComponent" || m.Class == "DominantSpotLightComponent"
	both := []*gen.PccExportPrefix{plain, gen.NewPccExportPrefix(r.root.IsNewLayout, false, true, isTemplate, isLight)}
	if strings.HasSuffix(m.Class, "Component") || strings.HasPrefix(m.Class, "Distribution") {
		slices.Reverse(both)
	}
	return both
}

// findList returns the first list that follows one of the prefixes. If there is
// none, it returns the longest beginning of one, and why that does not go on.
func (d *decoder) findList(s *kaitai.Stream, prefixes []*gen.PccExportPrefix) (start int64, count int, failed error) {
	for _, prefix := range prefixes {
		seek(s, 0)
		err := prefix.Read(s, nil, prefix)
		at, n := position(s), 0
		if err == nil {
			n, err = d.skim(s)
		}
		if err == nil {
			return at, n, nil
		}
		if failed == nil || n > count {
			start, count, failed = at, n, err
		}
	}
	return start, count, failed
}

// Outermost returns the first name in the path of an export that could be read.
func (r *Reader) Outermost(m *decompress.Member) (name Name) {
	for ref := Ref(m.Index); ref != 0; {
		name, ref = r.nameAndOuter(ref)
	}
	return name
}

// nameAndOuter takes a ref that is in range. A damaged name has no text.
func (r *Reader) nameAndOuter(ref Ref) (name Name, outer Ref) {
	entry := r.entry(ref)
	text, _ := r.archive.Package.Name(entry.NameIndex, 0)
	return Name{text, entry.NameNumber}, Ref(entry.Outer)
}

// entry is empty for a ref that is no object.
func (r *Reader) entry(ref Ref) decompress.Entry {
	entry, _ := r.archive.Package.Entry(int32(ref))
	return entry
}

func (r *Reader) isObject(ref Ref) bool {
	_, ok := r.archive.Package.Entry(int32(ref))
	return ok
}

// pathSize measures an object's path without building it. The package has
// bounded the paths of its exports, but not those of its imports.
func (r *Reader) pathSize(ref Ref) (int64, error) {
	size, known := r.pathSizes[ref]
	if !known {
		for at, depth := ref, int64(0); r.isObject(at) && depth < r.limits.Depth; depth++ {
			var name Name
			name, at = r.nameAndOuter(at)
			size += int64(len(name.Text)) + 1
		}
		r.pathSizes[ref] = size
	}
	if size > r.limits.Block {
		return 0, fault.OverLimit("block", r.limits.Block, "refers to an object whose path takes %d bytes", size)
	}
	return size, nil
}

// Streams over bytes know their position, and can seek to any that they have had.
func position(s *kaitai.Stream) int64 { at, _ := s.Pos(); return at }
func seek(s *kaitai.Stream, to int64) { _, _ = s.Seek(to, io.SeekStart) }
func remaining(s *kaitai.Stream) int64 {
	size, _ := stream.Size(s)
	return size - position(s)
}

func isLimit(err error) bool { return errors.Is(err, fault.ErrLimit) }
