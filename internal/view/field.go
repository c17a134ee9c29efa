package view

import (
	"cmp"
	"errors"
	"strings"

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
	Layer string `json:"layer"`
	// Start and End are equal for a field that is computed.
	Start int64  `json:"start"`
	End   int64  `json:"end"`
	Links []link `json:"links"`
	Error string `json:"error"`
}

// field describes the parameter "field", or what holds "offset" in "layer". Without
// either, it gives the place to begin with: the damage, or else the first layer.
func (s *Server) field(r *request) (any, error) {
	switch {
	case r.Has("offset"):
		return r.fieldAt(cmp.Or(r.Get("layer"), r.tree.FirstLayer()), r.number("offset"))
	case r.Get("field") != "":
		n, err := r.tree.Find(r.withLayer(r.Get("field")))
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

// withLayer completes a path that starts with a dot.
func (r *request) withLayer(path string) string {
	last := ""
	for layer := range r.tree.Layers() {
		if layer != nil && strings.HasPrefix(path, ".") {
			last = layer.Name
		}
	}
	return last + path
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
		return r.describe(leaf), nil
	}
	record := fieldRecord{Kind: "gap", Layer: layer.Name, Start: gap.Start, End: gap.End, Doc: "No field claims these bytes."}
	isPadding, err := layer.IsPadding(gap)
	if isPadding {
		record.Kind, record.Doc = "padding", "No field claims these bytes, and all are zero."
	}
	record.Error, record.Links = r.explain(errors.Join(err, layer.Exhausted())), r.linksAt(layer, offset)
	return record, nil
}

func (r *request) describe(n *tree.Node) fieldRecord {
	const longest = 4096
	span, _ := n.Range()
	record := fieldRecord{
		Path: n.FullPath(), Kind: kindOf(n), Type: n.Type(), Value: safetext.Lines(clip(summaryOf(n), longest)), Doc: docOf(n),
		Layer: n.Layer.Name, Start: span.Start, End: span.End, Error: r.explain(cmp.Or(n.Damage(), n.Layer.Exhausted())),
	}
	if to := r.targetOf(n); to != nil {
		text, _ := n.RefText()
		record.Links = append(record.Links, link{"Refers to " + safetext.Line(clip(cmp.Or(text, to.Field, to.Layer), longest)), *to})
	}
	if m := r.tree.MemberAt(n); m != nil {
		record.Links = append(record.Links, link{"Into the member " + m.Name, place{Member: m.Name}})
	}
	if n.IsPayload() || r.member != nil && span.Size() > 0 {
		record.Links = append(record.Links, r.linksAt(n.Layer, span.Start)...)
	}
	return record
}

func docOf(n *tree.Node) string {
	if n.OrigID() == "" {
		return n.Doc()
	}
	return strings.TrimSpace(n.Doc() + "\n\nOriginal name: " + n.OrigID())
}

var linkLabels = map[tree.Relation]string{tree.SameByte: "The same bytes in ", tree.Decoded: "Decoded, in ", tree.Stored: "As stored, in "}

// linksAt leads from a byte to the layers above and below its own.
func (r *request) linksAt(layer *tree.Layer, offset int64) (links []link) {
	for _, found := range r.tree.LinksAt(layer, offset) {
		to := place{Layer: found.Layer, Offset: &found.Start}
		if found.Member != nil {
			to.Member = found.Member.Name
		}
		links = append(links, link{linkLabels[found.Relation] + cmp.Or(to.Member, to.Layer), to})
	}
	return links
}
