package view

import (
	"errors"
	"slices"
	"strings"

	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/view/outline"
	"example.com/kdump/internal/view/pending"
)

// longestValue is the most of a value that is sent. A longer one cannot be edited in the page.
const longestValue = 64 << 10

type valueRow struct {
	Key doc.Path `json:"key"`
	// Label is the last step of the key, or all of it for a row that a filter has found.
	Label string `json:"label"`
	Depth int    `json:"depth"`
	Type  string `json:"type"`
	// Value is as an edit takes it or, for a node with parts, a summary.
	Value string `json:"value"`
	// Holds is "items" for a list by position, "keys" for one by key, "fields" for a record, and empty for a leaf.
	Holds  string `json:"holds,omitempty"`
	Parts  int    `json:"parts,omitempty"`
	IsOpen bool   `json:"isOpen,omitempty"`
	// In is the Holds of the node above.
	In string `json:"in"`

	IsText      bool     `json:"isText,omitempty"`
	IsRaw       bool     `json:"isRaw,omitempty"`
	IsCut       bool     `json:"isCut,omitempty"`
	IsReadOnly  bool     `json:"isReadOnly,omitempty"`
	Note        string   `json:"note,omitempty"`
	Description string   `json:"description,omitempty"`
	Choices     []string `json:"choices,omitempty"`
	Link        *place   `json:"link,omitempty"`
	Changed     bool     `json:"changed,omitempty"`
}

func holds(shape doc.Shape) string {
	switch {
	case shape == doc.Leaf:
		return ""
	case shape.IsByPosition():
		return "items"
	case shape == doc.Keyed:
		return "keys"
	}
	return "fields"
}

// memberName is empty in a file without members.
func (r *request) memberName() string {
	if r.member == nil {
		return ""
	}
	return r.member.Name
}

// isDialogue reports whether a part has lines that a player reads.
func isDialogue(p doc.Part) bool {
	return slices.ContainsFunc(kinds.Table.Kinds, func(k *doc.Kind) bool { return k.IsDialogue && k.Holds(p) })
}

// withDocument lends out as much as can be read of the part that a request names, with its pending changes.
func (r *request) withDocument(use func(d *doc.Document, damage error) error) error {
	return r.withDraft(func(draft *pending.Draft) error {
		// A file gives each warning once, and the page needs it whenever the part is shown.
		draft.Warnings = func(err error) {
			if known := r.warnings[r.memberName()]; !slices.ContainsFunc(known, func(other error) bool { return other.Error() == err.Error() }) {
				r.warnings[r.memberName()] = append(known, err)
			}
		}
		defer func() { draft.Warnings = nil }()
		return use(draft.Document(r.server.ctx, r.member))
	})
}

func (r *request) withNode(path doc.Path, use func(doc.Node) error) error {
	return r.withDocument(func(d *doc.Document, damage error) error {
		n := d.Get(path)
		if n == nil || len(d.Sections) == 0 {
			return errors.Join(damage, notFound("there is no value %s", path))
		}
		return use(n)
	})
}

type filterKey struct {
	document      *doc.Document
	under, filter string
}

// values lists the tree "under" a path. "open" and "closed" are the paths that the user has made so.
func (s *Server) values(r *request) (any, error) {
	list := &rows[valueRow]{At: -1}
	return list, r.withDocument(func(d *doc.Document, damage error) error {
		under, words := doc.Path(r.Get("under")), strings.Fields(strings.ToLower(r.Get("filter")))
		root := d.Get(under)
		if root == nil {
			return notFound("there is no value %s", under)
		}
		top, err := r.topRows.get(filterKey{d, string(under), r.Get("filter")}, func() (outline.Level, error) {
			if len(words) == 0 {
				return outline.Below(under, root), nil
			}
			return outline.Matching(r.ctx, outline.Below(under, root), words), r.ctx.Err()
		})
		if err != nil {
			return err
		}
		isOpen := map[doc.Path]bool{}
		for path, opens := range r.folding() {
			isOpen[doc.Path(path)] = opens
		}
		tree := outline.New(top, isOpen)
		if at := r.Get("at"); at != "" {
			if list.At = int64(tree.Index(doc.Path(at))); list.At < 0 { // a search gives a key without its quotes
				list.At = int64(tree.Index(doc.Path(doc.Name(at))))
			}
		}
		list.Total = int64(tree.Len)
		from, to := r.stretch(list.Total, list.At)
		changed := pending.ChangedPaths(r.steps(), r.memberName())
		for i := from; i < to; i++ {
			row := tree.Row(int(i))
			shown := r.valueRow(row)
			if shown.Changed = changed[row.Path]; len(words) > 0 && row.Depth == 0 {
				shown.Label = string(row.Path)
			}
			list.Rows = append(list.Rows, shown)
		}
		list.From, list.Error, list.Warnings = from, r.explain(damage), r.problems(r.warnings[r.memberName()])
		return nil
	})
}

func (r *request) valueRow(n outline.Row) valueRow {
	value, about := n.Text(), doc.AboutOf(n.Node)
	row := valueRow{
		Key: n.Path, Label: string(n.Step()), Depth: n.Depth, Type: n.Type(), Holds: holds(n.Shape()), IsOpen: n.IsOpen, In: holds(n.Parent),
		IsText: about.IsText, IsRaw: about.IsUntyped, IsReadOnly: about.IsReadOnly,
		Note: clip(wtf8.Valid(about.Note), longestValue), Description: about.Description, Choices: doc.ChoicesOf(n.Node),
	}
	if n.Shape() != doc.Leaf {
		value = outline.Summary(n.Node)
		row.Parts, _ = outline.Parts(n.Node)
	}
	row.Value, row.IsCut = clip(wtf8.Valid(value), longestValue), len(value) > longestValue
	if to := about.Link; to != nil {
		if row.Link = (&place{Member: to.Member, Key: string(to.Path)}); to.Member == "" {
			row.Link.Member = r.memberName()
		}
	}
	return row
}

// value gives the one row at a "key".
func (s *Server) value(r *request) (row any, _ error) {
	path := doc.Path(r.Get("key"))
	err := r.withNode(path, func(n doc.Node) error {
		row = r.valueRow(outline.Row{Node: n, Path: path, Parent: doc.Record})
		return nil
	})
	return row, err
}
