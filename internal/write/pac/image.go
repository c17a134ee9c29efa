package pac

import "example.com/kdump/internal/write/feed"

const (
	imageHeaderSize = 48
	treeHeaderSize  = 24
	nodeSize        = 40
	entrySize       = 48

	// Where the fields that are filled in late stand in their structures.
	headerArchiveID = 8
	entryContent    = 16
	entryFlags      = 40

	flagProxy      = 1
	flagBINA       = 2
	flagSplitIndex = 4

	kindSplit = 2
	inRoot    = -1
)

// A span is the range [from, to) of an image.
type span struct{ from, to int64 }

// An image is laid out from names and sizes alone. What depends on content is
// filled in by seal.
type image struct {
	style   *Style
	index   int       // among the splits, or inRoot
	entries []*member // in tree order
	tables  []byte    // everything before the contents
	stream  feed.Stream
	owners  []*member // of the stream's parts; nil for tables

	splitTable, entryTable span
	blob                   blob

	// copyOf is set for a split that has not changed, and so has no tables here.
	copyOf *oldImage
}

// newImage lays out sorted members. Only a root has splits and their labels.
func newImage(style *Style, index int, members []*member, splits []*image, labels []string) *image {
	im := &image{style: style, index: index}
	trees := im.plant(members)

	var nodesEnd, leavesSize, childrenSize int64 = imageHeaderSize, 0, 0
	for _, tree := range trees {
		nodesEnd += treeHeaderSize + nodeSize*int64(len(tree.nodes))
		leavesSize += indicesSize(len(tree.leaves))
		for _, n := range tree.nodes {
			childrenSize += indicesSize(int(n.children))
		}
	}
	im.splitTable.from = nodesEnd + leavesSize + childrenSize
	im.splitTable.to = im.splitTable.from + style.splitTableSize(splits)
	im.entryTable = span{im.splitTable.to, im.splitTable.to + entrySize*int64(len(members))}

	t := &table{bytes: make([]byte, imageHeaderSize, im.entryTable.to+16*int64(len(members))), stringBase: im.entryTable.to}
	im.writeTrees(t, trees, nodesEnd, nodesEnd+leavesSize)
	im.writeSplitTable(t, splits, labels)
	im.writeEntries(t)
	im.tables = padded(append(t.bytes, t.strings...), 8)
	offsets := padded(t.offsets, 8)
	im.placeContents(offsets)
	im.writeHeader(len(splits), int64(len(offsets)))
	return im
}

func indicesSize(count int) int64 { return align(4*int64(count), 8) }

// plant returns the type tree and then the file trees, and puts the entries in their order.
func (im *image) plant(members []*member) []*tree {
	var types []string
	var groups [][]*member
	for start, end := 0, 0; start < len(members); start = end {
		for end < len(members) && members[end].Type == members[start].Type {
			end++
		}
		types, groups = append(types, members[start].Type), append(groups, members[start:end])
	}
	trees := []*tree{newTree(types)}
	for _, typeIndex := range trees[0].order {
		group := groups[typeIndex]
		stems := make([]string, len(group))
		for i, m := range group {
			stems[i] = m.Stem
		}
		files := newTree(stems)
		for _, i := range files.order {
			im.entries = append(im.entries, group[i])
		}
		trees = append(trees, files)
	}
	return trees
}

// writeTrees writes all nodes, then all lists of data nodes, then all lists of children.
func (im *image) writeTrees(t *table, trees []*tree, leavesAt, childrenAt int64) {
	nextTree := imageHeaderSize + treeHeaderSize + nodeSize*int64(len(trees[0].nodes))
	nextEntry := im.entryTable.from
	// The lists lie ahead of the nodes that are being written.
	ahead := t.bytes[:im.splitTable.from]
	for treeIndex, tree := range trees {
		t.u32(int64(len(tree.nodes)))
		t.u32(int64(len(tree.leaves)))
		t.pointer(t.size() + 16)
		t.pointer(leavesAt)
		nextChild := make([]int64, len(tree.nodes))
		for i, n := range tree.nodes {
			var value, children int64
			var isLeaf byte
			if n.leaf >= 0 {
				isLeaf = 1
				le.PutUint32(ahead[leavesAt+4*int64(n.leaf):], uint32(i))
				if treeIndex == 0 {
					value, nextTree = nextTree, nextTree+treeHeaderSize+nodeSize*int64(len(trees[1+n.leaf].nodes))
				} else {
					value, nextEntry = nextEntry, nextEntry+entrySize
				}
			}
			if n.children > 0 {
				children, nextChild[i] = childrenAt, childrenAt
				childrenAt += indicesSize(int(n.children))
			}
			if n.parent >= 0 {
				le.PutUint32(ahead[nextChild[n.parent]:], uint32(i))
				nextChild[n.parent] += 4
			}
			t.optionalText(n.fragment)
			t.pointer(value)
			t.pointer(children)
			t.u32(int64(n.parent))
			t.u32(int64(i))
			t.u32(int64(n.leaf))
			t.u16(n.children)
			t.bytes = append(t.bytes, isLeaf, n.depth)
		}
		leavesAt += indicesSize(len(tree.leaves))
	}
	t.bytes = ahead
}

// predecessor returns the original's image that the members come from, or nil.
func (im *image) predecessor() *oldImage {
	for _, m := range im.entries {
		if im.holds(m) && m.home != nil {
			return m.home
		}
	}
	return im.copyOf
}

func (im *image) holds(m *member) bool { return m.split == im.index }

func (im *image) writeEntries(t *table) {
	for _, m := range im.entries {
		var flags, split uint16
		t.u32(0) // the id, for seal
		t.u32(m.Size)
		t.u64(0)
		if im.holds(m) {
			t.pointer(-1) // for placeContents
		} else {
			t.pointer(0)
			flags = flagProxy
		}
		t.u64(0)
		t.text(m.Extension)
		if im.style.imageVersion == "405" {
			flags, split = flags|flagSplitIndex, uint16(m.split)
		}
		t.u16(flags)
		t.u16(split)
		t.u32(0)
	}
}

func (im *image) entry(i int) []byte { return im.tables[im.entryTable.from+entrySize*int64(i):] }

func (im *image) writeHeader(splits int, offsetTableSize int64) {
	t := table{bytes: append(im.tables[:0], im.style.imageMagic+im.style.imageVersion+"L"...)}
	t.u32(0) // the archive id, for seal
	t.u32(im.stream.Size)
	start := int64(imageHeaderSize)
	for _, end := range []int64{
		im.splitTable.from, im.splitTable.to, im.entryTable.to,
		int64(len(im.tables)), im.stream.Size - offsetTableSize, im.stream.Size,
	} {
		t.u32(end - start)
		start = end
	}
	switch {
	case im.index != inRoot:
		t.u16(kindSplit)
	case splits > 0:
		t.u16(im.style.kindWithSplits)
	default:
		t.u16(im.style.kindAlone)
	}
	t.u16(im.style.packerFlags)
	t.u32(int64(splits))
}

// unsealed returns the spans that seal changes.
func (im *image) unsealed() []span {
	return []span{{headerArchiveID, headerArchiveID + 4}, im.entryTable}
}

// seal fills in what is known only once all content has been read.
func (im *image) seal(archiveID uint32) {
	le.PutUint32(im.tables[headerArchiveID:], archiveID)
	dealt := 0
	for i, m := range im.entries {
		if im.holds(m) && m.hasBINAFlag() {
			im.entry(i)[entryFlags] |= flagBINA
		}
		if im.style.HasSplitFiles() {
			le.PutUint32(im.entry(i), archiveID)
		} else if im.holds(m) {
			// The games' packer gives the nth CRC to the nth entry, even if that is a proxy.
			le.PutUint32(im.entry(dealt), m.entryID())
			dealt++
		}
	}
}
