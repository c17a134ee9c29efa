package draft

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
)

// Add appends a member. m gives its Name and StoredName or, for an export, its
// Object and Class. Such a member is read through the draft, never by its own Open.
func (d *Draft) Add(m *decompress.Member, label string, content Content) {
	m.Index, m.Size = d.Original.NumMembers+len(d.Added)+1, content.Size()
	d.Added = append(d.Added, Addition{Label: label, StoredName: m.StoredName, Type: m.Type, Content: content, Member: m})
}

// IsAdded reports whether a member is one that Add appended.
func (d *Draft) IsAdded(m *decompress.Member) bool { return d.addition(m) != nil }

func (d *Draft) addition(m *decompress.Member) *Addition {
	if m == nil || len(d.Added) == 0 || d.Original == nil {
		return nil
	}
	if i := m.Index - d.Original.NumMembers - 1; i >= 0 && i < len(d.Added) && (d.Added[i].Member == m || d.Original.IsPackage()) {
		return &d.Added[i]
	}
	return nil
}

// Members returns those of the original that are not removed, and then the added
// ones. The caller must not change the slice.
func (d *Draft) Members() []*decompress.Member {
	if len(d.removed)+len(d.renamed)+len(d.Added) == 0 {
		return d.Original.Members()
	}
	members := slices.Clone(d.Original.Members())
	for index, m := range d.renamed {
		members[index-1] = m
	}
	members = slices.DeleteFunc(members, d.IsRemoved)
	for _, added := range d.Added {
		members = append(members, added.Member)
	}
	return members
}

// Member returns the one with an Index, which must be in range, under the name that it now has.
func (d *Draft) Member(index int) *decompress.Member {
	if added := index - d.Original.NumMembers - 1; added >= 0 {
		return d.Added[added].Member
	}
	return cmp.Or(d.renamed[index], d.Original.Members()[index-1])
}

// Pending returns what the member with an Index was given or added with, or nil if it keeps its bytes.
func (d *Draft) Pending(index int) Content {
	if added := index - d.Original.NumMembers - 1; added >= 0 {
		return d.Added[added].Content
	}
	return d.replaced[index]
}

// rename puts m in the place of the member with its Index.
func (d *Draft) rename(m *decompress.Member) {
	if added := d.addition(m); added != nil {
		added.Member = m
	} else if old := d.Original.Members()[m.Index-1]; old.Object == m.Object && old.Class == m.Class {
		delete(d.renamed, m.Index)
	} else {
		d.renamed[m.Index] = m
	}
}

// Find is [decompress.Archive.Find] among the draft's Members.
func (d *Draft) Find(query string) (*decompress.Member, error) {
	if m := d.findExport(query); m != nil {
		return m, nil
	}
	folded, newlyNamed := membername.Fold(strings.ReplaceAll(query, `\`, "/")), inOrder(d, d.renamed)
	for _, added := range d.Added {
		newlyNamed = append(newlyNamed, added.Member)
	}
	for _, m := range newlyNamed {
		if m != nil && (m.Name == query || membername.Fold(m.Name) == folded) {
			return m, nil
		}
	}
	m, err := d.Original.Find(query)
	if len(d.headers) > 0 && (err != nil || !strings.EqualFold(m.Object, query) && membername.Fold(m.Name) != folded || d.renamed[m.Index] != nil) {
		if found := d.exportsEndingIn(query); len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			err := fmt.Errorf("%q fits %d exports; name one, such as %q or %q", query, len(found), found[0].Name, found[1].Name)
			return nil, fault.InFile(err, d.Original.Options().Name)
		}
	}
	if err == nil && (d.IsRemoved(m) || d.renamed[m.Index] != nil) {
		return nil, fault.InFile(fault.New(fs.ErrNotExist, "an earlier change has removed or renamed %q", query), d.Original.Options().Name)
	}
	return m, err
}

// exportsEndingIn returns those whose path ends in some names, as it does in an export's own.
func (d *Draft) exportsEndingIn(names string) []*decompress.Member {
	suffix := "." + strings.ToLower(names)
	return slices.DeleteFunc(slices.Clone(d.Members()), func(m *decompress.Member) bool {
		return !strings.HasSuffix("."+strings.ToLower(m.Object), suffix)
	})
}

// findExport goes by an export's number or path, if exports were added or changed. It returns nil if in doubt.
func (d *Draft) findExport(query string) *decompress.Member {
	if len(d.headers) == 0 {
		return nil
	}
	if index, err := strconv.Atoi(query); err == nil && index >= 1 && index <= d.Objects().NumExports() {
		return d.Member(index)
	}
	if found := d.Objects().Find(query); len(found) == 1 && found[0] > 0 {
		return d.Member(int(found[0]))
	}
	return nil
}
