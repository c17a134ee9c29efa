package texture

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/parse/stream"
)

// Caches finds the files that hold external mips. A package's name for one is
// only ever compared with the names in a listing, so it cannot act as a path.
// The zero value finds none.
type Caches struct {
	// Trees are searched with all their subfolders, and then Beside without them.
	Trees  []string
	Beside string

	paths  map[string][]string // by folded file name
	opened map[string]*cache   // by path
}

type cache struct {
	path string
	file *os.File
	size int64
	guid []uint32
}

// find returns the file of the given name, or nil. Games and mods ship different
// caches under one name, so it prefers one with the given guid.
func (c *Caches) find(name string, guid []uint32) (first *cache, failed error) {
	if c.paths == nil {
		c.list()
	}
	for _, path := range c.paths[membername.Fold(name)] {
		switch found, err := c.open(path); {
		case err != nil:
			failed = err
		case guid == nil || slices.Equal(found.guid, guid):
			return found, nil
		case first == nil:
			first = found
		}
	}
	if first != nil {
		return first, nil
	}
	return nil, failed
}

// list passes over folders that cannot be read. A cache in one is reported as missing.
func (c *Caches) list() {
	c.paths, c.opened = map[string][]string{}, map[string]*cache{}
	for _, tree := range c.Trees {
		// The separator makes it follow tree itself, if that is a link.
		_ = filepath.WalkDir(tree+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			c.add(path)
			return nil
		})
	}
	entries, _ := os.ReadDir(c.Beside)
	for _, entry := range entries {
		c.add(filepath.Join(c.Beside, entry.Name()))
	}
}

func (c *Caches) add(path string) {
	name := membername.Fold(filepath.Base(path))
	if !strings.HasSuffix(name, ".tfc") && !strings.HasSuffix(name, ".upk") {
		return
	}
	// Opening a named pipe would wait for its writer.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		c.paths[name] = append(c.paths[name], path)
	}
}

func (c *Caches) open(path string) (*cache, error) {
	if found := c.opened[path]; found != nil {
		return found, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, err
	}
	head := gen.NewPccTexture_CacheHead()
	_ = head.Read(stream.New(file, info.Size(), stream.Options{}), nil, nil) // a file without a whole guid matches none
	c.opened[path] = &cache{path, file, info.Size(), head.Guid}
	return c.opened[path], nil
}

// Close closes the files that were found.
func (c *Caches) Close() {
	for _, found := range c.opened {
		found.file.Close()
	}
}
