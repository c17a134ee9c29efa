// Package pcc saves a Mass Effect package. It lays the package out again as
// BioWare's tools do: summary, tables, then the exports back to back. No name,
// import or export changes its number.
package pcc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/write/draft"
)

// A Layout is a package that is ready to be written.
type Layout struct {
	// Warnings tell what the new package does not take over.
	Warnings []error

	summary *summary
	plain   plainPackage
	file    *decompress.Layer // the original, as stored
	trailer span              // in file
	workers int

	// encoding is nil for a package that is written without chunks.
	encoding    *encoding
	compression gen.PccPackage_Compression
	chunks      []span
	oldBlocks   map[span]decompress.Block
}

// Plan lays a draft out, for a file of the name output. It reads only the tables
// and those exports that move and may hold offsets.
func Plan(ctx context.Context, d *draft.Draft, output string) (l *Layout, err error) {
	a, options := d.Original, d.Original.Options()
	defer func() { err = fault.InFile(err, options.Name) }()
	if len(d.Removed()) > 0 || slices.ContainsFunc(d.Added, func(a draft.Addition) bool { return a.Member == nil }) {
		return nil, errors.New("a file cannot be added to a package as an export, and no export can be left out: other data holds their numbers")
	}
	if err := cmp.Or(a.Problems().Err(), refuseSharedMips(ctx, a, output)); err != nil {
		return nil, err
	}
	l = &Layout{workers: cmp.Or(options.Workers, runtime.GOMAXPROCS(0))}
	var plain *decompress.Layer
	for plain, err = range a.Layers() {
		if err != nil {
			return nil, err
		}
		l.file = cmp.Or(l.file, plain)
	}
	if l.summary, err = readSummary(plain, options.Limits); err != nil {
		return nil, err
	}
	tables, err := readTables(plain, l.summary, options.Limits)
	if err != nil {
		return nil, err
	}
	if err := tables.appendFrom(d); err != nil {
		return nil, err
	}
	tables.setHeaders(d)
	tablesEnd, err := l.summary.describe(tables, d)
	if err != nil {
		return nil, err
	}
	placed, end := placeExports(d, tablesEnd)
	if err := checkSize(a, plain, end); err != nil {
		return nil, err
	}
	if err := findPointers(ctx, d, placed); err != nil {
		return nil, err
	}
	l.assemble(a, plain, tables, placed)
	if plain != l.file {
		err = l.planChunks(plain, span{int64(len(l.summary.bytes)), tablesEnd - int64(len(l.summary.bytes))}, placed, options.Limits)
	}
	return l, err
}

func checkSize(a *decompress.Archive, plain *decompress.Layer, size int64) error {
	// Room for the block tables, and for blocks that grow a little.
	const largest = math.MaxInt32 - math.MaxInt32/64
	if limit, again := a.Options().Limits.Shared, a.MemberSize-plain.Size; again > limit {
		return fault.OverLimit("shared", limit, "its exports share bytes, and %d would be written again", again)
	}
	if size > largest {
		return fmt.Errorf("would take %d bytes, but a package must stay under 2 GiB", size)
	}
	return nil
}

// assemble makes the new plain package, and finds what the original has beyond its parts.
func (l *Layout) assemble(a *decompress.Archive, original *decompress.Layer, t *tables, placed []placement) {
	l.plain.original = original
	for i, export := range placed {
		t.placeExport(i, export.offset, export.size)
	}
	l.plain.put(0, l.summary.bytes)
	for _, table := range t.inOrder() {
		l.plain.put(table.origin, table.bytes)
	}
	end := t.originalEnd
	for _, export := range placed {
		l.plain.appendExport(export)
	}
	for _, m := range a.Members() {
		if m.Size > 0 {
			end = max(end, m.Offset()+m.Size)
		}
	}
	if original == l.file {
		l.trailer = span{end, l.file.Size - end}
	} else {
		end = original.Size
	}
	if unused := end - int64(len(l.summary.bytes)) - t.originalSize - a.MemberSize; unused > 0 {
		l.Warnings = append(l.Warnings, fmt.Errorf("%s: left out %s that no table or export uses", a.Options().Name, plural.Count(unused, "byte")))
	}
}

// planChunks prepares to compress the package as its original is.
func (l *Layout) planChunks(original *decompress.Layer, tables span, placed []placement, limits decompress.Limits) error {
	stored, err := readSummary(l.file, limits)
	if err != nil {
		return err
	}
	l.oldBlocks = map[span]decompress.Block{}
	for _, block := range original.Blocks() {
		l.oldBlocks[span{block.Offset, block.Size}] = block
	}
	var end int64
	for _, entry := range stored.Chunks {
		// The chunk's own sizes count: some tools put a wrong one in the table.
		chunk, err := entry.Chunk()
		if err != nil {
			return err
		}
		head, _ := chunk.LenHead() // a sum cannot fail
		end = max(end, int64(entry.OfsChunk)+head+int64(chunk.LenData))
	}
	l.trailer = span{end, l.file.Size - end}
	l.compression, l.encoding, l.chunks = stored.Compression, encodings[stored.Compression], cutChunks(tables, placed)
	return nil
}

// Write writes the package, and returns its size.
func (l *Layout) Write(ctx context.Context, out io.WriterAt) (size int64, err error) {
	if l.encoding != nil {
		size, err = l.writeChunks(ctx, out)
	} else {
		size, err = l.plain.size, copyAll(ctx, io.NewOffsetWriter(out, 0), l.plain.size, l.plain.read)
	}
	if err != nil {
		return 0, err
	}
	readTrailer := func(buffer []byte, offset int64) error { return readAt(l.file, buffer, l.trailer.offset+offset) }
	return size + l.trailer.size, copyAll(ctx, io.NewOffsetWriter(out, size), l.trailer.size, readTrailer)
}

func copyAll(ctx context.Context, out io.Writer, size int64, read func(buffer []byte, offset int64) error) error {
	buffer := make([]byte, min(size, 1<<20))
	for at := int64(0); at < size; at += int64(len(buffer)) {
		part := buffer[:min(size-at, int64(len(buffer)))]
		if err := cmp.Or(ctx.Err(), read(part, at)); err != nil {
			return err
		}
		if _, err := out.Write(part); err != nil {
			return err
		}
	}
	return nil
}
