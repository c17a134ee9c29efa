// Package chunks reads the chunks in which Mass Effect compresses both its
// packages and their textures' mips.
package chunks

import (
	"bytes"
	"context"
	"fmt"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec"
	"example.com/kdump/internal/codec/blocks"
	"example.com/kdump/internal/parse/stream"
)

// Blocks lists the blocks of a chunk that starts at offset. One whose sizes
// cannot be true, or are over maxBlock, has its Err set.
func Blocks(c *codec.Codec, chunk *gen.PccPackage_Chunk, offset, maxBlock int64) ([]blocks.Block, error) {
	head, _ := chunk.LenHead() // arithmetic on fields cannot fail
	list := make([]blocks.Block, len(chunk.Blocks))
	var storedSum, sum int64
	for i, b := range chunk.Blocks {
		list[i] = blocks.Compressed(c, offset+head+storedSum, int64(b.LenPacked), int64(b.LenPlain), maxBlock)
		storedSum, sum = storedSum+int64(b.LenPacked), sum+int64(b.LenPlain)
	}
	if storedSum != int64(chunk.LenData) || sum != int64(chunk.LenPlain) {
		return nil, fault.Corrupt("its %d blocks take %d bytes to give %d, but the chunk takes %d to give %d",
			len(list), storedSum, sum, chunk.LenData, chunk.LenPlain)
	}
	return list, nil
}

// A Chunk is a chunk in memory whose blocks are all there and have credible sizes.
type Chunk struct {
	// Size is what it decodes to. Check it before calling Decode.
	Size int64

	stored []byte
	blocks []blocks.Block
}

// Parse reads the chunk at the start of stored, and decodes nothing.
func Parse(c *codec.Codec, stored []byte, maxCount, maxBlock int64) (*Chunk, error) {
	parsed := gen.NewPccPackage_Chunk()
	s := stream.New(bytes.NewReader(stored), int64(len(stored)), stream.Options{MaxItems: maxCount})
	if err := parsed.Read(s, nil, nil); err != nil {
		located := fault.From(fault.At(err, "chunk", -1))
		located.Offset = -1 // it would count from the chunk, which means nothing to the caller
		return nil, located
	}
	list, err := Blocks(c, parsed, 0, maxBlock)
	if err != nil {
		return nil, err
	}
	for _, b := range list {
		if b.Err != nil {
			return nil, b.Err
		}
		if end := b.StoredOffset + b.StoredSize; end > int64(len(stored)) {
			return nil, fault.Corrupt("its blocks take at least %d bytes, but it has %d", end, len(stored))
		}
	}
	return &Chunk{int64(parsed.LenPlain), stored, list}, nil
}

// Decode returns the chunk's plain bytes.
func (c *Chunk) Decode(ctx context.Context) ([]byte, error) {
	plain := make([]byte, c.Size)
	rest := plain
	for i, b := range c.blocks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := b.Decode(rest[:b.Size], c.stored[b.StoredOffset:][:b.StoredSize]); err != nil {
			return nil, fault.At(err, fmt.Sprint("chunk.blocks.", i), -1)
		}
		rest = rest[b.Size:]
	}
	return plain, nil
}
