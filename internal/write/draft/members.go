package draft

import (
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
	if i := m.Index - d.Original.NumMembers - 1; i >= 0 && i < len(d.Added) && d.Added[i].Member == m {
		return &d.Added[i]
	}
	return nil
}

// Members returns those of the original that are not removed, and then the added
// ones. The caller must not change the slice.
func (d *Draft) Members() []*decompress.Member {
	if len(d.removed)+len(d.Added) == 0 {
		return d.Original.Members()
	}
	members := slices.DeleteFunc(slices.Clone(d.Original.Members()), d.IsRemoved)
	for _, added := range d.Added {
		members = append(members, added.Member)
	}
	return members
}

// Find is [decompress.Archive.Find] among the draft's Members.
func (d *Draft) Find(query string) (*decompress.Member, error) {
	folded := membername.Fold(strings.ReplaceAll(query, `\`, "/"))
	for _, added := range d.Added {
		m := added.Member
		if membername.Fold(m.Name) == folded || m.Object != "" && (strings.EqualFold(m.Object, query) || query == strconv.Itoa(m.Index)) {
			return m, nil
		}
	}
	m, err := d.Original.Find(query)
	if err == nil && d.IsRemoved(m) {
		return nil, fault.InFile(fault.New(fs.ErrNotExist, "an earlier change has removed %q", query), d.Original.Options().Name)
	}
	return m, err
}
