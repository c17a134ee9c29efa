package decompress

import (
	"cmp"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
)

// errNeedsSplit is the cause when a bare root image holds only a member's proxy.
var errNeedsSplit = errors.New("open the archive that the image came from")

// pacImage is one image on its way from a header to entries.
type pacImage struct {
	layer   *Layer
	header  *gen.PacImage
	entries []pacEntry
	err     error
}

func (r *pacReader) readTables(a *Archive) error {
	images, err := r.readImages()
	if err != nil {
		return err
	}
	root, splits := &images[0], images[1:]
	r.describe(a, root.header)
	for _, p := range r.notes.report {
		a.opening.add(p)
	}
	var brokenSplit error
	for i := range images {
		image := &images[i]
		a.opening.fail(image.err)
		if brokenSplit = cmp.Or(brokenSplit, image.err); image.err == nil {
			a.sources = append(a.sources, image.layer.source)
			a.opening.fail(r.checkImageSize(image))
		}
	}

	members := make([]Member, len(root.entries))
	for i := range members {
		a.members = append(a.members, &members[i])
	}
	r.placeMembers(root, a.members)
	claims := newClaims(root.entries)
	for i := range splits {
		if splits[i].err != nil {
			continue
		}
		targets := make([]*Member, len(splits[i].entries))
		for n, entry := range splits[i].entries {
			if entry.isProxy {
				continue
			}
			if at := claims.claim(entry.pacKey); at >= 0 {
				targets[n] = &members[at]
			} else {
				targets[n] = new(Member)
				a.members = append(a.members, targets[n])
			}
		}
		r.placeMembers(&splits[i], targets)
	}
	for i, entry := range root.entries {
		if !claims.taken[i] && (entry.isProxy || members[i].err != nil && r.lacksSplits()) {
			members[i].err = r.unresolved(entry, splits, brokenSplit)
		}
	}
	if count, limit := len(a.members), r.file.options.Limits.Count; int64(count) > limit {
		return fault.OverLimit("count", limit, "has %d members", count)
	}
	a.storedNames = func() []membername.Stored { return pacStoredNames(a.members) }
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
	var tables int64
	for _, image := range images {
		if image.err == nil {
			tables += tablesSize(image.header)
		}
	}
	if limit := r.file.options.Limits.Tables; tables > limit {
		return nil, fault.OverLimit("tables", limit, "its tables take %d bytes", tables)
	}
	forEach(func(image *pacImage) {
		if image.entries, image.err = readPACEntries(image.layer, image.header); image.err != nil {
			image.entries = nil
		}
	})
	return images, images[0].err
}

func (r *pacReader) checkImageSize(image *pacImage) error {
	declared, layer := int64(image.header.LenImage), image.layer
	switch {
	case declared > layer.Size && r.bare:
		return fault.InLayer(fault.Corrupt("cut short: the header says %d bytes, and it has %d", declared, layer.Size), layer.Name)
	case declared > layer.Size:
		return faultAt(layer.Name, "len_image", "says %d bytes, but the blob gives %d", declared, layer.Size)
	}
	return nil
}

// placeMembers makes each target the member of the image's entry at the same
// position. A target may be nil.
func (r *pacReader) placeMembers(image *pacImage, targets []*Member) {
	kind := noCRC
	if image.header.PackerFlags == gamePacker && !r.isForces {
		if kind = likelyCRC; !r.bare && r.container.Version == "403" {
			kind = certainCRC
		}
	}
	withContent := 0
	for i, entry := range image.entries {
		m := targets[i]
		if m == nil {
			continue
		}
		*m = Member{StoredName: entry.name, Type: entry.typeName, Extension: entry.extension, Size: int64(entry.size)}
		if entry.isProxy {
			continue
		}
		// The game's packer hands the CRCs to the entries in order, proxies included.
		m.crc, m.crcKind = image.entries[withContent].id, kind
		withContent++
		inside := m.place(image.layer, entry.offset, entry.size)
		if inside && (entry.size == 0 || m.offset >= tablesSize(image.header)) {
			continue
		}
		if m.err = r.checkImageSize(image); m.err == nil || inside {
			m.err = faultAt(image.layer.Name, "", "the %d bytes of %q at 0x%X lie outside the image's data", entry.size, entry.name, entry.offset)
		}
	}
}

// lacksSplits tells a root image that was taken out of its container.
func (r *pacReader) lacksSplits() bool { return len(r.splits) < len(r.splitNames) }

// unresolved says why no split has the content of a proxy.
func (r *pacReader) unresolved(proxy pacEntry, splits []pacImage, brokenSplit error) error {
	index := int(proxy.splitIndex)
	if len(r.splitNames) == 1 {
		index = 0
	}
	known := index >= 0 && index < len(r.splitNames)
	switch {
	case r.lacksSplits() && known:
		return fault.Unsupported("this root image needs %s for the content; %w", r.splitLabel(index), errNeedsSplit)
	case r.lacksSplits():
		return fault.Unsupported("this root image needs one of %s to %s for the content; %w", r.splitLabel(0), r.splitLabel(len(r.splitNames)-1), errNeedsSplit)
	case known && splits[index].err != nil:
		return splits[index].err
	case brokenSplit != nil:
		return brokenSplit
	}
	return faultAt(r.root.Name, "", "has a proxy whose content is in no split")
}

func (r *pacReader) splitLabel(index int) string {
	if name := r.splitNames[index]; name != "" {
		return fmt.Sprintf("split%d (%q)", index, name)
	}
	return fmt.Sprint("split", index)
}

// claims pairs the entries of the splits with those of the root that they replace.
type claims struct {
	root   []pacEntry
	taken  []bool
	next   int // splits usually follow the root's order
	byKey  map[pacKey]int
	byName map[string]int
}

func newClaims(root []pacEntry) *claims { return &claims{root: root, taken: make([]bool, len(root))} }

// claim returns the root's entry of the same name, or -1. Tools do not always
// give both the same type.
func (c *claims) claim(key pacKey) int {
	for c.next < len(c.root) && !c.root[c.next].isProxy {
		c.next++
	}
	at := c.next
	if at == len(c.root) || c.taken[at] || c.root[at].pacKey != key {
		if at = c.search(key); at < 0 {
			return -1
		}
	} else {
		c.next++
	}
	c.taken[at] = true
	return at
}

func (c *claims) search(key pacKey) int {
	if c.byKey == nil {
		c.byKey, c.byName = make(map[pacKey]int, len(c.root)), make(map[string]int, len(c.root))
		for i := len(c.root) - 1; i >= 0; i-- {
			entry := &c.root[i]
			c.byKey[entry.pacKey] = i
			if other, ok := c.byName[entry.name]; !ok || entry.isProxy || !c.root[other].isProxy {
				c.byName[entry.name] = i
			}
		}
	}
	if at, ok := c.byKey[key]; ok && !c.taken[at] {
		return at
	}
	if at, ok := c.byName[key.name]; ok && !c.taken[at] {
		return at
	}
	return -1
}

func pacStoredNames(members []*Member) []membername.Stored {
	stored := make([]membername.Stored, len(members))
	for i, m := range members {
		stem := len(m.StoredName)
		if m.Extension != "" {
			stem -= 1 + len(m.Extension)
		}
		stored[i] = membername.Stored{Stem: m.StoredName[:stem], Extension: m.StoredName[stem:]}
	}
	return stored
}
