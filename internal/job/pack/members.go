package pack

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/restype"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/write/draft"
)

// chooseMembers lays the files over the original's members.
func (j *job) chooseMembers(files []*folder.File) error {
	var members []*decompress.Member
	if j.original != nil {
		members = j.original.Members()
	}
	pairs := folder.Match(members, files)
	j.replacing = map[*decompress.Member]draft.Content{}
	var packed []packedName
	for i, m := range members {
		switch partner := pairs.OfA[i]; {
		case partner != pairing.None:
			file := files[partner]
			if file.Name != m.Name && file.Name != m.StoredName {
				j.warn("%s: taken for the member %s, and packed under its stored name", file.Path, m.Name)
			}
			j.replacing[m], packed = j.contentOf(file), append(packed, packedName{file.Name, file.Path})
		case j.Update:
			packed = append(packed, packedName{m.Name, "the original's " + m.Name})
		default:
			j.draft.Remove(m)
			j.result.Removed++
		}
	}
	var added []*folder.File
	for i, file := range files {
		if pairs.OfB[i] == pairing.None {
			added = append(added, file)
		}
	}
	if j.original != nil && j.original.IsPackage() {
		return j.keepsExports(added)
	}
	if removed := j.result.Removed; removed > len(files) && removed > 1 {
		j.warn("%w", fault.With(fmt.Errorf("%s lacks %d of the original's %d members", j.Dir, removed, len(members)), updateWay))
	}
	if len(added) > 0 {
		j.add(added, draft.FoldersOf(members))
		return j.checkClashes(packed, added)
	}
	return nil
}

func (j *job) add(files []*folder.File, folders draft.Folders) {
	var unportable, escaped []string
	for _, file := range files {
		prefix, own := folders.Split(file.Name)
		if !membername.IsPortable(own) {
			unportable = append(unportable, file.Path)
		} else if looksEscaped(own) {
			escaped = append(escaped, file.Path)
		}
		j.draft.Added = append(j.draft.Added, draft.Addition{Label: file.Path, StoredName: prefix + own, Content: j.contentOf(file)})
	}
	j.result.Added = len(files)
	if unportable != nil {
		j.warn("%s: not a legal name on every system; it is stored as it is, but will be listed and extracted under another", plural.Some(unportable))
	}
	if escaped != nil {
		j.warn("%s: stored with its %%XX as it is; only an original restores a name that extraction escaped", plural.Some(escaped))
	}
}

func looksEscaped(name string) bool {
	for segment := range strings.SplitSeq(name, "/") {
		if raw, err := url.PathUnescape(segment); err == nil && raw != segment && membername.Escape(raw) == segment {
			return true
		}
	}
	return false
}

// A packedName is what the user knows a member of the output as, and what a message calls it.
type packedName struct{ name, label string }

// checkClashes refuses an added file that was most likely meant to replace a member.
// Two files that are both new are only warned of.
func (j *job) checkClashes(packed []packedName, added []*folder.File) error {
	const clash = "%s and %s: the names differ only in case or Unicode form, and the game may load either"
	members, files := make(map[string]string, len(packed)), make(map[string]string, len(added))
	for _, p := range slices.Backward(packed) {
		members[membername.Fold(p.name)] = p.label
	}
	var refusals []error
	for _, file := range added {
		key := membername.Fold(file.Name)
		if other := members[key]; other != "" {
			refusals = append(refusals, j.draft.Risk(clash, other, file.Path))
		} else if other := files[key]; other != "" {
			j.warn(clash+"; both are packed", other, file.Path)
		} else {
			files[key] = file.Path
		}
	}
	return errors.Join(refusals...)
}

// warnOfTypes finds the members that the original files where the game does not look for them.
func (j *job) warnOfTypes() {
	if j.original == nil || !j.original.HasResourceTypes() {
		return
	}
	misfiled := map[string][]*decompress.Member{}
	for _, m := range j.original.Members() {
		if expected, contradicts := restype.Contradicts(m.Extension, m.Type); contradicts && !j.draft.IsRemoved(m) {
			how := fmt.Sprintf("filed under %s, where its extension calls for %s", m.Type, expected)
			misfiled[how] = append(misfiled[how], m)
		}
	}
	for _, how := range slices.Sorted(maps.Keys(misfiled)) {
		err := fmt.Errorf("%s: %s: %s, so the game may not find it; that is kept", j.Original, someMembers(misfiled[how]), how)
		j.warn("%w", fault.WithOption(err, "format", "files it anew"))
	}
}
