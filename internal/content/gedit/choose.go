package gedit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/content/templates"
)

// A choice is a template, with what speaks against it.
type choice struct {
	// template is nil if there is none for stages.
	template *templates.Template
	// misfits has the reason for each type that is unknown or refused.
	misfits map[string]error
}

var errUnknownType = errors.New("it does not know that type")

// choose takes the template that fits the most types of object. Among equals it
// takes the one that knows the most, which is that of the latest version.
func (s *stage) choose() error {
	all, err := structs.Library(s.part.File).Stages(s.part.File.Warn)
	if err != nil || len(all) == 0 {
		return err
	}
	choices := make([]choice, len(all))
	for i, t := range all {
		choices[i] = choice{t, map[string]error{}}
		for _, o := range s.objects {
			if choices[i].misfits[o.typeName] == nil {
				if err := misfit(t, o); err != nil {
					choices[i].misfits[o.typeName] = err
				}
			}
		}
	}
	s.choice = slices.MinFunc(choices, func(a, b choice) int {
		return cmp.Or(len(a.misfits)-len(b.misfits), len(b.template.Objects)-len(a.template.Objects))
	})
	for _, o := range s.objects {
		if s.misfits[o.typeName] == nil {
			s.adopt(o)
		}
	}
	if len(s.misfits) > 0 {
		structs.WarnOnce(s.part, fmt.Errorf("%s. Their parameters go by offset, and the names of the others may be wrong", s.doubt()))
	}
	return nil
}

func misfit(t *templates.Template, o *object) error {
	layout := t.Objects[o.typeName]
	if layout == nil {
		return errUnknownType
	}
	fit := o.parameters.FitParameters(layout)
	return cmp.Or(fit.Refusal, fit.Doubt)
}

func (s *stage) adopt(o *object) {
	o.layout = s.template.Objects[o.typeName]
	o.parameters.Adopt(o.layout)
}

// name gives parameters that are new to the stage their struct, if that fits.
func (s *stage) name(o *object) {
	if o.layout = nil; s.template != nil && s.misfits[o.typeName] == nil && misfit(s.template, o) == nil {
		s.adopt(o)
	}
}

// doubt says why the template may be the wrong one.
func (s *stage) doubt() string {
	types := map[string]bool{}
	for _, o := range s.objects {
		types[o.typeName] = true
	}
	var unknown, refused, reasons []string
	for _, name := range slices.Sorted(maps.Keys(s.misfits)) {
		if s.misfits[name] == errUnknownType {
			unknown = append(unknown, name)
		} else {
			refused = append(refused, name)
		}
	}
	if len(refused) > 0 {
		reasons = append(reasons, fmt.Sprintf("refused: %s; for %s, %v", plural.Some(refused), refused[0], s.misfits[refused[0]]))
	}
	if len(unknown) > 0 {
		reasons = append(reasons, "unknown: "+plural.Some(unknown))
	}
	return fmt.Sprintf("%s may be of another game or version: it does not fit %d of the %d types of object (%s)",
		s.template.Path, len(s.misfits), len(types), strings.Join(reasons, "; "))
}

// whyUnnamed is the refusal of a parameter's name in a type that goes by offset.
func (s *stage) whyUnnamed(typeName string) error {
	if s.template == nil {
		return fault.WithOption(errors.New("parameters have no names without a template, and go by offset"), "types PATH", "names templates")
	}
	return fmt.Errorf("the parameters of %s go by offset, because %s does not fit: %w", typeName, s.template.Path,
		cmp.Or(s.misfits[typeName], errUnknownType))
}

// riskNames refuses to go by the names of a template that does not fit all types.
func (s *stage) riskNames() error {
	if len(s.misfits) == 0 || s.part.File.Anyway {
		return nil
	}
	return s.part.File.Risk("%s, so the name may stand for another value", s.doubt())
}
