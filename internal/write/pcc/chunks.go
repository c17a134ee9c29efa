package pcc

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"

	"example.com/kdump/decompress"
	"example.com/kdump/decompress/leviathan"
	"example.com/kdump/gen"
	"example.com/kdump/internal/parse/schema"
)

// An encoding is how a package's blocks are written.
type encoding struct {
	blockSize int64
	encode    func(plain []byte) []byte
}

// encodings lacks LZO, which has no encoder here; those games load uncompressed packages.
var encodings = map[gen.PccPackage_Compression]*encoding{
	gen.PccPackage_Compression__Zlib:  {0x20000, deflate},
	gen.PccPackage_Compression__Oodle: {largestBlock, oodle},
}

const largestBlock = 0x40000

func oodle(plain []byte) []byte { return leviathan.Compress(nil, plain) }

var zlibWriters = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

func deflate(plain []byte) []byte {
	var packed bytes.Buffer
	w := zlibWriters.Get().(*zlib.Writer)
	defer zlibWriters.Put(w)
	w.Reset(&packed)
	w.Write(plain) // a buffer takes all
	w.Close()
	return packed.Bytes()
}

// A span is a range of the plain package.
type span struct{ offset, size int64 }

// cutChunks follows the rule of every real package: the tables start the first
// chunk, and an export that would take a chunk past 1 MiB starts the next.
func cutChunks(tables span, exports []placement) []span {
	const fullChunk = 0x100000
	chunks := []span{tables}
	for _, e := range exports {
		if last := &chunks[len(chunks)-1]; last.size+e.size > fullChunk {
			chunks = append(chunks, span{e.offset, e.size})
		} else {
			last.size += e.size
		}
	}
	return chunks
}

const chunkEntrySize = 16

// writeChunks writes the compressed package up to its trailer, and returns its size.
func (l *Layout) writeChunks(ctx context.Context, out io.WriterAt) (int64, error) {
	ctx, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	blocks := l.storeBlocks(ctx, &workers)
	var chunkTable []byte
	end := int64(len(l.summary.bytes) + chunkEntrySize*len(l.chunks))
	for _, chunk := range l.chunks {
		size, err := l.writeChunk(ctx, io.NewOffsetWriter(out, end), chunk, blocks)
		if err != nil {
			return 0, err
		}
		chunkTable = appendNumbers(chunkTable, chunk.offset, chunk.size, end, size)
		end += size
	}
	_, err := out.WriteAt(l.storedSummary(chunkTable), 0)
	return end, err
}

func (l *Layout) storedSummary(chunkTable []byte) []byte {
	const compressedFlag = 0x2000000
	s := summary{l.summary.PccPackage, slices.Clone(l.summary.bytes)}
	s.set(s.PccPackage, "flags", int64(s.Flags.Bits|compressedFlag))
	s.set(s.PccPackage, "compression", int64(l.compression))
	s.set(s.PccPackage, "num_chunks", int64(len(l.chunks)))
	return slices.Insert(s.bytes, int(schema.RangeOf(s.PccPackage, "num_chunks").End), chunkTable...)
}

func (l *Layout) blocksOf(chunk span) (blocks []span) {
	for at := int64(0); at < chunk.size; at += l.encoding.blockSize {
		blocks = append(blocks, span{chunk.offset + at, min(l.encoding.blockSize, chunk.size-at)})
	}
	return blocks
}

// A pendingBlock waits for the stored bytes of a block.
type pendingBlock func() ([]byte, error)

// storeBlocks gives those of all chunks in order. The workers run a few blocks ahead, past
// the end of a chunk too, since one has only four.
func (l *Layout) storeBlocks(ctx context.Context, workers *sync.WaitGroup) <-chan pendingBlock {
	inOrder, toStore := make(chan pendingBlock, 4*l.workers), make(chan pendingBlock)
	for range l.workers {
		workers.Go(func() {
			for store := range toStore {
				_, _ = store() // it keeps its result
			}
		})
	}
	workers.Go(func() {
		defer close(inOrder)
		defer close(toStore)
		for _, chunk := range l.chunks {
			for _, block := range l.blocksOf(chunk) {
				pending := sync.OnceValues(func() ([]byte, error) { return l.storedBlock(block) })
				toStore <- pending
				select {
				case inOrder <- pending:
				case <-ctx.Done():
					return
				}
			}
		}
	})
	return inOrder
}

func (l *Layout) writeChunk(ctx context.Context, out io.WriterAt, chunk span, stored <-chan pendingBlock) (size int64, err error) {
	const magic, headSize, blockEntrySize = 0x9E2A83C1, 16, 8
	blocks := l.blocksOf(chunk)
	var blockTable []byte
	start := int64(headSize + blockEntrySize*len(blocks))
	size = start
	for _, block := range blocks {
		pending := <-stored
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		data, err := pending()
		if err == nil {
			_, err = out.WriteAt(data, size)
		}
		if err != nil {
			return 0, err
		}
		blockTable = appendNumbers(blockTable, int64(len(data)), block.size)
		size += int64(len(data))
	}
	_, err = out.WriteAt(append(appendNumbers(nil, magic, l.encoding.blockSize, size-start, chunk.size), blockTable...), 0)
	return size, err
}

// blockPairs spares fresh memory for each block, which costs more than decompressing it.
var blockPairs = sync.Pool{New: func() any { return new([2][largestBlock]byte) }}

// storedBlock returns the original's stored bytes for a block whose content it has too.
func (l *Layout) storedBlock(block span) ([]byte, error) {
	origin, isCopy := l.plain.originOf(block.offset, block.size)
	old, hasTwin := l.oldBlocks[span{origin, block.size}]
	if hasTwin && isCopy {
		return l.readStored(old)
	}
	scratch := blockPairs.Get().(*[2][largestBlock]byte)
	defer blockPairs.Put(scratch)
	plain, oldPlain := scratch[0][:block.size], scratch[1][:block.size]
	if err := l.plain.read(plain, block.offset); err != nil {
		return nil, err
	}
	if hasTwin && readAt(l.plain.original, oldPlain, origin) == nil && bytes.Equal(plain, oldPlain) {
		return l.readStored(old)
	}
	return l.encoding.encode(plain), nil
}

func (l *Layout) readStored(block decompress.Block) ([]byte, error) {
	stored := make([]byte, block.StoredSize)
	return stored, readAt(l.file, stored, block.StoredOffset)
}

func appendNumbers(out []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		out = le.AppendUint32(out, uint32(n))
	}
	return out
}
