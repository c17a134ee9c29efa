package text

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/text/cnvrs"
)

// An editing is a table's entries while edits are made. A removed one is nil.
type editing struct {
	*Table
	entries []*Entry
	indexOf map[doc.Step]int
	editOf  map[string]doc.Edit // the last that added or removed each key
}

func (d *document) Apply(ctx context.Context, edits []doc.Edit) error {
	if d.damage != nil {
		return d.damage
	}
	ed := &editing{Table: d.Table, indexOf: make(map[doc.Step]int, len(d.entries)), editOf: map[string]doc.Edit{}}
	copies := slices.Clone(d.entries)
	for i, step := range stepsOf(copies) {
		ed.entries, ed.indexOf[step] = append(ed.entries, &copies[i]), i
	}
	var refusals []error
	for _, e := range edits {
		refusals = append(refusals, e.Refuse(ed.edit(e)))
	}
	var result []Entry
	for _, e := range ed.entries {
		if e != nil {
			result = append(result, *e)
		}
	}
	if err := cmp.Or(errors.Join(refusals...), checkGenders(result, ed.editOf)); err != nil {
		return err
	}
	if slices.EqualFunc(result, d.entries, sameEntry) {
		return nil // coded anew, the table might get other bytes
	}
	return locate(d.store.save(ctx, d.Part, result), d.Part)
}

func sameEntry(a, b Entry) bool {
	return a.Key == b.Key && a.Text == b.Text && a.isBlank == b.isBlank && (a.record == b.record || a.record.SameBesidesText(b.record))
}

func (ed *editing) edit(e doc.Edit) error {
	if e.Op != doc.OpSet && e.Op != doc.OpUnset {
		return e.RefuseOp()
	}
	steps, err := e.Path.Steps()
	if _, isKey := ed.indexOf[doc.Name(string(e.Path))]; isKey { // as text and find print it, without quotes
		steps, err = []doc.Step{doc.Name(string(e.Path))}, nil
	}
	if err != nil {
		return err
	}
	if len(steps) == 0 || len(steps) > 2 || len(steps) == 2 && !ed.Keyed {
		return e.RefuseUnknown()
	}
	i, exists := ed.indexOf[steps[0]]
	switch {
	case len(steps) == 1 && e.Op == doc.OpSet:
		return ed.setText(steps[0], e)
	case !exists && e.Op == doc.OpUnset && e.Node != nil: // a merge has removed its line already
	case !exists:
		return e.Refusef("the table has no line %s", steps[0])
	case len(steps) == 2:
		return ed.setField(ed.entries[i], steps[1], e)
	default:
		ed.editOf[ed.entries[i].Key], ed.entries[i] = e, nil
		delete(ed.indexOf, steps[0])
	}
	return nil
}

func (ed *editing) setText(step doc.Step, e doc.Edit) error {
	text, err := ed.store.canonical(e.Value)
	if err != nil {
		return err
	}
	i, exists := ed.indexOf[step]
	if !exists {
		key, _ := step.Name()
		entry, err := ed.newEntry(key, e.Node)
		if err != nil {
			return err
		}
		i, ed.entries = len(ed.entries), append(ed.entries, &entry)
		ed.indexOf[step], ed.editOf[entry.Key] = i, e
	}
	entry := ed.entries[i]
	if entry.Text, entry.isBlank = text, e.Type == typeBlank && !ed.Keyed; entry.isBlank {
		entry.Text = ""
	}
	return nil
}

// newEntry takes a line of another table with its id, font, layout and parameters.
func (ed *editing) newEntry(key string, from doc.Node) (Entry, error) {
	if l, ok := from.(*line); ok {
		entry := *l.entry
		entry.stored = nil
		return entry, nil
	}
	return ed.store.newEntry(key)
}

// setField changes a parameter of a sheet's entry, or gives it a font or a layout of the sheet.
func (ed *editing) setField(entry *Entry, step doc.Step, e doc.Edit) error {
	record := *entry.record
	record.Parameters = slices.Clone(record.Parameters)
	name, _ := step.Name()
	name = storedParameter(name)
	i := parameterIndex(record.Parameters, name)
	switch styleOf := styles[name]; {
	case styleOf != nil && e.Op == doc.OpSet:
		if *styleOf(&record) = ed.store.(*sheet).style(e.Value, styleOf); *styleOf(&record) == nil {
			return fmt.Errorf("the table has no %s %q", name, e.Value)
		}
	case e.Op == doc.OpUnset && i < 0:
		return e.RefuseUnknown()
	case e.Op == doc.OpUnset:
		record.Parameters = slices.Delete(record.Parameters, i, i+1)
	case !isPlainASCII(e.Value) && e.Node == nil:
		return errors.New("must be plain ASCII, and not empty")
	case i >= 0:
		record.Parameters[i].Value = e.Value
	case e.Node == nil && !slices.Contains(knownParameters, name):
		return fmt.Errorf("a line has no %s; it may have a speaker and a listener. A new key with a dot needs quotes around it", step)
	default:
		record.Parameters = append(record.Parameters, cnvrs.Parameter{Name: name, Value: e.Value})
	}
	entry.record = &record
	return nil
}

// knownParameters are those that real sheets have.
var knownParameters = []string{"Speaker", "Spoken To", "Notes 1"}

func parameterIndex(parameters []cnvrs.Parameter, name string) int {
	return slices.IndexFunc(parameters, func(p cnvrs.Parameter) bool { return strings.EqualFold(p.Name, name) })
}
