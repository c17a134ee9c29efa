package pack

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/write/feed"
	"example.com/kdump/internal/write/pac"
	"example.com/kdump/internal/write/pak"
)

// A layout is an archive of either format that is ready to write.
type layout interface {
	SplitFiles() int
	PlainSize() int64
	Write(context.Context, *feed.Pipeline, []feed.File) error
}

// chooseStyle opens the original, if there is one, and settles the format.
func (j *job) chooseStyle() error {
	isPAK := j.Format == "pak"
	if j.Original != "" {
		if err := j.openOriginal(); err != nil {
			return err
		}
		isPAK = j.original.Format == "pak"
	}
	if isPAK {
		j.result.Format, j.result.Version = "pak", pak.Version
		return nil
	}
	var err error
	j.style = new(pac.Style)
	if j.original == nil {
		*j.style, err = pac.ForGame(j.Format)
	} else if *j.style, err = pac.StyleOf(j.original, j.Reading.Limits); err != nil {
		return fmt.Errorf("%s: cannot be the original: %w", j.Original, err)
	}
	j.result.Format, j.result.Version = "pac", j.style.Version()
	return err
}

func (j *job) layOut() (layout, error) {
	if j.style != nil {
		return j.layOutPAC()
	}
	members := make([]pak.Member, len(j.entries))
	for i, e := range j.entries {
		members[i] = pak.Member{Label: e.label(), Name: e.stored, Size: e.size, Content: e.content}
	}
	return pak.Plan(members)
}

func (j *job) layOutPAC() (layout, error) {
	// An extension that the table lacks takes the type that the original gives it.
	learnt := map[string]string{}
	if j.original != nil {
		for _, m := range j.original.Members() {
			learnt[strings.ToLower(m.Extension)] = m.Type
		}
	}
	var unknown []string
	withExtension := map[string][]string{}
	members := make([]pac.Member, len(j.entries))
	for i, e := range j.entries {
		m := &members[i]
		*m = pac.Member{Label: e.label(), Size: e.size, Content: e.content}
		if e.original != nil {
			m.Type, m.Stem, m.Extension = e.original.Type, e.stored, e.original.Extension
			if m.Extension != "" {
				m.Stem = strings.TrimSuffix(e.stored, "."+m.Extension)
			}
			continue
		}
		m.Stem, m.Extension, _ = strings.Cut(e.stored, ".")
		var known bool
		if m.Type, known = pac.TypeOf(m.Extension); known {
			continue
		}
		key := strings.ToLower(m.Extension)
		if m.Type = cmp.Or(learnt[key], m.Type); withExtension[key] == nil {
			unknown = append(unknown, key)
		}
		withExtension[key] = append(withExtension[key], m.Label)
	}
	for _, extension := range unknown {
		j.warn("%s: %s; packed as %s, which the game may not load",
			plural.Some(withExtension[extension]), describeUnknown(extension), cmp.Or(learnt[extension], pac.RawType))
	}
	// A label is no file name, so it need not follow a renamed output.
	name := j.Output
	if j.Original != "" && !j.style.HasSplitFiles() {
		name = j.Original
	}
	return pac.Plan(*j.style, filepath.Base(name), members)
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
