package text

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
)

// Kind is dialogue. A line's path is its key or id. In a sheet, KEY.speaker and
// KEY.listener lead to the parameters that name those.
var Kind = &doc.Kind{Name: "text", Holds: isTable, Open: open, Owns: startsWithID, IsDialogue: true, Forms: []*doc.Form{form}}

// startsWithID tells the lines of an export from its properties.
func startsWithID(p doc.Path) bool { return p != "" && p[0] >= '0' && p[0] <= '9' }

type document struct {
	*Table
	damage error
	// entries are the table's, and then its blanks.
	entries []Entry
	root    doc.Node
}

func open(ctx context.Context, p doc.Part) (doc.Doc, error) {
	t, err := read(ctx, p)
	if t == nil {
		return nil, err
	}
	return &document{Table: t, damage: err, entries: append(t.Entries, t.store.blanks()...)}, nil
}

func (d *document) Damage() error { return d.damage }

func (d *document) SameRest(other doc.Doc) bool { return d.store.sameRest(other.(*document).store) }

func (d *document) Root() doc.Node {
	if d.root == nil {
		nodes := make([]doc.Node, 0, len(d.entries))
		for i, step := range stepsOf(d.entries) {
			nodes = append(nodes, &line{step, &d.entries[i]})
			if record := d.entries[i].record; record != nil {
				for k, p := range record.Parameters {
					if parameterIndex(record.Parameters, p.Name) == k { // of two with one name, an edit finds the first
						nodes = append(nodes, doc.NewLeaf(step+"."+parameterStep(p.Name), "string", p.Value))
					}
				}
			}
		}
		d.root = doc.NewBranch("", doc.Keyed, "dialogue", nodes...)
	}
	return d.root
}

// stepsOf returns the step to each entry. A key that is there again, as a careless tool may leave it, gets "#2".
func stepsOf(entries []Entry) []doc.Step {
	steps, seen := make([]doc.Step, len(entries)), make(map[string]int, len(entries))
	for i, e := range entries {
		seen[e.Key]++
		if n := seen[e.Key]; n > 1 {
			e.Key += fmt.Sprint("#", n)
		}
		steps[i] = doc.Name(e.Key)
	}
	return steps
}

// roles are the parameters that have a plainer name in a path.
var roles = [][2]string{{"speaker", "Speaker"}, {"listener", "Spoken To"}}

func parameterStep(stored string) doc.Step {
	if i := slices.IndexFunc(roles, func(role [2]string) bool { return role[1] == stored }); i >= 0 {
		return doc.Step(roles[i][0])
	}
	return doc.Name(stored)
}

func storedParameter(name string) string {
	for _, role := range roles {
		if strings.EqualFold(name, role[0]) || strings.EqualFold(name, role[1]) {
			return role[1]
		}
	}
	return name
}

// A line is the node of an entry. One without a text is no value, and so has no row.
type line struct {
	step  doc.Step
	entry *Entry
}

// typeBlank is the type of an id without a text. An edit with it takes a text away and keeps the id.
const typeBlank = "no text"

func (l *line) Step() doc.Step            { return l.step }
func (l *line) Parts() iter.Seq[doc.Node] { return func(func(doc.Node) bool) {} }
func (l *line) About() doc.About          { return doc.About{IsText: !l.entry.isBlank} }

func (l *line) Shape() doc.Shape {
	if l.entry.isBlank {
		return doc.Record
	}
	return doc.Leaf
}

func (l *line) Type() string {
	if l.entry.isBlank {
		return typeBlank
	}
	return "text"
}

func (l *line) Text() string {
	if l.entry.isBlank {
		return "(no text)"
	}
	return l.entry.Text
}
