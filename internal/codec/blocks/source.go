// Package blocks turns a table of compressed blocks into plain bytes: at random
// through a bounded cache (Source), or in bulk on several cores (Scan).
package blocks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"sort"
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec"
)

// pieceSize cuts up the data that has no blocks of its own.
const pieceSize = 256 << 10

// A Block is a run of plain bytes, and where the file keeps it.
type Block struct {
	Size         int64
	StoredOffset int64
	StoredSize   int64
	// Decode fills dst from the stored bytes. If it is nil, they are the plain ones.
	Decode func(dst, src []byte) error
	// Err, if set, is why the block is known to be unreadable. Its Size is then
	// never allocated.
	Err error
	// Rebuilt marks a block whose Decode is no codec, but makes up bytes that the
	// file does not have in that form.
	Rebuilt bool

	offset int64 // in the plain bytes
}

// Compressed describes a block of a table. It is unreadable if its sizes cannot
// be true, or are over limit.
func Compressed(c *codec.Codec, offset, storedSize, size, limit int64) Block {
	b := Block{Size: size, StoredOffset: offset, StoredSize: storedSize, Decode: c.Decode}
	switch {
	case size > storedSize*c.MaxExpansion:
		b.Err = fault.Corrupt("%d bytes of %s cannot give the %d that the table says", storedSize, c.Name, size)
	case max(size, storedSize) > limit:
		b.Err = fault.OverLimit("block", limit, "a block of %d bytes", max(size, storedSize))
	}
	return b
}

// A Source is an io.ReaderAt over the plain bytes of a row of blocks. It is safe
// for concurrent use.
type Source struct {
	layer    string
	file     io.ReaderAt
	blocks   []Block
	size     int64
	label    func(block int) string
	cache    *Cache
	inflater *inflater // nil unless the blocks are pieces of one deflate stream

	unreadable []Failure // the blocks that have an Err

	// decoding keeps two readers from decoding one block at the same time.
	decoding [8]sync.Mutex
}

// New returns the source of a layer. label names a block in errors.
func New(layer string, file io.ReaderAt, table []Block, label func(block int) string, cache *Cache) *Source {
	s := &Source{layer: layer, file: file, blocks: table, label: label, cache: cache}
	for i := range table {
		table[i].offset = s.size
		s.size += table[i].Size
		if err := table[i].Err; err != nil {
			s.unreadable = append(s.unreadable, Failure{Span{s, table[i].offset, table[i].Size}, s.locate(i, err)})
		}
	}
	return s
}

// Numbered returns a label function that gives "chunk 3" for the noun "chunk".
func Numbered(noun string) func(int) string {
	return func(i int) string { return fmt.Sprintf("%s %d", noun, i) }
}

// Stored returns the source of a layer that lies in file as it is.
func Stored(layer string, file io.ReaderAt, offset, size int64) *Source {
	table := pieces(size)
	for i := range table {
		table[i].StoredOffset, table[i].StoredSize = offset+int64(i)*pieceSize, table[i].Size
	}
	return New(layer, file, table, func(int) string { return "data" }, nil)
}

func pieces(size int64) []Block {
	table := make([]Block, (size+pieceSize-1)/pieceSize)
	for i := range table {
		table[i].Size = min(pieceSize, size-int64(i)*pieceSize)
	}
	return table
}

// Size returns the number of plain bytes.
func (s *Source) Size() int64 { return s.size }

// Unreadable lists the blocks that are known to fail, without decoding any.
func (s *Source) Unreadable() []Failure { return s.unreadable }

// Units yields the plain offset of each sound block that the file itself has as a block.
func (s *Source) Units() iter.Seq2[int64, Block] {
	return func(yield func(int64, Block) bool) {
		switch {
		case s.inflater != nil:
			yield(0, Block{Size: s.size, StoredOffset: s.inflater.offset, StoredSize: s.inflater.storedSize})
		case s.cache != nil: // which a source that is stored whole has no use for
			for _, b := range s.blocks {
				if b.Err == nil && !b.Rebuilt && !yield(b.offset, b) {
					return
				}
			}
		}
	}
}

// blockAt returns the index of the block that holds a plain offset.
func (s *Source) blockAt(offset int64) int {
	return sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].offset+s.blocks[i].Size > offset })
}

// ReadAt decodes only the blocks that p overlaps.
func (s *Source) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errors.New("negative offset")
	}
	done := 0
	for i := s.blockAt(offset); done < len(p); i++ {
		if i == len(s.blocks) {
			return done, io.EOF
		}
		b := &s.blocks[i]
		skip := offset + int64(done) - b.offset
		part := p[done:][:min(int64(len(p)-done), b.Size-skip)]
		if err := s.readPart(i, part, skip); err != nil {
			return done, err
		}
		done += len(part)
	}
	return done, nil
}

// Prefix returns the first n bytes, which must not be changed: the cache shares them.
func (s *Source) Prefix(n int64) ([]byte, error) {
	prefix := make([]byte, n)
	for i := 0; i < len(s.blocks) && s.blocks[i].offset < n; i++ {
		b := &s.blocks[i]
		part := prefix[b.offset:min(b.offset+b.Size, n)]
		if int64(len(part)) < b.Size || b.Decode == nil {
			if err := s.readPart(i, part, 0); err != nil {
				return nil, err
			}
		} else if err := s.readWhole(context.Background(), i, part, true); err != nil {
			return nil, err
		} else {
			s.cache.put(s, i, part)
		}
	}
	return prefix, nil
}

// Lend returns the decoded block that holds offset, and where it starts. It must
// not be changed. It is nil for a block that is stored or fails; ReadAt deals with those.
func (s *Source) Lend(offset int64) (block []byte, base int64) {
	i := s.blockAt(offset)
	if i == len(s.blocks) || s.blocks[i].Err != nil || s.blocks[i].Decode == nil {
		return nil, 0
	}
	block, _ = s.cached(i)
	return block, s.blocks[i].offset
}

// readPart fills part from skip bytes into block i.
func (s *Source) readPart(i int, part []byte, skip int64) error {
	b := &s.blocks[i]
	switch {
	case b.Err != nil:
		return s.locate(i, b.Err)
	case b.Decode == nil && s.inflater == nil:
		return s.locate(i, s.readStored(part, b.StoredOffset+skip))
	}
	plain, err := s.cached(i)
	if err == nil {
		copy(part, plain[skip:])
	}
	return err
}

func (s *Source) cached(i int) ([]byte, error) {
	if s.inflater != nil {
		return s.inflater.block(context.Background(), s, i)
	}
	lock := &s.decoding[i%len(s.decoding)]
	lock.Lock()
	defer lock.Unlock()
	if plain := s.cache.get(s, i); plain != nil {
		return plain, nil
	}
	plain := make([]byte, s.blocks[i].Size)
	if err := s.decode(i, plain); err != nil {
		return nil, err
	}
	s.cache.put(s, i, plain)
	return plain, nil
}

// readWhole reads block i without adding it to the cache. dst is only scratch
// unless the bytes are wanted.
func (s *Source) readWhole(ctx context.Context, i int, dst []byte, wanted bool) error {
	// Deflate has to go through the cache. The end stays there, since going back
	// for a table that lies there would decode everything again.
	if s.inflater != nil {
		plain, err := s.inflater.block(ctx, s, i)
		copy(dst, plain)
		if i < len(s.blocks)-2 {
			s.cache.drop(s, i)
		}
		return err
	}
	if b := &s.blocks[i]; b.Err != nil || b.Decode == nil {
		return s.readPart(i, dst, 0)
	}
	if plain := s.cache.get(s, i); plain != nil {
		if wanted {
			copy(dst, plain)
		}
		return nil
	}
	return s.decode(i, dst)
}

func (s *Source) decode(i int, dst []byte) error {
	b := &s.blocks[i]
	stored := storedBuffers.get(b.StoredSize)
	defer storedBuffers.put(stored)
	if err := s.readStored(*stored, b.StoredOffset); err != nil {
		return s.locate(i, err)
	}
	return s.locate(i, b.Decode(dst, *stored))
}

func (s *Source) readStored(dst []byte, offset int64) error {
	n, err := s.file.ReadAt(dst, offset)
	switch {
	case n == len(dst):
		return nil
	case errors.Is(err, io.EOF):
		return fault.Corrupt("the file ends inside it")
	}
	return err
}

func (s *Source) locate(i int, err error) error {
	if err == nil {
		return nil
	}
	if fault.From(err).Layer != "" {
		return err
	}
	return fault.InLayer(fault.At(err, s.label(i), s.blocks[i].StoredOffset), s.layer)
}
