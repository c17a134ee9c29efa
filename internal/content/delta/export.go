package delta

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/pcc"
)

// An Export is a prefix, properties and binary data.
type Export struct {
	*props.Export
	In *Package
	// Binary is the data from End on, with its file offsets counted from there.
	Binary []byte
	// Offsets are the places of those in Binary.
	Offsets []int
}

// Read reads one of the package's exports.
func (p *Package) Read(ctx context.Context, m *decompress.Member) (*Export, error) {
	data, err := draft.New(p.Archive).Bytes(ctx, m, p.Options().Limits)
	if err != nil {
		return nil, exports.Locate(err, m)
	}
	return p.Parse(ctx, m, data), ctx.Err()
}

// Parse is Read for other bytes of an export, such as those of an extracted file.
func (p *Package) Parse(ctx context.Context, m *decompress.Member, data []byte) *Export {
	e := &Export{Export: p.reader.Read(ctx, m, data), In: p}
	if e.End >= 0 {
		e.Binary, e.Offsets = pcc.Unplace(p.Archive, m, data, e.End)
	}
	return e
}

// Level prepares versions of an export for comparing: if the properties of any
// cannot be read, all are nothing but binary data.
func Level(versions ...*Export) {
	if !slices.ContainsFunc(versions, func(e *Export) bool { return e.End < 0 }) {
		return
	}
	for _, e := range versions {
		e.Properties, e.Bounds = nil, props.Bounds{}
		e.Binary, e.Offsets = pcc.Unplace(e.In.Archive, e.Member, e.Data, 0)
	}
}

var mediaClasses = append([]string{"BioTlkFile", "SoundNodeWave", "TextureMovie", "WwiseBank", "WwiseStream"}, exports.TextureClasses...)

// MayHoldNumbers is false if the binary data is known to have no number of a name or an object.
func (e *Export) MayHoldNumbers() bool { return e.End == 0 || !slices.Contains(mediaClasses, e.Class) }

// TableSize is the property that only repeats the size of an export's dialogue.
const TableSize = "m_nHashTableSize"

// prefixIn resolves what comes before the properties by the tables of p.
func (e *Export) prefixIn(p *Package) (facts []fact) {
	prefix := e.Prefix
	if prefix == nil {
		return nil
	}
	if s := prefix.Stack; s != nil {
		state := fmt.Sprintf("%s in %s, %x %d %d %d %d", p.path(s.StateNode), p.path(s.Node), s.ProbeMask, s.OldLatentAction, s.LatentAction, s.StateCount, s.CodeOffset)
		facts = append(facts, fact{"script stack", state})
	}
	if prefix.ShadowMap != nil {
		size := 4 + 2*int64(prefix.ShadowMap.SampleCount)
		facts = append(facts, fact{"shadow map", fmt.Sprintf("%d bytes, CRC-32 %08x", size, crc32.ChecksumIEEE(e.Data[:min(size, e.Start)]))})
	}
	if prefix.IsComponent {
		facts = append(facts, fact{"template owner class", p.path(prefix.TemplateOwnerClass)})
	}
	if name := prefix.TemplateName; name != nil {
		facts = append(facts, fact{"template name", p.name(name.Index, name.Number)})
	}
	return append(facts, fact{"net index", fmt.Sprint(prefix.NetIndex)})
}

// Prefixes compares what comes before the properties of two exports.
func Prefixes(old, new *Export) []Detail {
	return compareFacts(Header, old.prefixIn(old.In), new.prefixIn(new.In))
}

// KeepsPrefix reports whether the bytes before an export's properties mean the same in the new package.
func (p *Pair) KeepsPrefix(old *Export) bool {
	return slices.Equal(old.prefixIn(p.Old), old.prefixIn(p.New))
}

// Align returns the binary data of new as it would be in the place and the numbering of old.
func (p *Pair) Align(old, new *Export) []byte {
	if len(old.Binary) != len(new.Binary) || bytes.Equal(old.Binary, new.Binary) {
		return new.Binary
	}
	aligned := bytes.Clone(new.Binary)
	// An offset that a tool has left stale is found only in the other version.
	for _, at := range slices.Concat(old.Offsets, new.Offsets) {
		_, inOld := slices.BinarySearch(old.Offsets, at)
		_, inNew := slices.BinarySearch(new.Offsets, at)
		if inOld != inNew {
			copy(aligned[at:at+numberSize], old.Binary[at:])
		}
	}
	if !new.MayHoldNumbers() {
		return aligned
	}
	return p.undoRenumbering(old.Binary, aligned)
}

// SameBinary reports whether two exports have the same binary data, wherever they lie.
func (p *Pair) SameBinary(old, new *Export) bool { return bytes.Equal(old.Binary, p.Align(old, new)) }

// Contents compares all that two exports hold.
func (p *Pair) Contents(ctx context.Context, old, new *Export) ([]Detail, error) {
	Level(old, new)
	details := append(Prefixes(old, new), p.Properties(old, new)...)
	aligned := p.Align(old, new)
	if bytes.Equal(old.Binary, aligned) {
		return details, nil
	}
	ranges, err := CompareBytes(ctx, bytes.NewReader(old.Binary), bytes.NewReader(aligned), new.End)
	for i, d := range ranges {
		if d.Kind == Header {
			ranges[i].Where = "size of the binary data"
		}
	}
	if slices.Contains(exports.TextureClasses, new.Class) {
		ranges = asPixels(ranges)
	}
	return append(details, ranges...), err
}
