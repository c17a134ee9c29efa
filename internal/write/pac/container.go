package pac

import (
	"context"
	"io"

	"example.com/kdump/internal/write/feed"
)

const (
	metadataStart = 48
	// parentListHeaderSize is the count and the pointer before the list.
	parentListHeaderSize = 16
)

// writeContainer writes the blobs, and then the header in the room left for it.
func (a *Archive) writeContainer(ctx context.Context, pipeline *feed.Pipeline, file io.WriterAt) error {
	// The header's size depends only on that of the root image.
	end := int64(len(a.header(0, 0)))
	add := func(im *image) error {
		err := im.write(ctx, pipeline, a.style.codec(), file, end)
		if err == nil && im.copyOf == nil && im.blob.size == im.stream.Size && (a.style.isLZ4() || a.style.isDeflate()) {
			// Readers take a blob as long as its image for a stored one.
			im.stream.ReadAll()
			err = im.write(ctx, pipeline, store, file, end)
		}
		if err != nil {
			return err
		}
		blobEnd := end + im.blob.size
		end = align(blobEnd, 16)
		_, err = file.WriteAt(make([]byte, end-blobEnd), blobEnd)
		return err
	}
	for _, split := range a.splits {
		if err := add(split); err != nil {
			return err
		}
	}
	a.root.locateSplits(a.splits)
	if err := add(a.root); err != nil {
		return err
	}
	id, err := a.finish()
	if err == nil {
		_, err = file.WriteAt(a.header(id, end), 0)
	}
	return err
}

// header returns everything before the first blob.
func (a *Archive) header(id uint32, fileSize int64) []byte {
	flags := a.style.flagsForParents()
	t := &table{bytes: []byte("PACx" + a.style.version + "L")}
	t.u32(int64(id))
	t.u32(fileSize)
	t.u32(a.root.blob.offset)
	t.u32(a.root.blob.size)
	t.u32(a.root.stream.Size)
	t.u16(flags)
	t.u16(a.style.codecFlags)
	var chunks []byte
	if a.style.isLZ4() {
		count, pairs := a.root.chunkTable()
		chunks = append(le.AppendUint32(nil, uint32(count)), pairs...)
	}
	if flags&hasMetadata != 0 {
		writeMetadata(t, a.style.Parents, padded(chunks, 8))
	} else {
		t.bytes = append(t.bytes, chunks...)
	}
	return padded(t.bytes, 16)
}

func writeMetadata(t *table, parents []string, chunks []byte) {
	t.zeros(16)
	if len(parents) > 0 {
		t.stringBase = metadataStart + parentListHeaderSize + 8*int64(len(parents)) + int64(len(chunks))
		t.u64(int64(len(parents)))
		t.pointer(t.size() + 8)
		for _, parent := range parents {
			t.text(parent)
		}
	}
	sizes := table{bytes: t.bytes[:metadataStart-16]} // overwrites the zeros in place
	sizes.u32(t.size() - metadataStart)
	parts := [][]byte{chunks, padded(t.strings, 8), padded(t.offsets, 8)}
	for _, part := range parts {
		sizes.u32(int64(len(part)))
	}
	for _, part := range parts {
		t.bytes = append(t.bytes, part...)
	}
}
