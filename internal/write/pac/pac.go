// Package pac writes Hedgehog Engine archives. The images of a new one are, byte
// for byte, those that the games' own packer makes of the same members. A changed
// one keeps its members where they were, and all that it can of their compressed bytes.
package pac

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"example.com/kdump/internal/write/feed"
	"example.com/kdump/internal/write/output"
)

const (
	// maxKey is the longest type name or stem.
	maxKey = 255
	// maxSize is the largest image or file that leaves room for its padding.
	maxSize = math.MaxUint32 &^ 15
)

var crc = feed.NewCRC(crc32.IEEE)

var errTooLarge = errors.New("the archive would be over 4 GiB, which a PAC cannot be; spread the files over several archives")

// A Member is a file to pack.
type Member struct {
	// Label is what errors call it.
	Label                 string
	Type, Stem, Extension string
	Size                  int64
	Content               io.ReaderAt

	origin
}

type member struct {
	*Member
	split int // or inRoot

	// What the bytes that were read gave. Those of a kept block are not read.
	summed int64
	crc    uint32
	isBINA bool
}

// An Archive is laid out and ready to write.
type Archive struct {
	style   Style
	members []*member // sorted
	root    *image
	splits  []*image
}

// Plan lays out an archive with the given file name, without reading any content.
// Its error joins one for each thing that the format cannot hold.
func Plan(style Style, name string, members []Member) (*Archive, error) {
	a := &Archive{style: style, members: make([]*member, len(members))}
	for i := range members {
		a.members[i] = &member{Member: &members[i]}
	}
	slices.SortFunc(a.members, func(x, y *member) int {
		if x.Type != y.Type {
			return compareKeys(x.Type, y.Type)
		}
		return cmp.Or(compareKeys(x.Stem, y.Stem), cmp.Compare(x.Label, y.Label))
	})
	if err := checkMembers(a.members); err != nil {
		return nil, err
	}
	groups := dealSplits(a.members)
	if len(groups) > maxSplits {
		return nil, fmt.Errorf("the files need %d splits, and a PAC has at most %d; spread them over several archives", len(groups), maxSplits)
	}
	labels := make([]string, len(groups))
	for i, group := range groups {
		labels[i] = a.style.label(name, i)
		split := copiedImage(&a.style, i, group)
		if split == nil {
			split = newImage(&a.style, i, group, nil, nil)
		}
		a.splits = append(a.splits, split)
	}
	a.root = newImage(&a.style, inRoot, a.members, a.splits, labels)
	for _, im := range a.images() {
		if im.stream.Size > maxSize && im.copyOf == nil {
			largest := slices.MaxFunc(slices.DeleteFunc(im.owners, func(m *member) bool { return m == nil }),
				func(x, y *member) int { return cmp.Compare(x.Size, y.Size) })
			return nil, fmt.Errorf("%s: with the files that go into the same image, it is over the 4 GiB that a PAC image holds; spread them over several archives", largest.Label)
		}
	}
	return a, nil
}

func checkMembers(sorted []*member) error {
	var errs []error
	for i, m := range sorted {
		switch {
		case m.Size > maxSize:
			errs = append(errs, fmt.Errorf("%s: has %d bytes, and a PAC holds no member of 4 GiB or more", m.Label, m.Size))
		case len(m.Stem) > maxKey:
			errs = append(errs, fmt.Errorf("%s: its name has %d bytes before the first dot, and a PAC holds at most %d; shorten it", m.Label, len(m.Stem), maxKey))
		case i > 0 && m.Type == sorted[i-1].Type && m.Stem == sorted[i-1].Stem:
			errs = append(errs, fmt.Errorf("%s and %s: both are %s with the stem %q, and a PAC holds only one; change one name before its first dot", sorted[i-1].Label, m.Label, m.Type, m.Stem))
		}
	}
	return errors.Join(errs...)
}

func (a *Archive) images() []*image { return append([]*image{a.root}, a.splits...) }

// plainSize is the total of the images.
func (a *Archive) plainSize() (size int64) {
	for _, im := range a.images() {
		size += im.stream.Size
	}
	return size
}

// writeFiles writes each image to a file of its own.
func (a *Archive) writeFiles(ctx context.Context, pipeline *feed.Pipeline, out *output.Output) error {
	for _, im := range a.images() {
		file := out.Main()
		if im != a.root {
			if im.copyOf != nil && im.copyOf.index == im.index && out.HasSplitInPlace(im.index) {
				out.KeepSplitFile()
				pipeline.Advance(im.stream.Size)
				continue
			}
			var err error
			if file, err = out.AddSplitFile(); err != nil {
				return err
			}
		}
		if err := im.write(ctx, pipeline, store, file, 0); err != nil {
			return err
		}
		if old := im.predecessor(); old != nil && im != a.root {
			if err := old.tail().CopyTo(ctx, file, im.stream.Size); err != nil {
				return err
			}
		}
	}
	_, err := a.finish()
	return err
}

// finish seals the images, once all have been written.
func (a *Archive) finish() (id uint32, err error) {
	if a.style.archiveID != nil {
		id = *a.style.archiveID
	} else {
		id = a.deriveID()
	}
	for _, im := range a.images() {
		if im.copyOf != nil {
			continue
		}
		if err := im.finish(id); err != nil {
			return 0, err
		}
	}
	return id, nil
}

// deriveID is the CRC-32 of each member's name, a NUL and its content. How the
// games choose an id is not known.
func (a *Archive) deriveID() (id uint32) {
	var name []byte
	for _, m := range a.members {
		name = append(name[:0], m.Stem...)
		if m.Extension != "" {
			name = append(append(name, '.'), m.Extension...)
		}
		name = append(name, 0)
		id = crc.Join(crc32.Update(id, crc32.IEEETable, name), m.crc, m.Size)
	}
	return id
}
