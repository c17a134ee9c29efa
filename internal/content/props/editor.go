package props

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/write/draft"
)

// An Editor changes the properties of a package's exports in a draft. Each edit
// reads through the draft, so edits stack, and one that is refused leaves the
// export as it was. It is for one goroutine.
type Editor struct {
	// Warn, if set, is told of what was done but may not be what the user meant.
	Warn func(error)

	draft     *draft.Draft
	game      *game.Game
	reader    *Reader
	encoder   *encoder
	textLimit int64
	listed    map[*decompress.Member]*List
}

// NewEditor returns an editor of a package's draft. Values are checked against
// the classes that the package and g, which may be nil, declare.
func NewEditor(d *draft.Draft, g *game.Game, limits decompress.Limits) *Editor {
	r := NewDraftReader(d, limits).UseGame(g)
	r.keepsBytes = true
	return &Editor{draft: d, game: g, reader: r, encoder: newEncoder(d), textLimit: r.textLeft, listed: map[*decompress.Member]*List{}}
}

// Read returns an export with the changes so far. Damage within it is in its Err.
func (ed *Editor) Read(ctx context.Context, m *decompress.Member) (*Export, error) {
	data, err := ed.draft.Bytes(ctx, m, ed.reader.limits)
	if err != nil {
		return nil, exports.Locate(err, m)
	}
	ed.reader.textLeft = ed.textLimit // or the limit would be one on the number of edits
	return ed.reader.Read(ctx, m, data), nil
}

// Set gives the property at a path such as "Links[2].Target" a value, spelled as
// props shows it. What is missing on the way is added, and so is the element
// just past the end of an array.
func (ed *Editor) Set(ctx context.Context, m *decompress.Member, path, text string) ([]Change, error) {
	return ed.editPath(ctx, m, path, formTyped, text)
}

// Unset removes a property, which brings back its default, or an element of an array.
func (ed *Editor) Unset(ctx context.Context, m *decompress.Member, path string) ([]Change, error) {
	before, err := ed.Read(ctx, m)
	if err != nil {
		return nil, err
	}
	changes, err := ed.editPath(ctx, m, path, formRemoved, "")
	// Leaf by leaf, all the elements that move up would seem to have changed.
	if steps, _ := parsePath(path); err == nil && steps[len(steps)-1].hasIndex {
		if removed := follow(before, steps); removed != nil {
			changes = []Change{{Export: m, Property: path, Old: before.Objects.Show(removed)}}
		}
	}
	return changes, err
}

func (ed *Editor) editPath(ctx context.Context, m *decompress.Member, path string, f form, text string) ([]Change, error) {
	steps, err := parsePath(path)
	if err != nil {
		return nil, err
	}
	last := &steps[len(steps)-1]
	last.form, last.text = f, text
	return ed.edit(ctx, m, patchOf(steps), nil)
}

// Replace gives an export the properties that a line of JSON lists.
func (ed *Editor) Replace(ctx context.Context, list *List) ([]Change, error) {
	m, err := list.export(ed.draft.Original)
	if err != nil {
		return nil, list.locate(err)
	}
	if first := ed.listed[m]; first != nil && first != list && first.source == list.source {
		return nil, list.locate(fmt.Errorf("export %d (%s) is on line %d too", m.Index, m.Object, first.Line))
	}
	ed.listed[m] = list
	properties, err := list.parse()
	if err != nil {
		return nil, list.locate(err)
	}
	if warn := ed.Warn; warn != nil {
		ed.Warn = func(err error) { warn(list.locate(err)) }
		defer func() { ed.Warn = warn }()
	}
	changes, err := ed.edit(ctx, m, properties, nil)
	return changes, list.locate(err)
}

// Put sets and removes properties at the top of an export's list, unchecked, for
// callers that know their types. A value is a bool, an int64, a float32, a string or a Name.
func (ed *Editor) Put(ctx context.Context, m *decompress.Member, set []Property, remove ...string) ([]Change, error) {
	e, err := ed.Read(ctx, m)
	if err != nil {
		return nil, err
	}
	list := slices.DeleteFunc(slices.Clone(e.Properties), func(p Property) bool {
		return slices.ContainsFunc(remove, func(name string) bool { return strings.EqualFold(name, p.Name.String()) })
	})
	for _, p := range set {
		places := placesOf(list)[placeOf(p.Name.String(), p.ArrayIndex)]
		if places == nil {
			list = append(list, p)
		}
		for _, i := range places {
			if list[i].Type == p.Type && p.Of.Text == "" {
				p.Of = list[i].Of
			}
			if list[i].Type != p.Type || !equal(p.Value, list[i].Value) {
				list[i] = p
			}
		}
	}
	return ed.store(ctx, e, list)
}

func (ed *Editor) edit(ctx context.Context, m *decompress.Member, g *given, from *Objects) (_ []Change, err error) {
	rewind := ed.draft.MarkTables()
	defer func() {
		if err != nil {
			rewind()
		}
	}()
	e, err := ed.Read(ctx, m)
	if err != nil {
		return nil, err
	}
	b := &builder{Editor: ed, export: e, from: from, valuesLeft: ed.reader.limits.Count}
	b.inherited = func(p Property) any { return ed.inherited(ctx, m, p) }
	list, same, err := b.list(g, e.Properties, owner{Type: ed.reader.classOf(m)}, nil)
	switch {
	case same:
		rewind()
		return nil, nil
	case err != nil && e.End > e.Start: // otherwise store has the better reason
		return nil, exports.Locate(err, m)
	}
	changes, err := ed.store(ctx, e, list)
	for _, name := range repeatedInData[m.Class] {
		if slices.ContainsFunc(changes, func(c Change) bool { return c.Property == name || strings.HasPrefix(c.Property, name+"[") }) {
			b.warn(fmt.Errorf("%s describes the export's binary data, which has not changed with it", name))
		}
	}
	return changes, err
}

var textureShape = []string{"SizeX", "SizeY", "Format"}

// repeatedInData lists by class the properties that are only sound along with the binary data.
var repeatedInData = map[string][]string{
	"Texture2D": textureShape, "LightMapTexture2D": textureShape, "ShadowMapTexture2D": textureShape,
	"TerrainWeightMapTexture": textureShape, "TextureFlipBook": textureShape,
	"BioTlkFile": {"m_nHashTableSize"}, "AnimSequence": {"CompressedTrackOffsets"},
}

func (b *builder) warn(err error) {
	if b.Warn != nil {
		b.Warn(exports.Locate(err, b.export.Member))
	}
}

// store puts a list in the place of an export's own, and says what has changed.
func (ed *Editor) store(ctx context.Context, old *Export, list []Property) ([]Change, error) {
	switch {
	case old.End < 0:
		return nil, old.Err
	case old.End == old.Start:
		return nil, exports.Locate(errors.New("it has no properties; those of a class are in the export whose name starts with Default__"), old.Member)
	}
	data := slices.Clone(old.Data[:old.Start])
	for i := range list {
		data = ed.encoder.tag(data, &list[i])
	}
	const noneSize = 8
	data = append(data, old.Data[old.End-noneSize:]...)
	if bytes.Equal(data, old.Data) {
		return nil, nil
	}
	e := ed.reader.Read(ctx, old.Member, data)
	if e.End < 0 || e.Err != nil && old.Err == nil {
		return nil, e.Err
	}
	if e.Start != old.Start {
		return nil, exports.Locate(errors.New("its new properties could not be told from what comes before them"), old.Member)
	}
	ed.draft.SetBytes(old.Member, data)
	changes := compare(withoutTagsOf(old, e), withoutTagsOf(e, old), (*Leaf).Shown)
	if changes == nil {
		order := func(e *Export) string { return strings.Join(labels(e.Properties), ", ") }
		changes = []Change{{old.Member, "(order or form)", order(old), order(e)}}
	}
	return changes, nil
}

// withoutTagsOf leaves out the properties that other has byte for byte, which are most.
func withoutTagsOf(e, other *Export) *Export {
	shared := map[string]int{}
	for _, p := range other.Properties {
		shared[string(p.stored)]++
	}
	rest := *e
	rest.Properties = slices.DeleteFunc(slices.Clone(e.Properties), func(p Property) bool {
		shared[string(p.stored)]--
		return shared[string(p.stored)] >= 0
	})
	return &rest
}
