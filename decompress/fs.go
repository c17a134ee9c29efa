package decompress

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// Open opens a member by its name, or a folder that names imply. A member's
// file is also an io.ReaderAt and an io.Seeker, and Sys of its FileInfo is the *Member.
func (a *Archive) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	n := a.tree().nodes[name]
	switch {
	case n == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case n.member == nil:
		return &openFolder{node: n, unread: n.children}, nil
	}
	content, err := n.member.Open()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &openMember{n, content}, nil
}

type folderTree struct{ nodes map[string]*node }

func (a *Archive) buildTree() *folderTree {
	t := &folderTree{map[string]*node{".": {path: "."}}}
	for _, m := range a.Members() {
		t.add(&node{path: m.Name, member: m})
	}
	for _, n := range t.nodes {
		slices.SortFunc(n.children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return t
}

func (t *folderTree) add(n *node) {
	t.nodes[n.path] = n
	folder := path.Dir(n.path)
	if t.nodes[folder] == nil {
		t.add(&node{path: folder})
	}
	t.nodes[folder].children = append(t.nodes[folder].children, n)
}

// node is a member or a folder, as both an fs.FileInfo and an fs.DirEntry.
type node struct {
	path     string
	member   *Member
	children []fs.DirEntry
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
	unread []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *openFolder) Close() error               { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.node.path, Err: errors.New("is a folder")}
}

func (f *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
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
