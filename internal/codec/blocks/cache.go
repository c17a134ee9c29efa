package blocks

import (
	"container/list"
	"sync"
)

// cacheSize holds one whole PAC split, which matters when it is deflate.
const cacheSize = 32 << 20

// entryOverhead keeps a flood of tiny blocks within cacheSize too.
const entryOverhead = 192

// A Cache keeps the blocks that were decoded last, for all layers of one file.
// The zero value is ready to use.
type Cache struct {
	mu      sync.Mutex
	entries map[cacheKey]*list.Element
	recent  list.List // of cacheEntry, the latest first
	size    int
}

type cacheKey struct {
	source *Source
	block  int
}

type cacheEntry struct {
	key   cacheKey
	plain []byte
}

func (c *Cache) get(s *Source, block int) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.entries[cacheKey{s, block}]
	if element == nil {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(cacheEntry).plain
}

func (c *Cache) put(s *Source, block int, plain []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := cacheKey{s, block}
	if c.entries == nil {
		c.entries = map[cacheKey]*list.Element{}
	} else if c.entries[key] != nil {
		return
	}
	c.size += len(plain) + entryOverhead
	for c.size > cacheSize && c.recent.Len() > 0 {
		c.remove(c.recent.Back())
	}
	c.entries[key] = c.recent.PushFront(cacheEntry{key, plain})
}

func (c *Cache) drop(s *Source, block int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.entries[cacheKey{s, block}]; element != nil {
		c.remove(element)
	}
}

func (c *Cache) remove(element *list.Element) {
	entry := c.recent.Remove(element).(cacheEntry)
	delete(c.entries, entry.key)
	c.size -= len(entry.plain) + entryOverhead
}

// bufferPool reuses scratch buffers between blocks and between files.
type bufferPool struct{ pool sync.Pool }

var storedBuffers, runBuffers bufferPool

func (p *bufferPool) get(size int64) *[]byte {
	buffer, _ := p.pool.Get().(*[]byte)
	if buffer == nil || int64(cap(*buffer)) < size {
		// Rounding up lets the next block of nearly the same size fit too.
		const step = 128 << 10
		buffer = new(make([]byte, (size+step-1)/step*step))
	}
	*buffer = (*buffer)[:size]
	return buffer
}

func (p *bufferPool) put(buffer *[]byte) { p.pool.Put(buffer) }
