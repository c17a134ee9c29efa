package view

import (
	"cmp"
	"errors"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/tree"
)

// targetOf returns where a reference leads, or nil.
func (r *request) targetOf(n *tree.Node) *place {
	target, ok := n.Target()
	if !ok {
		return nil
	}
	to := &place{Field: target.FullPath}
	if to.Field == "" {
		to.Layer, to.Offset = target.Layer, &target.Offset
	}
	if target.Layer == tree.MemberLayer {
		to.Member = r.memberName()
	}
	return to
}

type link struct {
	Label string `json:"label"`
	To    place  `json:"to"`
}

type fieldRecord struct {
	// Path is empty for a gap.
	Path  string `json:"path"`
	Kind  string `json:"kind"`
	Type  string `json:"type"`
	Value string `json:"value"`
	Doc   string `json:"doc"`
	// OrigID is its name in the notes that its spec was written from, and Number that of an export or an import.
	OrigID string `json:"origId"`
	Number string `json:"number"`
	Layer  string `json:"layer"`
	// Start and End are equal for a field that is computed.
	Start int64  `json:"start"`
	End   int64  `json:"end"`
	Links []link `json:"links"`
	Error string `json:"error"`
	// Revision is as in [revised].
	Revision string `json:"revision"`
}

// field describes the parameter "field", or what holds "offset" in "layer". Without
// either, it gives the place to begin with: the damage, or else the first layer.
func (s *Server) field(r *request) (any, error) {
	switch {
	case r.Has("offset"):
		return r.fieldAt(cmp.Or(r.Get("layer"), r.tree.FirstLayer()), r.number("offset"))
	case r.Get("field") != "":
		n, err := r.tree.Find(r.completePath(r.Get("field")))
		if err != nil {
			return nil, err
		}
		r.tree.PointOut(n.Layer, r.faults())
		n, err = n.Layer.Find(n.Path()) // a node learns of its marks when it is made
		if err != nil {
			return nil, err
		}
		return r.describe(n), nil
	}
	if n, damage := r.tree.FirstFault(r.faults()); n != nil {
		return r.describeDamage(n, damage), nil
	}
	n, err := r.tree.Find(r.tree.FirstLayer())
	if err != nil {
		return nil, err
	}
	return r.describe(n), nil
}

func (r *request) fieldAt(layerName string, offset int64) (any, error) {
	layer, err := r.tree.Layer(layerName)
	if err != nil {
		return nil, err
	}
	leaf, gap, err := layer.At(offset)
	switch {
	case err != nil:
		return nil, err
	case leaf != nil:
		return r.describeAt(leaf, offset), nil
	}
	record := fieldRecord{Kind: "gap", Layer: layer.Name, Start: gap.Start, End: gap.End, Doc: "No field claims these bytes.", Revision: r.studyRevision()}
	isPadding, err := layer.IsPadding(gap)
	if isPadding {
		record.Kind, record.Doc = "padding", "No field claims these bytes, and all are zero."
	}
	record.Error, record.Links = r.explain(errors.Join(err, layer.Exhausted())), r.linksAt(layer, offset)
	return record, nil
}

func (r *request) describe(n *tree.Node) fieldRecord { return r.describeAt(n, spanOf(n).Start) }

// describeAt gives links that lead from one of the field's bytes.
func (r *request) describeAt(n *tree.Node, offset int64) fieldRecord {
	const longest = 4096
	span, _ := n.Range()
	record := fieldRecord{
		Path: n.FullPath(), Kind: kindOf(n), Type: n.Type(), Value: safetext.Lines(clip(summaryOf(n), longest)), Doc: n.Doc(),
		OrigID: n.OrigID(), Number: r.numberOf(n), Revision: r.studyRevision(),
		Layer: n.Layer.Name, Start: span.Start, End: span.End, Error: r.explain(cmp.Or(n.Damage(), n.Layer.Exhausted())),
	}
	if to := r.targetOf(n); to != nil {
		text, _ := n.RefText()
		record.Links = append(record.Links, link{"Refers to " + safetext.Line(clip(cmp.Or(text, to.Field, to.Layer), longest)), *to})
	}
	if m := r.tree.MemberAt(n); m != nil {
		to := place{Member: m.Name}
		if offset > span.Start {
			to.Layer, to.Offset = tree.MemberLayer, new(offset-span.Start)
		}
		record.Links = append(record.Links, link{"Into the member " + safetext.Line(m.Name), to})
	}
	if n.IsPayload() || n.Layer.Name != r.fileTree.FirstLayer() && span.Size() > 0 {
		record.Links = append(record.Links, r.linksAt(n.Layer, offset)...)
	}
	return record
}

var linkLabels = map[tree.Relation]string{tree.SameByte: "The same bytes in ", tree.Decoded: "Decoded, in ", tree.Stored: "As stored, in "}

// linksAt leads from a byte to the layers above and below its own. A compressed
// block has no one byte that stands for another, so a link to or from it selects it all.
func (r *request) linksAt(layer *tree.Layer, offset int64) (links []link) {
	for _, found := range r.tree.LinksAt(layer, offset) {
		to := place{Layer: found.Layer, Offset: &found.Nearest.Start}
		if found.Nearest.Size() > 1 {
			to.End = found.Nearest.End
		}
		if found.Member != nil {
			to.Member = found.Member.Name
		}
		links = append(links, link{linkLabels[found.Relation] + safetext.Line(cmp.Or(to.Member, to.Layer)), to})
	}
	return links
}
