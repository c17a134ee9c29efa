package text

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/cell"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/text/rows"
)

// editsOfTable turns a table's rows into edits, and leaves out those that change nothing.
func (imp *importer) editsOfTable(t *Table, all []rows.Row) (edits []doc.Edit, refusals []error) {
	if imp.format == rows.SheetXML && !t.Keyed || imp.format == rows.TalkXML && t.Keyed {
		return nil, []error{doc.Edit{Origin: imp.origin(all[0])}.Refusef("is the XML of another family of games")}
	}
	entries, repeats, storedKey, lineOf := t.byKey(), t.repeats(), t.storedKeys(), map[string]int{}
	for _, row := range all {
		key, err := t.keyOf(row)
		if entries[key] == nil {
			key = cmp.Or(storedKey[key], strings.TrimSpace(key))
		}
		old := cmp.Or(entries[key], &Entry{})
		switch {
		case err != nil:
		case entries[key] == nil && key == "":
			err = errors.New("has no key, by which a PAC's entries go")
		case lineOf[key] > 0 && len(repeats[key]) > 0 && imp.textOf(row, repeats[key][0], t.Keyed) == repeats[key][0]:
			repeats[key] = repeats[key][1:]
			continue
		case lineOf[key] > 0:
			err = fmt.Errorf("%.80q is repeated from line %d", key, lineOf[key])
		case row.TextMissing && (entries[key] == nil || old.Text != ""): // a spreadsheet may leave out empty cells at the end
			err = fmt.Errorf("%.80q ends before its text", key)
		}
		edit := doc.Edit{Op: doc.OpSet, Origin: imp.origin(row)}
		if err != nil {
			refusals = append(refusals, edit.Refuse(err))
			continue
		}
		lineOf[key] = row.Line
		edit.Address, edit.Value = doc.Address{Member: t.Name(), Path: doc.Path(doc.Name(key))}, imp.textOf(row, old.Text, t.Keyed)
		edits = append(edits, t.editsOfRow(row, edit, entries[key])...)
	}
	return edits, refusals
}

// editsOfRow returns those of a row's text and fields that differ from an entry, which may be nil.
func (t *Table) editsOfRow(row rows.Row, text doc.Edit, old *Entry) (edits []doc.Edit) {
	if row.NoText {
		text.Type = typeBlank
	}
	if old == nil && !row.NoText || old != nil && (row.NoText || old.Text != text.Value) {
		edits = append(edits, text)
	}
	field := func(step doc.Step, value string) {
		e := text
		e.Path, e.Value = text.Path.Join(step), value
		edits = append(edits, e)
	}
	if s, isSheet := t.store.(*sheet); isSheet && old == nil {
		for _, style := range [][2]string{{"font", row.Font}, {"layout", row.Layout}} {
			if s.style(style[1], styles[style[0]]) != nil {
				field(doc.Step(style[0]), style[1])
			}
		}
	}
	for _, p := range row.Parameters {
		if old == nil || !slices.Contains(old.record.Parameters, p) {
			field(parameterStep(p.Name), p.Value)
		}
	}
	return edits
}

// byKey has the first entry with each key.
func (t *Table) byKey() map[string]*Entry {
	entries := make(map[string]*Entry, len(t.Entries))
	for i, e := range slices.Backward(t.Entries) {
		entries[e.Key] = &t.Entries[i]
	}
	return entries
}

// repeats has the later texts of each key that a table has more than once, as
// one from a careless tool may. Their rows are let through if they change nothing.
func (t *Table) repeats() map[string][]string {
	seen, later := make(map[string]bool, len(t.Entries)), map[string][]string{}
	for _, e := range t.Entries {
		if seen[e.Key] {
			later[e.Key] = append(later[e.Key], e.Text)
		}
		seen[e.Key] = true
	}
	return later
}

// storedKeys has the keys that are not printed as they are, by what is printed.
func (t *Table) storedKeys() map[string]string {
	stored := map[string]string{}
	for _, e := range t.Entries {
		if escaped := cell.Escape(e.Key); escaped != e.Key {
			stored[escaped], stored[safetext.Valid(e.Key)] = e.Key, e.Key
		}
	}
	return stored
}

// keyOf returns the key of the entry that a row names.
func (t *Table) keyOf(row rows.Row) (string, error) {
	if t.Keyed {
		return row.Key, nil
	}
	id, err := wholeNumber(row.ID)
	if err != nil {
		return "", err
	}
	gender := strings.ToLower(strings.TrimSpace(row.Gender))
	if gender != "" && gender != "male" && gender != "female" {
		return "", fmt.Errorf(`the table is %.40q, expected "male" or "female"`, row.Gender)
	}
	return talkEntry(id, gender == "female", "").Key, nil
}

// formatted matches a whole number as a spreadsheet may show it: 314,966 or 314966.00.
var formatted = regexp.MustCompile(`^(-?\d+|-?[1-9]\d{0,2}(?:[.,'’\p{Zs}]\d{3})+)(?:[.,]00?)?$`)

// ambiguous matches the likes of 100.000, which is 100 in some countries.
var ambiguous = regexp.MustCompile(`^-?\d+[.,]000$`)

func wholeNumber(written string) (int32, error) {
	written = strings.TrimSpace(written)
	if written == "" {
		return 0, errors.New("has no id, by which a talk table's entries go")
	}
	n, err := strconv.ParseInt(written, 10, 32)
	if err == nil {
		return int32(n), nil
	}
	if match := formatted.FindStringSubmatch(written); match != nil && !ambiguous.MatchString(written) {
		digits := strings.FieldsFunc(match[1], func(r rune) bool { return r != '-' && (r < '0' || r > '9') })
		n, err = strconv.ParseInt(strings.Join(digits, ""), 10, 32)
	}
	if err != nil {
		return 0, fmt.Errorf("the id is %.40q, expected plain digits up to 2147483647", written)
	}
	return int32(n), nil
}

// textOf returns the text that a row stands for. A row that is what the format
// makes of the old text stands for that, whatever the format has lost of it.
func (imp *importer) textOf(row rows.Row, old string, isKeyed bool) string {
	if imp.format == rows.JSON && !isKeyed {
		return row.Text
	}
	text, printed := cell.WithLineFeeds(row.Text), cell.WithLineFeeds(wtf8.Valid(old))
	switch imp.format {
	case rows.CSV:
		return cell.Restore(text, old)
	case rows.SheetXML:
		printed = rows.Dedent("\n" + printed + "\n")
	case rows.TalkXML:
		printed = strings.ReplaceAll(printed, "\r", "\n")
	}
	if text == printed {
		return old
	}
	return text
}
