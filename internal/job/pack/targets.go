package pack

import (
	"fmt"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write"
)

var updateWay = fault.WayOut{Option: "update", Does: "keeps what the folder lacks"}

// mayReplace refuses to replace a file if that loses something of which neither
// the folder nor the original keeps a copy.
func (j *job) mayReplace(path string, isOriginal bool) error {
	loss := ""
	switch {
	case !isOriginal:
		loss = j.lossInOther(path)
	case j.result.Removed > 0:
		return fault.With(fault.With(fmt.Errorf("%s: is the original, and would lose %s", path, someMembers(j.draft.Removed())), updateWay), safe.Force)
	case j.original.Problems().Err() != nil:
		loss = "is the original, and is damaged, so not all that it holds is known"
	}
	if loss != "" {
		return write.Forceable("%s: %s", path, loss)
	}
	return nil
}

// lossInOther lets an earlier build be replaced.
func (j *job) lossInOther(path string) string {
	old, err := j.Reading.Open(path)
	if err != nil {
		return "exists, and is not an archive that can be read"
	}
	defer old.Close()
	if j.original != nil && j.original.IsPackage() {
		if !old.IsPackage() {
			return "exists, and is not a package"
		}
	} else if !old.HasMembers() || old.IsPackage() || old.HoldsArchives() || old.IsSplitFile() {
		return "exists, and is not a PAC or PAK archive"
	}
	type identity struct{ storedName, object string }
	known := map[identity]bool{}
	for _, added := range j.draft.Added {
		known[identity{storedName: added.StoredName}] = true
	}
	if j.original != nil {
		for _, m := range j.original.Members() {
			known[identity{m.StoredName, m.Object}] = true
		}
	}
	var lost []*decompress.Member
	for _, m := range old.Members() {
		if !known[identity{m.StoredName, m.Object}] {
			lost = append(lost, m)
		}
	}
	if lost != nil {
		return "exists, and would lose " + someMembers(lost)
	}
	return ""
}

func someMembers(members []*decompress.Member) string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	return plural.Some(names)
}
