package decompress

import (
	"crypto/md5"
	"strings"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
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

// nameMembers gives each member the line of the name list that has its hash. If the
// list is damaged the members stay without names, so that they can still be saved.
func (r *sfarReader) nameMembers(a *Archive) error {
	paths, err := r.readNameList()
	if err != nil && fault.From(err).Kind == ErrLimit {
		return err
	}
	a.opening.fail(err)
	for i, m := range a.members {
		m.StoredName = paths[r.entries[i].hash]
	}
	return a.namedByPaths()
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
	paths := make(map[nameHash]string, len(r.entries))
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
	return paths, nil
}
