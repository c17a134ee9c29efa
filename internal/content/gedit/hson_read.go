package gedit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/jsonerr"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An hsonFile is what a user's HSON says.
type hsonFile struct {
	name    string
	objects []*hsonObject
	// seed gives the ids of new objects that have none.
	seed uint64
}

type hsonObject struct {
	ID         string         `json:"id"`
	Name       *string        `json:"name"`
	Type       string         `json:"type"`
	ParentID   *string        `json:"parentId"`
	InstanceOf string         `json:"instanceOf"`
	IsExcluded bool           `json:"isExcluded"`
	Position   *[3]float64    `json:"position"`
	Rotation   *[4]float64    `json:"rotation"`
	Scale      *[3]float64    `json:"scale"`
	Parameters map[string]any `json:"parameters"`

	line int
}

// A number is kept as it was written, since a float64 cannot hold every integer.
type number string

func readHSON(_ context.Context, name string, r io.Reader, limits decompress.Limits) ([]doc.Batch, error) {
	limit := min(limits.WithDefaults().Tables, math.MaxInt-1)
	text, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err == nil && int64(len(text)) > limit {
		err = fault.OverLimit("tables", limit, "has at least %d bytes", len(text))
	}
	var batches []doc.Batch
	if err == nil {
		batches, err = parseHSON(name, text)
	}
	return batches, fault.InFile(err, name)
}

// parseHSON also takes several in a row, as they are printed for an archive.
func parseHSON(name string, text []byte) (batches []doc.Batch, _ error) {
	line, counted := 1, int64(0)
	noteLine := json.UnmarshalFromFunc(func(d *jsontext.Decoder, o *hsonObject) error {
		start := d.InputOffset() + int64(max(0, bytes.IndexByte(text[d.InputOffset():], '{')))
		line, counted = line+bytes.Count(text[counted:max(start, counted)], []byte("\n")), max(start, counted)
		o.line = line
		return json.SkipFunc // which goes on to decode it as usual
	})
	keepNumber := json.UnmarshalFromFunc(func(d *jsontext.Decoder, value *any) error {
		if d.PeekKind() != '0' {
			return json.SkipFunc
		}
		text, err := d.ReadValue()
		*value = number(text)
		return err
	})
	refuseNull := json.UnmarshalFromFunc(func(d *jsontext.Decoder, _ *float64) error {
		if d.PeekKind() == 'n' { // which JavaScript writes for NaN, and which would be taken for 0
			return errors.New("null is no number")
		}
		return json.SkipFunc
	})
	// HedgeSet repeats the name of a field that a struct's parent has too.
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	for isFirst := true; ; isFirst = false {
		var top struct {
			Version *float64      `json:"version"`
			Objects []*hsonObject `json:"objects"`
		}
		err := json.UnmarshalDecode(d, &top, json.WithUnmarshalers(json.JoinUnmarshalers(noteLine, keepNumber, refuseNull)))
		switch {
		case err == io.EOF && !isFirst:
			return batches, nil
		case err != nil && err != io.EOF:
			return nil, jsonerr.Describe(err, text)
		case top.Version == nil && top.Objects == nil:
			return nil, errors.New(`it is no HSON: expected a "version" and "objects"`)
		case top.Version != nil && *top.Version != 1:
			return nil, fmt.Errorf("it is HSON of version %v, and only version 1 is known", *top.Version)
		}
		h := &hsonFile{name: name, seed: rand.Uint64()}
		if err := h.resolveInstances(top.Objects); err != nil {
			return nil, err
		}
		batches = append(batches, doc.Batch{Origin: doc.Origin{File: name}, Edits: h.edits})
	}
}

// resolveInstances gives each object what it leaves to its instanceOf, and drops the excluded ones.
func (h *hsonFile) resolveInstances(objects []*hsonObject) error {
	byID := map[structs.ID]*hsonObject{}
	for _, o := range objects {
		if o == nil {
			return errors.New(`one of its "objects" is null`)
		}
		id, ok := structs.ParseID(o.ID)
		if o.ID != "" && (!ok || byID[id] != nil || id == structs.ID{}) {
			return fmt.Errorf("line %d: the id %.60q is not valid, or is that of an earlier object", o.line, o.ID)
		} else if ok {
			byID[id] = o
		}
	}
	for _, o := range objects {
		whole := *o
		for model, depth := o, 0; !isNoID(model.InstanceOf); depth++ {
			id, _ := structs.ParseID(model.InstanceOf)
			if model = byID[id]; model == nil || depth > maxAncestors {
				return fmt.Errorf("line %d: its instanceOf leads to no object, or in a circle", o.line)
			}
			whole.Type, whole.ParentID = cmp.Or(whole.Type, model.Type), cmp.Or(whole.ParentID, model.ParentID)
			whole.Position, whole.Rotation = cmp.Or(whole.Position, model.Position), cmp.Or(whole.Rotation, model.Rotation)
			whole.Scale, whole.Parameters = cmp.Or(whole.Scale, model.Scale), overlay(model.Parameters, whole.Parameters)
		}
		if !o.IsExcluded {
			h.objects = append(h.objects, &whole)
		}
	}
	return nil
}

func isNoID(text string) bool {
	id, ok := structs.ParseID(text)
	return text == "" || ok && id == structs.ID{}
}

// overlay returns the values of own, and those of model that it lacks.
func overlay(model, own map[string]any) map[string]any {
	all := map[string]any{}
	maps.Copy(all, model)
	for key, value := range own {
		below, isRecord := all[key].(map[string]any)
		if above, ok := value.(map[string]any); ok && isRecord {
			value = overlay(below, above)
		}
		all[key] = value
	}
	return all
}

// target returns the member that the file is for, which HSON does not say: the one
// with its name, or the one with the most of its objects. The two must not disagree.
func (h *hsonFile) target(ctx context.Context, f *doc.File) (doc.Part, error) {
	parts := slices.DeleteFunc(f.Parts(), func(p doc.Part) bool { return !holds(p) })
	switch len(parts) {
	case 0:
		return doc.Part{}, fmt.Errorf("%s: HSON is for a .gedit, and %s has none", h.name, f.Path())
	case 1:
		return parts[0], nil
	}
	counts := make([]int, len(parts))
	for i, p := range parts {
		if s, err := read(ctx, p); err == nil { // a damaged one is reported if it is chosen
			for _, o := range h.objects {
				if id, _ := structs.ParseID(o.ID); s.Has(id) {
					counts[i]++
				}
			}
		}
	}
	most := slices.Max(counts)
	best, stem := slices.Index(counts, most), strings.TrimSuffix(filepath.Base(h.name), filepath.Ext(h.name))
	named := slices.IndexFunc(parts, func(p doc.Part) bool {
		return strings.EqualFold(p.Name(), stem+extension) || strings.EqualFold(p.Name(), stem)
	})
	switch {
	case named >= 0 && counts[named] == most:
		return parts[named], nil
	case named >= 0:
		return doc.Part{}, fmt.Errorf("%s: it is named after %s, but has more objects of %s", h.name, parts[named].Name(), parts[best].Name())
	case slices.Contains(counts[best+1:], most):
		return doc.Part{}, fmt.Errorf("%s: it is not clear which .gedit of %s this is for; give the file that member's name, with .hson for .gedit", h.name, f.Path())
	}
	return parts[best], nil
}
