package text

import (
	"context"
	"errors"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/format/exports"
)

// A reader reads tables of one file, which share its limits.
type reader struct {
	limits  decompress.Limits
	decoder *tlk.Decoder // nil for sheets
	// repeated is how many bytes of its table's names all the entries would be
	// printed with, beyond the size of the file.
	repeated int64
}

func newReader(f *doc.File) *reader {
	r := &reader{limits: f.Limits()}
	if KindsOf(f.Original.File).Talk {
		size := max(exports.PlainSize(f.Original), int64(len(f.Whole)))
		r.decoder, r.repeated = tlk.NewDecoder(size, r.limits.Block, r.limits.Shared), -size
	}
	return r
}

func (r *reader) checkRepeated() error {
	if r.repeated > r.limits.Shared {
		return fault.OverLimit("shared", r.limits.Shared, "its lines would repeat %d bytes of paths", r.repeated)
	}
	return nil
}

// eachTable visits tables without their Entries. It passes the damage that it can read on from to damaged.
func eachTable(ctx context.Context, f *doc.File, parts []doc.Part, visit func(*Table) error, damaged func(error)) error {
	r := newReader(f)
	return f.Each(ctx, parts, func(p doc.Part, err error) error {
		if err != nil {
			damaged(err)
			return ctx.Err()
		}
		t, err := r.parse(ctx, p)
		if err == nil {
			err = visit(t)
		}
		switch {
		case errors.Is(err, fault.ErrCorrupt), errors.Is(err, fault.ErrUnsupported):
			damaged(locate(err, p))
			return nil
		case errors.Is(err, fault.ErrLimit):
			return locate(err, p)
		}
		return err
	})
}

func (r *reader) parse(ctx context.Context, p doc.Part) (*Table, error) {
	switch {
	case r.decoder == nil:
		return r.parseSheet(ctx, p)
	case p.Member == nil:
		return r.parseTalkFile(p)
	}
	return r.parseTalkExport(ctx, p)
}

// read returns a table with its Entries. With an error, it may have those that could be read.
func read(ctx context.Context, p doc.Part) (*Table, error) {
	r := newReader(p.File)
	t, err := r.parse(ctx, p)
	if err != nil {
		return nil, locate(err, p)
	}
	size := int64(0)
	return t, locate(t.store.each(ctx, func(e Entry) error {
		if size += int64(len(e.Text)); size > r.limits.Tables {
			return fault.OverLimit("tables", r.limits.Tables, "its text takes at least %d bytes", size)
		}
		t.Entries = append(t.Entries, e)
		return nil
	}), p)
}

func locate(err error, p doc.Part) error {
	if p.Member == nil {
		err = fault.InLayer(err, "file")
	}
	return p.Locate(err)
}
