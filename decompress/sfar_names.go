package decompress

import (
	"cmp"
	"crypto/md5"
	"strings"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
)

// A nameHash is what an entry of an SFAR has in place of a name.
type nameHash [md5.Size]byte

// hashName lowers only A to Z, as a path may be in any encoding.
func hashName(path string) nameHash {
	lower := []byte(path)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return md5.Sum(lower)
}

// readNameList returns the path of each entry, which is empty if the list lacks it.
func (r *sfarReader) readNameList() (map[nameHash]string, error) {
	if r.names == nil {
		return nil, nil
	}
	if r.names.err != nil {
		return nil, r.names.err
	}
	list := gen.NewSfarNames()
	if err := list.Read(r.names.stream(), nil, list); err != nil {
		return nil, fault.InLayer(err, "names")
	}
	if lines, limit := strings.Count(list.Text, "\n"), r.file.options.Limits.Count; int64(lines) > limit {
		return nil, fault.InLayer(fault.OverLimit("count", limit, "has %d lines", lines), "names")
	}
	paths := map[nameHash]string{}
	for _, e := range r.entries {
		paths[e.hash] = ""
	}
	for line := range strings.Lines(list.Text) {
		path := strings.TrimRight(line, "\r\n")
		hash := hashName(path)
		if known, wanted := paths[hash]; wanted && known == "" {
			paths[hash] = path
		}
	}
	return paths, r.checkPaths(paths)
}

// checkPaths holds the names to the limits before there are members to take memory.
func (r *sfarReader) checkPaths(paths map[nameHash]string) error {
	var nameBytes int64
	for _, e := range r.entries {
		path := paths[e.hash]
		nameBytes += membername.Size(path)
		if err := cmp.Or(r.file.checkDepth(path), r.file.checkMembers(0, nameBytes)); err != nil {
			return err
		}
	}
	return nil
}
