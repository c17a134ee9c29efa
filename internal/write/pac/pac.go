// Package pac writes Hedgehog Engine archives. Their images are, byte for byte,
// those that the games' own packer makes of the same members.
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
)

const (
	// maxKey is the longest type name or stem.
	maxKey = 255
	// maxSize is the largest image or file that leaves room for its padding.
	maxSize = math.MaxUint32 &^ 15
)

var errTooLarge = errors.New("the archive would be over 4 GiB, which a PAC cannot be; spread the files over several archives")

// A Member is a file to pack.
type Member struct {
	// Label is what errors call it.
	Label                 string
	Type, Stem, Extension string
	Size                  int64
	Content               io.ReaderAt
}

type member struct {
	*Member
	split  int // or inRoot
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
		a.splits = append(a.splits, newImage(&a.style, i, group, nil, nil))
	}
	a.root = newImage(&a.style, inRoot, a.members, a.splits, labels)
	for _, im := range a.images() {
		if im.stream.Size > maxSize {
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

// SplitFiles is the number of files that go beside the archive.
func (a *Archive) SplitFiles() int {
	if a.style.HasSplitFiles() {
		return len(a.splits)
	}
	return 0
}

// PlainSize is the number of bytes that Write feeds through its pipeline.
func (a *Archive) PlainSize() (size int64) {
	for _, im := range a.images() {
		size += im.stream.Size
	}
	return size
}

// Write reads each member once. files are the archive and then its split files, all empty.
func (a *Archive) Write(ctx context.Context, pipeline *feed.Pipeline, files []feed.File) error {
	if !a.style.HasSplitFiles() {
		return a.writeContainer(ctx, pipeline, files[0])
	}
	for i, im := range a.images() {
		if err := im.write(ctx, pipeline, store, files[i], 0); err != nil {
			return err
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
		if name = append(name[:0], m.Stem...); m.Extension != "" {
			name = append(append(name, '.'), m.Extension...)
		}
		name = append(name, 0)
		id = joinCRCs(crc32.Update(id, crc32.IEEETable, name), m.crc, m.Size)
	}
	return id
}
