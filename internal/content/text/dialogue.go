// Package text finds the talk tables of a file, and prints their strings as
// CSV or JSON.
package text

import (
	"context"
	"errors"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/parse/stream"
)

// ErrNoTables is for a file that is sound, as far as was read, but has no talk table.
var ErrNoTables = errors.New("has no talk tables")

// A Line is an entry that has text.
type Line struct {
	tlk.Entry
	// Export is the table's export, or nil in a .tlk file.
	Export *decompress.Member
}

// Each yields the lines of a .tlk file or a package, in stored order. It passes
// the damage that it can read on from to damaged.
func Each(ctx context.Context, a *decompress.Archive, limits decompress.Limits, yield func(Line) error, damaged func(error)) error {
	limits = limits.WithDefaults()
	if a.Format == "tlk" {
		return fault.InLayer(eachInFile(ctx, a, limits, yield), "file")
	}
	members := exports.OfClass(a, "BioTlkFile")
	if len(members) == 0 {
		return ErrNoTables
	}
	size := exports.PlainSize(a)
	decoder := tlk.NewDecoder(size, limits.Block, limits.Shared)
	pathBytes := -size // every line repeats the path of its export
	return props.NewReader(a, limits).Each(ctx, members, func(e *props.Export, rest *kaitai.Stream) error {
		if e.Err != nil {
			damaged(e.Err)
		}
		if rest == nil {
			return nil
		}
		table, err := tlk.ReadExport(rest)
		if err == nil {
			if pathBytes += int64(table.Len()) * int64(len(e.Object)); pathBytes > limits.Shared {
				return fault.OverLimit("shared", limits.Shared, "its lines would repeat %d bytes of paths", pathBytes)
			}
			err = decoder.Each(ctx, table, func(entry tlk.Entry) error { return yield(Line{entry, e.Member}) })
		}
		if err = exports.Locate(err, e.Member); !errors.Is(err, fault.ErrCorrupt) {
			return err
		}
		damaged(err)
		return nil
	})
}

func eachInFile(ctx context.Context, a *decompress.Archive, limits decompress.Limits, yield func(Line) error) error {
	var layer *decompress.Layer
	for layer = range a.Layers() { // there is only the file itself
	}
	file, err := tlk.ReadFile(layer, layer.Size, stream.Bounded(layer.Size, limits.Tables, limits.Count))
	if err != nil {
		return err
	}
	table, err := file.Table(limits.Tables)
	if err != nil {
		return err
	}
	decoder := tlk.NewDecoder(layer.Size, limits.Block, limits.Shared)
	return decoder.Each(ctx, table, func(entry tlk.Entry) error { return yield(Line{Entry: entry}) })
}

// table names the half of a .tlk file that the line is in.
func (l Line) table() string {
	if l.Female {
		return "female"
	}
	return "male"
}
