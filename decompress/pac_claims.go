package decompress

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
