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
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/write/draft"
)

// A Reader reads the exports of one package, on one goroutine.
type Reader struct {
	archive *decompress.Archive
	limits  decompress.Limits
	objects *Objects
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
	// siftBy has the numbers of EachHolding while it runs.
	siftBy []int32

	layouts   map[string]*layout
	pathSizes map[Ref]int64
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
// tables or changes in them, now or later. Give it the draft's bytes through Read or Bounds.
func NewDraftReader(d *draft.Draft, limits decompress.Limits) *Reader {
	a := d.Original
	r := &Reader{archive: a, draft: d, objects: &Objects{d.Objects()}, limits: limits.WithDefaults(), layouts: map[string]*layout{}, textSpent: map[int]int64{}}
	r.textLeft = min(r.limits.Shared, 1<<60) + exports.PlainSize(a)
	r.root = gen.NewPccProperty(d.Names(), a.Package.EngineNumber() == 3)
	return r.UseGame(nil)
}

// UseGame has values typed by the class packages of g too. It returns r.
func (r *Reader) UseGame(g *game.Game) *Reader {
	r.game, r.classes, r.revision, r.pathSizes = g, classes.New(r.draft, g, r.limits), r.draft.Revision(), map[Ref]int64{}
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
	return r.EachHolding(ctx, members, nil, visit)
}

// EachHolding is Each for the exports whose bytes hold one of the numbers, which
// are references or string ids; if that is nil, for all. Within them, a value that
// holds none may be left nil. Decoding costs several times what decompressing
// does, so this is how to search for uses.
func (r *Reader) EachHolding(ctx context.Context, members []*decompress.Member, numbers []int32, visit func(e *Export, rest *kaitai.Stream) error) error {
	r.siftBy = numbers
	defer func() { r.siftBy = nil }()
	return exports.Each(ctx, r.archive, r.limits, members, func(m *decompress.Member, data []byte, err error) error {
		if err == nil && !r.wants(data) {
			return nil
		}
		e := r.unread(m, data, err)
		var rest *kaitai.Stream
		if err == nil {
			rest = r.read(e)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		e.Err = exports.Locate(e.Err, m)
		if r.textLeft < 0 {
			return e.Err
		}
		return visit(e, rest)
	})
}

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
	r.textLeft += r.textSpent[m.Index]
	before, e := r.textLeft, r.unread(m, data, nil)
	r.read(e)
	if spent := before - r.textLeft; spent > 0 || r.textSpent[m.Index] > 0 {
		r.textSpent[m.Index] = spent
	}
	e.Err = exports.Locate(e.Err, m)
	return e
}

// ReadDefaults reads the list of properties at start in the data of a ScriptStruct,
// typed by that struct. The result's Bounds are those of that list.
func (r *Reader) ReadDefaults(m *decompress.Member, data []byte, start int64) *Export {
	r.followDraft()
	e, s, d := r.unread(m, data, nil), r.stream(data), r.decoder(m, data)
	d.inClassDefault, e.Start = true, start
	seek(s, start)
	count, err := d.skim(s)
	if err == nil {
		e.End = position(s)
		seek(s, start)
		e.Properties, err = d.list(s, count, owner{Type: r.classes.Class(int32(m.Index))})
	}
	e.Err = exports.Locate(cmp.Or(err, d.damage), m)
	return e
}

// Bounds is where an export's properties lie. Its binary data starts at End.
type Bounds struct {
	// Prefix is what comes before them. It is nil in an export without data.
	Prefix *gen.PccExportPrefix
	// End is -1 if it was not found, and equals Start in a class, which has no list.
	Start, End int64
	count      int
}

// Bounds finds the properties in data without decoding them. With an error, End is -1.
func (r *Reader) Bounds(m *decompress.Member, data []byte) (Bounds, error) {
	r.followDraft()
	b, err := r.decoder(m, data).bounds(r.stream(data), m)
	return b, exports.Locate(err, m)
}

func (r *Reader) stream(data []byte) *kaitai.Stream {
	return stream.FromBytes(data, stream.Options{MaxItems: r.limits.Count})
}

func (r *Reader) decoder(m *decompress.Member, data []byte) *decoder {
	return &decoder{Reader: r, window: data, valuesLeft: r.limits.Count, inClassDefault: r.entry(Ref(m.Index)).IsClassDefault}
}

func (r *Reader) read(e *Export) *kaitai.Stream {
	r.followDraft()
	s, d := r.stream(e.Data), r.decoder(e.Member, e.Data)
	b, err := d.bounds(s, e.Member)
	e.Prefix, e.Start, e.Err = b.Prefix, b.Start, err
	if b.count > 0 { // most exports have no properties
		seek(s, b.Start)
		properties, overLimit := d.list(s, b.count, owner{Type: r.classOf(e.Member)})
		if overLimit != nil {
			e.Err = overLimit
			return nil
		}
		e.Properties, e.Err = properties, cmp.Or(d.damage, err)
	}
	if err != nil {
		return nil
	}
	e.End = b.End
	return s
}

func (r *Reader) classOf(m *decompress.Member) *classes.Type {
	return r.classes.Class(r.entry(Ref(m.Index)).Class)
}

// bounds returns the first list that follows one of the prefixes. If there is
// none, it returns the longest beginning of one, and why that does not go on.
func (d *decoder) bounds(s *kaitai.Stream, m *decompress.Member) (longest Bounds, failed error) {
	if len(d.window) == 0 {
		return Bounds{}, nil
	}
	for _, prefix := range d.prefixes(m) {
		seek(s, 0)
		err := prefix.Read(s, nil, prefix)
		b := Bounds{Prefix: prefix, Start: position(s), End: -1}
		if err == nil && d.entry(Ref(m.Index)).Class != 0 { // a class has no list
			b.count, err = d.skim(s)
		}
		if err == nil {
			b.End = position(s)
			return b, nil
		}
		if failed == nil || b.count > longest.count {
			longest, failed = b, err
		}
	}
	return longest, failed
}

// prefixes returns what may come before an export's list, the likelier first.
// Only the ancestry of its class would tell, and a package does not have that.
func (r *Reader) prefixes(m *decompress.Member) []*gen.PccExportPrefix {
	entry := r.entry(Ref(m.Index))
	plain := gen.NewPccExportPrefix(r.root.IsNewLayout, entry.HasStack && entry.Class != 0, false, false, false)
	if entry.HasStack || entry.IsClassDefault || entry.Class == 0 {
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
