package decompress

import (
	"cmp"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
)

// pacImage is one image on its way from a header to entries.
type pacImage struct {
	pacPart
	header *gen.PacImage
}

func (r *pacReader) readTables(a *Archive) error {
	images, err := r.readImages()
	if err != nil {
		return err
	}
	r.describe(a, images[0].header)
	if !r.bare {
		a.endsAt(r.file.first, max(int64(r.container.LenFile), int64(r.container.OfsRootBlob)+int64(r.container.LenRootBlob)))
	}
	parts := make([]pacPart, len(images))
	for i := range images {
		image := &images[i]
		image.place = func(targets []*Member) { r.placeMembers(image, targets) }
		parts[i] = image.pacPart
		if image.err == nil {
			a.opening.fail(r.checkImageSize(image))
		}
		if image.err == nil && r.bare {
			a.endsAt(image.layer, int64(image.header.LenImage))
		}
	}
	r.addMembers(a, parts)
	return nil
}

// readImages reads the root's entries and then each split's. Only the root is needed.
func (r *pacReader) readImages() ([]pacImage, error) {
	images := make([]pacImage, 1+len(r.splits))
	images[0].layer = r.root
	for i, split := range r.splits {
		images[1+i].layer = split
	}
	forEach := func(work func(*pacImage)) {
		var group errgroup.Group
		group.SetLimit(min(r.file.options.Workers, 8))
		for i := range images {
			if images[i].err == nil {
				group.Go(func() error { work(&images[i]); return nil })
			}
		}
		group.Wait()
	}
	forEach(func(image *pacImage) { image.header, image.err = readPACHeader(image.layer) })
	if err := r.checkDeclared(images); err != nil {
		return nil, err
	}
	var nameBytes atomic.Int64
	forEach(func(image *pacImage) {
		image.entries, image.err = readPACEntries(image.layer, image.header, &nameBytes)
	})
	return images, cmp.Or(r.file.checkMembers(0, nameBytes.Load()), images[0].err)
}

// checkDeclared holds the images' headers to the limits, before their tables are loaded whole.
func (r *pacReader) checkDeclared(images []pacImage) error {
	var tables, inRoot, inSplits int64
	for i, image := range images {
		if image.err != nil {
			continue
		}
		tables += tablesSize(image.header)
		if i == 0 {
			inRoot = numEntries(image.header) // with a proxy for each of the splits'
		} else {
			inSplits += numEntries(image.header)
		}
	}
	return cmp.Or(r.file.checkTableSize(tables), r.file.checkMembers(max(inRoot, inSplits), 0))
}

func (r *pacReader) checkImageSize(image *pacImage) error {
	declared, layer := int64(image.header.LenImage), image.layer
	switch {
	case declared > layer.Size && r.bare:
		return layer.cutShort(declared)
	case declared > layer.Size:
		return faultAt(layer.Name, "len_image", "says %d bytes, but the blob gives %d", declared, layer.Size)
	}
	return nil
}

func (r *pacReader) placeMembers(image *pacImage, targets []*Member) {
	kind := noCRC
	switch {
	case image.header.PackerFlags != gamePacker || r.isForces:
	case !r.bare && r.container.Version == "403":
		kind = certainCRC
	default:
		kind = likelyCRC
	}
	withContent := 0
	for i, entry := range image.entries {
		m := targets[i]
		if m == nil {
			continue
		}
		// The game's packer hands the CRCs to the entries in order, proxies included.
		m.crc, m.crcKind = image.entries[withContent].id, kind
		withContent++
		inside := m.place(image.layer, entry.offset, entry.size)
		if inside && (entry.size == 0 || m.offset >= tablesSize(image.header)) {
			continue
		}
		m.err = entry.outside(image.layer)
		if !inside {
			m.err = cmp.Or(r.checkImageSize(image), m.err)
		}
	}
}

func (e *pacEntry) outside(layer *Layer) error {
	return faultAt(layer.Name, "", "the %d bytes of %q at 0x%X lie outside the image's data", e.size, e.name, e.offset)
}

// cutShort is the error of a PAC file that has fewer bytes than its header declares.
func (l *Layer) cutShort(declared int64) error {
	return fault.InLayer(fault.Corrupt("cut short: the header says %d bytes, and it has %d", declared, l.Size), l.Name)
}
