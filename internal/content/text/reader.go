package text

import (
	"context"
	"errors"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/write/draft"
)

// A reader reads the tables of one archive, which share its limits.
type reader struct {
	archive *decompress.Archive
	limits  decompress.Limits
	// properties and editor are for a package, and are made on first use.
	properties func() *props.Reader
	editor     func() *props.Editor
	decoder    *tlk.Decoder
	// repeated is how many bytes of its table's names all the entries would be
	// printed with, beyond the size of the file.
	repeated int64
}

func newReader(a *decompress.Archive) *reader {
	if a == nil {
		return &reader{limits: decompress.Limits{}.WithDefaults()}
	}
	return newDraftReader(draft.New(a))
}

func newDraftReader(d *draft.Draft) *reader {
	r := &reader{archive: d.Original, limits: d.Original.Options().Limits}
	if !d.Original.HasResourceTypes() {
		size := exports.PlainSize(d.Original)
		r.decoder, r.repeated = tlk.NewDecoder(size, r.limits.Block, r.limits.Shared), -size
		r.properties = sync.OnceValue(func() *props.Reader { return props.NewDraftReader(d, r.limits) })
		r.editor = sync.OnceValue(func() *props.Editor { return props.NewEditor(d, nil, r.limits) })
	}
	return r
}

func (r *reader) checkRepeated() error {
	if r.repeated > r.limits.Shared {
		return fault.OverLimit("shared", r.limits.Shared, "its lines would repeat %d bytes of paths", r.repeated)
	}
	return nil
}

func (r *reader) eachTable(ctx context.Context, members []*decompress.Member, visit func(*Table) error, damaged func(error)) error {
	one := func(m *decompress.Member, data []byte, err error) error {
		if err != nil {
			damaged(locate(err, m))
			return ctx.Err()
		}
		t, err := r.parse(ctx, m, data)
		if err == nil {
			err = visit(t)
		}
		if errors.Is(err, fault.ErrCorrupt) || errors.Is(err, fault.ErrUnsupported) {
			damaged(locate(err, m))
			return nil
		}
		if errors.Is(err, fault.ErrLimit) {
			return locate(err, m)
		}
		return err
	}
	if r.archive.IsPackage() {
		return exports.Each(ctx, r.archive, r.limits, members, one)
	}
	original, total := draft.New(r.archive), int64(0)
	for _, m := range members {
		if m != nil {
			total += m.Size
		}
	}
	if total > r.limits.Tables {
		return fault.OverLimit("tables", r.limits.Tables, "its text takes %d bytes", total)
	}
	for _, m := range members {
		data, err := r.bytes(ctx, original, m)
		if err := one(m, data, err); err != nil {
			return err
		}
	}
	return nil
}

// bytes is nil for a .tlk file that is as it was, which parse reads in place.
func (r *reader) bytes(ctx context.Context, d *draft.Draft, m *decompress.Member) ([]byte, error) {
	if m == nil {
		return d.Whole, nil
	}
	return d.Bytes(ctx, m, r.limits)
}

func (r *reader) parse(ctx context.Context, m *decompress.Member, data []byte) (*Table, error) {
	switch {
	case r.archive == nil || r.archive.HasResourceTypes():
		return r.parseSheet(ctx, m, data)
	case m == nil:
		return r.parseTalkFile(data)
	}
	return r.parseTalkExport(ctx, m, data)
}

func (r *reader) read(ctx context.Context, d *draft.Draft, m *decompress.Member) (*Table, error) {
	data, err := r.bytes(ctx, d, m)
	if err != nil {
		return nil, locate(err, m)
	}
	return r.load(ctx, m, data)
}

// load is parse, and also fills in the table's Entries.
func (r *reader) load(ctx context.Context, m *decompress.Member, data []byte) (*Table, error) {
	t, err := r.parse(ctx, m, data)
	if err != nil {
		return nil, locate(err, m)
	}
	size := int64(0)
	err = t.store.each(ctx, func(e Entry) error {
		size += int64(len(e.Text))
		if size > r.limits.Tables {
			return fault.OverLimit("tables", r.limits.Tables, "its text takes at least %d bytes", size)
		}
		t.Entries = append(t.Entries, e)
		return nil
	})
	if err != nil {
		return nil, locate(err, m)
	}
	return t, nil
}

// locate names the table that err is about.
func locate(err error, m *decompress.Member) error {
	switch {
	case m == nil:
		return fault.InLayer(err, "file")
	case m.Class != "":
		return exports.Locate(err, m)
	}
	return fault.InMember(err, m.Name)
}
