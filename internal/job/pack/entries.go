package pack

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
)

// An entry is a member of the output. It has a file, an original, or both.
type entry struct {
	file     *folder.File
	original *decompress.Member

	stored  string
	size    int64
	content io.ReaderAt
}

// name is what the user knows the entry as.
func (e *entry) name() string {
	if e.file != nil {
		return e.file.Name
	}
	return e.original.Name
}

// label is what an error calls the entry.
func (e *entry) label() string {
	if e.file != nil {
		return e.file.Path
	}
	return "the original's " + e.original.Name
}

// chooseEntries lays the files over the original's members. It leaves out the
// files that it refuses, so that other refusals can still be found.
func (j *job) chooseEntries(files []*folder.File) error {
	var members []*decompress.Member
	if j.original != nil {
		members = j.original.Members()
	}
	pairs := folder.Match(members, files)
	j.entries = make([]entry, 0, len(files))
	for i, m := range members {
		switch partner := pairs.OfA[i]; {
		case partner != pairing.None:
			file := files[partner]
			if file.Name != m.Name && file.Name != m.StoredName {
				j.warn("%s: taken for the member %s, and packed under its stored name", file.Path, m.Name)
			}
			j.entries = append(j.entries, entry{file, m, m.StoredName, file.Size, file})
		case j.Update:
			j.kept[m.Index] = true
			j.entries = append(j.entries, entry{nil, m, m.StoredName, m.Size, j.spool.reserve(m.Size)})
		default:
			j.removed = append(j.removed, m)
		}
	}
	if len(j.removed) > len(j.entries) && len(j.removed) > 1 {
		j.warn("%s lacks %d of the original's %d members; to keep them, use --update in place of --like", j.Dir, len(j.removed), len(members))
	}
	var added []*folder.File
	for i, file := range files {
		if pairs.OfB[i] == pairing.None {
			added = append(added, file)
		}
	}
	err := j.add(added, storedFolders(members))
	j.result.Members, j.result.Added, j.result.Removed = len(j.entries), len(added), len(j.removed)
	return err
}

func (j *job) add(files []*folder.File, folders map[string]string) error {
	if len(files) == 0 {
		return nil
	}
	var refusals []error
	var unportable, escaped []string
	lastSubfolder := ""
	for _, file := range files {
		if subfolder, _, nested := strings.Cut(file.Name, "/"); nested && j.style != nil {
			if subfolder != lastSubfolder {
				refusals = append(refusals, fmt.Errorf("%s: a subfolder, and a PAC has none; move its files up, or pack the subfolder itself", filepath.Join(j.Dir, subfolder)))
			}
			lastSubfolder = subfolder
			continue
		}
		if err := j.checkName(file); err != nil {
			refusals = append(refusals, err)
			continue
		}
		dir, own := path.Split(file.Name)
		prefix, known := folders[dir]
		if !known {
			own = file.Name
		}
		if !isPortable(own) {
			unportable = append(unportable, file.Path)
		} else if looksEscaped(own) {
			escaped = append(escaped, file.Path)
		}
		j.entries = append(j.entries, entry{file: file, stored: prefix + own, size: file.Size, content: file})
	}
	if unportable != nil {
		j.warn("%s: not a legal name on every system; it is stored as it is, but will be listed and extracted under another", plural.Some(unportable))
	}
	if escaped != nil {
		j.warn("%s: stored with its %%XX as it is; only --like and --update restore a name that extraction escaped", plural.Some(escaped))
	}
	j.warnOfClashes()
	return errors.Join(refusals...)
}

func (j *job) checkName(file *folder.File) error {
	switch stem, extension, dotted := strings.Cut(file.Name, "."); {
	case j.style == nil:
	case stem == "":
		return fmt.Errorf("%s: a PAC needs a name before the first dot; rename or remove it", file.Path)
	case dotted && extension == "":
		return fmt.Errorf("%s: a PAC cannot hold a dot with no extension after it; rename it", file.Path)
	}
	return nil
}

// storedFolders maps the folders of members to their stored spelling, so that a
// file added to one lands beside the others. Both end in their separator.
func storedFolders(members []*decompress.Member) map[string]string {
	folders := map[string]string{}
	for _, m := range members {
		if dir, _ := path.Split(m.Name); dir != "" && folders[dir] != dir {
			folders[dir] = m.StoredName[:strings.LastIndexAny(strings.TrimRight(m.StoredName, `/\`), `/\`)+1]
		}
	}
	return folders
}

func isPortable(name string) bool {
	for segment := range strings.SplitSeq(name, "/") {
		if membername.Escape(segment) != segment {
			return false
		}
	}
	return true
}

func looksEscaped(name string) bool {
	for segment := range strings.SplitSeq(name, "/") {
		if raw, err := url.PathUnescape(segment); err == nil && raw != segment && membername.Escape(raw) == segment {
			return true
		}
	}
	return false
}

// warnOfClashes finds the added files that were most likely meant to replace another.
func (j *job) warnOfClashes() {
	first := make(map[string]*entry, len(j.entries))
	for i := range j.entries {
		e := &j.entries[i]
		key := membername.Fold(e.name())
		if other := first[key]; other == nil {
			first[key] = e
		} else if e.original == nil {
			j.warn("%s and %s: the names differ only in case or Unicode form; both are packed, and the game may load either", other.label(), e.label())
		}
	}
}
