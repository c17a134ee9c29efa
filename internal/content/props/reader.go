package props

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/write/draft"
)

// A Reader reads the exports of one package, on one goroutine.
type Reader struct {
	archive *decompress.Archive
	limits  decompress.Limits
	objects *Objects
	frames  *layout.Reader // finds where the lists lie
	classes *classes.Set
	// root has the params of pcc_property, for its types to use.
	root  *gen.PccProperty
	draft *draft.Draft
	game  *game.Game
	// revision is the draft's when classes was made.
	revision int
	// keepsBytes has each value remember how it was stored.
	keepsBytes bool
	encoder    *encoder // made for the first edit
	// siftBy has the numbers of Sift.
	siftBy []int32
	// isShallow leaves arrays and structs nil.
	isShallow bool

	layouts   map[string]*commonStruct
	pathSizes map[Ref]int64
	targets   map[Ref]*target
	siblings  map[sibling]int32
	// textLeft is how much more text the properties may stand for. Without it, a
	// few bytes that name a long text could be repeated into any amount of output.
	textLeft int64
	// textSpent is by export, so that one which is read again counts once.
	textSpent map[int]int64
}

// NewReader returns the reader of a, which must be a package.
func NewReader(a *decompress.Archive, limits decompress.Limits) *Reader {
	return NewDraftReader(draft.New(a), limits)
}

// NewDraftReader returns a reader that also knows what a draft adds to the package's
// tables or changes in them, now or later. Give it the draft's bytes through Read.
func NewDraftReader(d *draft.Draft, limits decompress.Limits) *Reader {
	a := d.Original
	r := &Reader{archive: a, draft: d, objects: &Objects{d.Objects()}, frames: layout.NewReader(d.Objects(), limits), limits: limits.WithDefaults(), layouts: map[string]*commonStruct{}, textSpent: map[int]int64{}}
	r.textLeft = min(r.limits.Shared, 1<<60) + exports.PlainSize(a)
	r.root = gen.NewPccProperty(d.Names(), a.Package.EngineNumber() == 3)
	return r.UseGame(nil)
}

// UseGame has values typed by the class packages of g too. It returns r.
func (r *Reader) UseGame(g *game.Game) *Reader {
	r.game, r.classes, r.revision, r.pathSizes = g, classes.New(r.draft, g, r.limits), r.draft.Revision(), map[Ref]int64{}
	r.targets, r.siblings = map[Ref]*target{}, nil
	return r
}

// Classes returns the definitions that the package now reaches.
func (r *Reader) Classes() *classes.Set {
	r.followDraft()
	return r.classes
}

func (r *Reader) followDraft() {
	r.root.Names = append(r.root.Names[:r.archive.Package.NumNames()], r.draft.AddedNames()...)
	if r.revision != r.draft.Revision() {
		r.UseGame(r.game)
	}
}

// Each reads the members' properties in order. rest is the export's data from
// the end of the list, or nil if that was not found. A damaged export does not
// stop it; an error from visit does.
func (r *Reader) Each(ctx context.Context, members []*decompress.Member, visit func(e *Export, rest *kaitai.Stream) error) error {
	return exports.Each(ctx, r.archive, r.limits, members, func(m *decompress.Member, data []byte, err error) error {
		e := r.unread(m, data, exports.Locate(err, m))
		if err == nil {
			e = r.decode(m, data)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case r.textLeft < 0:
			return e.Err
		case e.End < 0:
			return visit(e, nil)
		}
		rest := r.stream(data)
		seek(rest, e.End)
		return visit(e, rest)
	})
}

// Sift is for a search for references or string ids, in a file that is not edited. From
// then on, a value whose bytes hold none of the numbers is left nil. Decoding costs
// several times what decompressing does.
func (r *Reader) Sift(numbers []int32) { r.siftBy = numbers }

func (r *Reader) wants(data Raw) bool {
	return r.siftBy == nil || slices.ContainsFunc(r.siftBy, data.Holds)
}

// Read reads the properties in data, which is what the export m holds.
func (r *Reader) Read(ctx context.Context, m *decompress.Member, data []byte) *Export {
	if ctx.Err() != nil {
		return r.unread(m, data, ctx.Err())
	}
	return r.decode(m, data)
}

func (r *Reader) unread(m *decompress.Member, data []byte, err error) *Export {
	return &Export{Member: m, Objects: r.objects, Data: data, Bounds: Bounds{End: -1}, Err: err, reader: r}
}

func (r *Reader) decode(m *decompress.Member, data []byte) *Export {
	e := &Export{Data: data}
	r.decodeInto(e, m)
	return e
}

// decodeInto fills in an export that has its Data.
func (r *Reader) decodeInto(e *Export, m *decompress.Member) {
	e.Member, e.Objects, e.reader = m, r.objects, r
	e.Bounds, e.Err = r.frames.Bounds(int32(m.Index), e.Data)
	r.read(e, false)
}

// ReadDefaults reads the list of properties at start in the data of a ScriptStruct,
// typed by that struct. The result's Bounds are those of that list.
func (r *Reader) ReadDefaults(m *decompress.Member, data []byte, start int64) *Export {
	r.followDraft()
	e, s := r.unread(m, data, nil), r.stream(data)
	e.Start = start
	seek(s, start)
	if e.Count, e.Err = layout.SkimProperties(s, r.root); e.Err == nil {
		e.End = position(s)
	}
	r.read(e, true)
	return e
}

// Bounds is where an export's properties lie.
type Bounds = layout.Bounds

func (r *Reader) stream(data []byte) *kaitai.Stream {
	return stream.FromBytes(data, stream.Options{MaxItems: r.limits.Count})
}

func (r *Reader) decoder(m *decompress.Member, data []byte) *decoder {
	return &decoder{Reader: r, window: data, valuesLeft: r.limits.Count, inClassDefault: r.entry(Ref(m.Index)).IsClassDefault}
}

// read decodes the list within the export's Bounds: its own, or the defaults of the struct that it defines.
func (r *Reader) read(e *Export, areDefaults bool) {
	defer func() { e.Err = exports.Locate(e.Err, e.Member) }()
	if e.Count == 0 { // as in most exports
		return
	}
	r.followDraft()
	s, d, in := r.stream(e.Data), r.decoder(e.Member, e.Data), r.classOf(e.Member)
	if areDefaults {
		d.inClassDefault, in = true, r.classes.Class(int32(e.Index))
	}
	seek(s, e.Start)
	r.textLeft += r.textSpent[e.Index]
	before := r.textLeft
	properties, overLimit := d.list(s, e.Count, owner{Type: in})
	r.textSpent[e.Index] = before - r.textLeft
	if e.Properties, e.Err = properties, cmp.Or(overLimit, d.damage, e.Err); overLimit != nil {
		e.End = -1
	}
}

func (r *Reader) classOf(m *decompress.Member) *classes.Type {
	return r.classes.Class(r.entry(Ref(m.Index)).Class)
}

// nameAndOuter takes a ref that is in range. A damaged name has no text.
func (r *Reader) nameAndOuter(ref Ref) (name Name, outer Ref) {
	entry := r.entry(ref)
	text, _ := r.objects.Name(entry.NameIndex, 0)
	return Name{text, entry.NameNumber}, Ref(entry.Outer)
}

// entry is empty for a ref that is no object.
func (r *Reader) entry(ref Ref) decompress.Entry {
	entry, _ := r.objects.Entry(int32(ref))
	return entry
}

// pathSize measures an object's path without building it. The package has
// bounded the paths of its exports, but not those of its imports.
func (r *Reader) pathSize(ref Ref) (int64, error) {
	size, known := r.pathSizes[ref]
	if !known {
		for at, depth := ref, int64(0); r.objects.Has(at) && depth < r.limits.Depth; depth++ {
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
