package decompress

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"sort"
	"strings"
	"time"
)

// Open opens a member by its name, or a folder that names imply. A member's
// file is also an io.ReaderAt and an io.Seeker, and Sys of its FileInfo is the *Member.
func (a *Archive) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	members := a.byName()
	if name == "." {
		return &openFolder{node: &node{path: name}, within: members}, nil
	}
	if found := members.startingWith(name); len(found) > 0 && found[0].Name == name {
		content, err := found[0].Open()
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
		return &openMember{&node{name, found[0]}, content}, nil
	}
	within := members.startingWith(name + "/")
	if len(within) == 0 {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return &openFolder{node: &node{path: name}, prefix: name + "/", within: within}, nil
}

// sortedMembers are in the order of their names, which keeps those of a folder
// together. So a folder takes no memory until it is opened.
type sortedMembers []*Member

func (a *Archive) sortMembers() sortedMembers {
	members := slices.Clone(a.Members())
	slices.SortFunc(members, func(a, b *Member) int { return strings.Compare(a.Name, b.Name) })
	return members
}

func (s sortedMembers) startingWith(prefix string) sortedMembers {
	s = s[sort.Search(len(s), func(i int) bool { return s[i].Name >= prefix }):]
	return s[:sort.Search(len(s), func(i int) bool { return !strings.HasPrefix(s[i].Name, prefix) })]
}

// children lists a folder, given the members at any depth within it.
func (s sortedMembers) children(prefix string) (entries []fs.DirEntry) {
	for len(s) > 0 {
		name := s[0].Name
		slash := strings.IndexByte(name[len(prefix):], '/')
		if slash < 0 {
			entries, s = append(entries, &node{name, s[0]}), s[1:]
			continue
		}
		end := len(prefix) + slash
		entries, s = append(entries, &node{path: name[:end]}), s[len(s.startingWith(name[:end+1])):]
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// node is a member or a folder, as both an fs.FileInfo and an fs.DirEntry.
type node struct {
	path   string
	member *Member
}

func (n *node) Name() string               { return path.Base(n.path) }
func (n *node) IsDir() bool                { return n.member == nil }
func (n *node) Type() fs.FileMode          { return n.Mode().Type() }
func (n *node) Info() (fs.FileInfo, error) { return n, nil }
func (n *node) ModTime() time.Time         { return time.Time{} }

func (n *node) Sys() any {
	if n.IsDir() {
		return nil
	}
	return n.member
}

func (n *node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	return n.member.Size
}

func (n *node) Mode() fs.FileMode {
	if n.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type openMember struct {
	node *node
	*io.SectionReader
}

func (f *openMember) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *openMember) Close() error               { return nil }

type openFolder struct {
	node   *node
	prefix string
	within sortedMembers // until the first ReadDir
	unread []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *openFolder) Close() error               { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.node.path, Err: errors.New("is a folder")}
}

func (f *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if f.within != nil {
		f.unread, f.within = f.within.children(f.prefix), nil
	}
	if n > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}
	entries := slices.Clone(f.unread[:n])
	f.unread = f.unread[n:]
	return entries, nil
}
