package texture

import (
	"cmp"
	"fmt"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
)

const streamingExtension = ".ntsp"

// A streamingPackage is the index of an .ntsp file. It is read once, and then shared.
type streamingPackage struct {
	cache
	entries map[string]*streamedEntry // by name, since hashes collide
	err     error
}

type streamedEntry struct {
	width, height int
	blocks        []*fragment.NtspPackage_Block
}

// findStreamed returns a stand-in's entry, from the first package of that name that has one.
func (l *loader) findStreamed(t *Texture, packageName string) (found *streamingPackage, entry *streamedEntry, failed error) {
	type key string
	for _, path := range l.Game.Files(packageName) {
		p := game.Once(l.Game, key(path), func() *streamingPackage {
			p := &streamingPackage{cache: cache{path: path}}
			p.err = l.readIndex(p)
			return p
		})
		if entry := p.entries[stemOf(t.StoredName)]; entry != nil {
			t.Cache = path
			return p, entry, nil
		}
		if p.err != nil && failed == nil {
			// As a cause, it keeps its own place from mixing with the texture's.
			t.Cache, failed = path, fmt.Errorf("%w", fault.InFile(p.err, path))
		}
		t.Cache = cmp.Or(t.Cache, path)
	}
	return nil, nil, failed
}

func (l *loader) readIndex(p *streamingPackage) (err error) {
	if p.content, err = l.Game.Open(p.path); err != nil {
		return err
	}
	size, parsed := p.content.Size(), fragment.NewNtspPackage()
	s := stream.New(p.content, size, stream.Bounded(size, l.limits.Tables, l.limits.Count))
	if err := parsed.Read(s, nil, parsed); err != nil {
		return err
	}
	entries := make(map[string]*streamedEntry, len(parsed.Entries))
	for i, e := range parsed.Entries {
		name, err := e.Name()
		end := int64(e.FirstBlock) + int64(e.NumBlocks)
		if err == nil && end > int64(len(parsed.Blocks)) {
			err = fault.Corrupt("its blocks end at number %d, but there are %d", end, len(parsed.Blocks))
		}
		if err != nil {
			return fault.At(err, fmt.Sprint("entries.", i), -1)
		}
		if entries[name] == nil {
			entries[name] = &streamedEntry{int(e.Width), int(e.Height), parsed.Blocks[e.FirstBlock:end]}
		}
	}
	p.entries = entries
	return nil
}

// checkEntry is an error unless the package holds just the mips that a stand-in's
// header calls for. It would catch a game that compressed them.
func (p *streamingPackage) checkEntry(entry *streamedEntry, t *Texture) error {
	full := t.Full
	if entry.width != full.Width || entry.height != full.Height || len(entry.blocks) != full.Layers*full.Mips {
		return fault.Corrupt("is %dx%d with %d mips, but in %s it is %dx%d with %d",
			full.Width, full.Height, full.Layers*full.Mips, p.path, entry.width, entry.height, len(entry.blocks))
	}
	for i, block := range entry.blocks {
		err := p.checkRange(int64(block.OfsData), int64(block.LenData))
		if t.format != nil {
			if size := mipSize(t.format, full, i%full.Mips); block.LenData != uint64(size) {
				err = fault.Corrupt("has %d bytes in %s, but in %s it takes %d", block.LenData, p.path, t.Format, size)
			}
		}
		if err != nil {
			return fault.At(err, fmt.Sprint("mips.", i), -1)
		}
	}
	return nil
}
