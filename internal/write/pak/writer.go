package pak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/pakcrc"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
	"example.com/kdump/internal/write/output"
)

// Writer is the family's write.Writer.
type Writer struct{}

// Can refuses the version whose blocks cannot be read.
func (Writer) Can(original *decompress.Archive) error {
	if original.Version != Version {
		err := fault.WithCommand(fault.Unsupported("the codec of PAK %s is unknown", original.Version), "extract", "saves its members")
		return fault.WithCommand(err, "pack --format pak", "writes "+Version+" from them")
	}
	return nil
}

// Write writes a PAK.
func (Writer) Write(ctx context.Context, d *draft.Draft, out *output.Output) error {
	if len(d.Parents) > 0 {
		return &output.NoParentsError{Format: "PAK " + Version}
	}
	members, kept, err := membersOf(d)
	if err != nil {
		return err
	}
	var file *decompress.Layer
	var old *feed.Blocks
	if len(kept) > 0 {
		file, err = d.Original.Layer("file")
		if err := cmp.Or(err, d.Original.CheckSharing(kept)); err != nil {
			return err
		}
		old = feed.BlocksOf(kept[0].Layer(), file)
	}
	a, err := Plan(members, old)
	if err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.write(groupCtx, out.Pipeline(a.stream.Size), out.Main()) })
	if len(kept) > 0 {
		group.Go(func() error { return checkOriginal(groupCtx, d.Original, file, kept) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return out.KeepTail(ctx, d.Original)
}

// membersOf also returns the members of the original that keep their content.
func membersOf(d *draft.Draft) (members []Member, kept []*decompress.Member, err error) {
	for _, added := range d.Added {
		members = append(members, Member{Label: cmp.Or(added.Label, added.StoredName), Name: added.StoredName, Size: added.Content.Size(), Content: added.Content})
	}
	if d.Original == nil {
		return members, nil, nil
	}
	for _, old := range d.Original.Members() {
		if d.IsRemoved(old) {
			continue
		}
		content, err := d.Open(old)
		if err != nil {
			return nil, nil, err
		}
		isKept := d.Replacement(old) == nil
		if isKept {
			kept = append(kept, old)
		}
		members = append(members, Member{"the original's " + old.Name, old.StoredName, content.Size(), content, true, isKept, old.Offset()})
	}
	return members, kept, nil
}

// checkOriginal refuses an original that fails its checksums, since the new ones
// would make its damage look sound.
func checkOriginal(ctx context.Context, original *decompress.Archive, file *decompress.Layer, kept []*decompress.Member) error {
	err := checkSums(ctx, original, file, kept)
	if errors.Is(err, decompress.ErrCorrupt) {
		err = fmt.Errorf("not written, since a new checksum would hide damage: %w", fault.InFile(err, original.Options().Name))
		return fault.WithCommand(fault.WithCommand(err, "extract", "saves what can be read"), "pack --like", "builds it anew")
	}
	return err
}

func checkSums(ctx context.Context, original *decompress.Archive, file *decompress.Layer, kept []*decompress.Member) error {
	size := file.Size - feed.TailOf(original, "file").Size
	header := gen.NewPakArchive()
	if err := header.Read(feed.Parsing(original, file), nil, header); err != nil {
		return err
	}
	source, trailer := feed.Parsing(original, file), gen.NewPakArchive_Trailer()
	if _, err := source.Seek(size-trailerSize, io.SeekStart); err != nil {
		return err
	}
	if err := trailer.Read(source, header, header); errors.Is(err, decompress.ErrCorrupt) {
		return fault.Corrupt("no CRC0 trailer; the file may be cut short")
	} else if err != nil {
		return err
	}
	sum, err := checksum(ctx, file, size-trailerSize)
	if err != nil {
		return err
	}
	if sum != trailer.Crc {
		return fault.Corrupt("the trailer CRC does not match: 0x%08X is stored, 0x%08X computed", trailer.Crc, sum)
	}
	for _, m := range kept {
		if header.Entries[m.Index-1].NameCrc != pakcrc.Of(m.StoredName) {
			return fault.Corrupt("the name %q does not match its CRC", m.StoredName)
		}
	}
	return nil
}

// checksum is the CRC of the first size bytes of a file.
func checksum(ctx context.Context, file io.ReaderAt, size int64) (uint32, error) {
	var sum pakcrc.Digest
	buffer := make([]byte, min(size, feed.BatchSize))
	for at := int64(0); at < size; at += feed.BatchSize {
		part := buffer[:min(size-at, feed.BatchSize)]
		if err := cmp.Or(ctx.Err(), feed.ReadAt(file, part, at)); err != nil {
			return 0, err
		}
		sum.Write(part)
	}
	return sum.Sum32(), nil
}
