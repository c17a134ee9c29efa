package pac

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/restype"
	"example.com/kdump/internal/write/draft"
)

// oldMembers returns those of the original that the draft keeps or replaces.
func oldMembers(ctx context.Context, d *draft.Draft, style *Style) ([]Member, error) {
	if d.Original == nil {
		return nil, nil
	}
	homes, err := readOldImages(d.Original, style)
	if err != nil {
		return nil, err
	}
	members := make([]Member, 0, d.Original.NumMembers+len(d.Added))
	var kept []*decompress.Member
	for _, old := range d.Original.Members() {
		if d.IsRemoved(old) {
			continue
		}
		content, err := d.Open(old)
		if err != nil {
			return nil, err
		}
		m := Member{Label: old.Name, Type: old.Type, Stem: old.StoredName, Extension: old.Extension, Size: content.Size(), Content: content}
		if old.Extension != "" {
			m.Stem = strings.TrimSuffix(old.StoredName, "."+old.Extension)
		}
		if home := homes[old.Layer()]; home != nil {
			entry, listed := home.entries[span{old.Offset(), old.Offset() + old.Size}]
			m.origin = origin{old, home, old.Offset(), listed && d.Replacement(old) == nil, entry}
		}
		if d.Replacement(old) == nil {
			kept, m.Label = append(kept, old), "the original's "+old.Name
		}
		members = append(members, m)
	}
	if err := d.Original.CheckSharing(kept); err != nil {
		return nil, err
	}
	misleading, err := idsMisleadReaders(ctx, style, members)
	for i := range members {
		members[i].kept = members[i].kept && !misleading
	}
	return members, err
}

// readOldImages reads the images that hold members.
func readOldImages(original *decompress.Archive, style *Style) (map[*decompress.Layer]*oldImage, error) {
	images := map[*decompress.Layer]*oldImage{}
	for _, m := range original.Members() {
		layer := m.Layer()
		if layer == nil {
			continue
		}
		if images[layer] == nil {
			old, err := readOldImage(original, style, layer)
			if err != nil {
				return nil, fault.InFile(fault.InLayer(err, layer.Name), original.Options().Name)
			}
			images[layer] = old
		}
		images[layer].members++
	}
	return images, nil
}

// newMembers gives each addition its type. It leaves out those that it refuses,
// so that other refusals can still be found.
func newMembers(d *draft.Draft, warn func(error)) (members []Member, _ error) {
	// An extension that the table lacks takes the type that the original gives it.
	learnt := map[string]string{}
	if d.Original != nil && len(d.Added) > 0 {
		for _, m := range d.Original.Members() {
			learnt[strings.ToLower(m.Extension)] = m.Type
		}
	}
	var refusals []error
	var unknown groups
	lastSubfolder := ""
	for _, added := range d.Added {
		m := Member{Label: cmp.Or(added.Label, added.StoredName), Size: added.Content.Size(), Content: added.Content}
		if subfolder, rest, nested := strings.Cut(added.StoredName, "/"); nested && added.Type == "" {
			if subfolder != lastSubfolder {
				path := m.Label[:max(0, len(m.Label)-len("/"+rest))]
				refusals = append(refusals, fmt.Errorf("%s: a subfolder, and a PAC has none; move its files up, or pack the subfolder itself", path))
			}
			lastSubfolder = subfolder
			continue
		}
		var dotted bool
		m.Stem, m.Extension, dotted = strings.Cut(added.StoredName, ".")
		if m.Stem == "" {
			refusals = append(refusals, fmt.Errorf("%s: a PAC needs a name before the first dot; rename or remove it", m.Label))
			continue
		}
		if dotted && m.Extension == "" {
			refusals = append(refusals, fmt.Errorf("%s: a PAC cannot hold a dot with no extension after it; rename it", m.Label))
			continue
		}
		usual, known := restype.Of(m.Extension)
		m.Type = cmp.Or(added.Type, usual)
		if extension := strings.ToLower(m.Extension); !known && added.Type == "" {
			m.Type = cmp.Or(learnt[extension], usual)
			unknown.add(fmt.Sprintf("%s; packed as %s, which the game may not load", describeUnknown(extension), m.Type), m.Label)
		}
		members = append(members, m)
	}
	unknown.warn(warn)
	return members, errors.Join(refusals...)
}

func describeUnknown(extension string) string {
	switch {
	case extension == "":
		return "no extension"
	case strings.Contains(extension, "."):
		return fmt.Sprintf("unknown extension %q (it starts at the first dot)", extension)
	}
	return fmt.Sprintf("unknown extension %q", extension)
}

// groups gathers the members that one warning is about, in the order of their first.
type groups struct {
	texts  []string
	labels map[string][]string
}

func (g *groups) add(text, label string) {
	if g.labels == nil {
		g.labels = map[string][]string{}
	}
	if g.labels[text] == nil {
		g.texts = append(g.texts, text)
	}
	g.labels[text] = append(g.labels[text], label)
}

func (g *groups) warn(warn func(error)) {
	for _, text := range g.texts {
		warn(fmt.Errorf("%s: %s", plural.Some(g.labels[text]), text))
	}
}
