package view

import (
	"slices"
	"strings"
)

// A fileNode is a file, or a folder of the list.
type fileNode struct {
	// key is the whole name, which for a folder ends in a slash. label is the part of it below the folder above.
	key, label string
	file       *file
	below      []*fileNode
	files      int
}

// treeOfFiles puts folders before files, and joins a folder with the only one in it.
func treeOfFiles(files []*file) *fileNode {
	root := new(fileNode)
	folders := map[string]*fileNode{}
	for _, f := range files {
		at := root
		for rest := f.name; ; {
			at.files++
			label, below, isFolder := strings.Cut(rest, "/")
			if !isFolder {
				at.below = append(at.below, &fileNode{key: f.name, label: label, file: f})
				break
			}
			key := f.name[:len(f.name)-len(below)]
			if folders[key] == nil {
				folders[key] = &fileNode{key: key, label: label}
				at.below = append(at.below, folders[key])
			}
			at, rest = folders[key], below
		}
	}
	root.tidy(0)
	return root
}

func (n *fileNode) tidy(depth int) {
	// A folder at the top keeps its own row, so that it can be compared and closed.
	for depth > 1 && len(n.below) == 1 && n.below[0].file == nil {
		only := n.below[0]
		n.key, n.label, n.below = only.key, n.label+"/"+only.label, only.below
	}
	slices.SortStableFunc(n.below, func(a, b *fileNode) int { return min(b.files, 1) - min(a.files, 1) })
	for _, below := range n.below {
		below.tidy(depth + 1)
	}
}

func (c *catalog) root() *fileNode {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tree == nil {
		c.tree = treeOfFiles(c.files)
	}
	return c.tree
}

type fileRow struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	Depth int    `json:"depth"`
	// Files counts those in a folder, and is 0 for a file.
	Files   int   `json:"files"`
	IsOpen  bool  `json:"isOpen,omitempty"`
	Size    int64 `json:"size"`
	Broken  bool  `json:"broken,omitempty"`
	Changed bool  `json:"changed,omitempty"`
	Saved   bool  `json:"saved,omitempty"`
}

// files lists the tree of folders or, with a filter, the files that pass it.
func (s *Server) files(r *request) (any, error) {
	const few = 60
	files, warnings := s.catalog.all()
	root, isOpen, isFiltered := s.catalog.root(), r.folding(), strings.TrimSpace(r.Get("filter")) != ""
	changed := map[string]bool{}
	for _, f := range files {
		for i := 0; len(f.history.Load().Steps) > 0 && i < len(f.name); i++ {
			changed[f.name[:i+1]] = f.name[i] == '/' || changed[f.name[:i+1]]
		}
	}
	if isFiltered {
		root = treeOfFiles(filtered(r, files, func(f *file) string { return f.name }))
	}
	var all []fileRow
	var add func(*fileNode, int)
	add = func(folder *fileNode, depth int) {
		for _, n := range folder.below {
			row := fileRow{Key: n.key, Label: n.label, Depth: depth, Files: n.files, Changed: changed[n.key]}
			if opens, isChosen := isOpen[n.key]; n.file == nil {
				row.IsOpen = opens || !isChosen && (isFiltered || root.files <= few || len(folder.below) == 1)
			} else {
				h := n.file.history.Load()
				row.Size, row.Broken = n.file.input.Size, n.file.input.Err != nil
				row.Changed, row.Saved = len(h.Steps) > 0, len(h.Saved) > 0 && h.SavedIn == s.settings.mod()
			}
			if all = append(all, row); row.IsOpen {
				add(n, depth+1)
			}
		}
	}
	add(root, 0)
	list := rowsOf(r, all, func(row fileRow) string { return row.Key }, func(row fileRow) fileRow { return row })
	list.Size, list.Notes = int64(root.files), r.explainAll(warnings)
	return list, nil
}
