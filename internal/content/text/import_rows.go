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
	"example.com/kdump/internal/content/text/rows"
)

// edits turns a table's rows into edits, and tells the line of each by its key.
func (imp *Import) edits(t *Table, all []rows.Row) (edits []Edit, lineOf map[string]int, refusals []*rows.Error) {
	if imp.format == rows.SheetXML && !t.Keyed || imp.format == rows.TalkXML && t.Keyed {
		return nil, nil, []*rows.Error{{Line: all[0].Line, Err: errors.New("is the XML of another family of games")}}
	}
	texts, repeats, storedKey, lineOf := t.texts(), t.repeats(), t.storedKeys(), map[string]int{}
	slices.SortStableFunc(all, func(a, b rows.Row) int { return cmp.Compare(a.Line, b.Line) })
	for _, row := range all {
		entry, err := t.entryOf(row)
		if _, exists := texts[entry.Key]; !exists {
			entry.Key = cmp.Or(storedKey[entry.Key], strings.TrimSpace(entry.Key))
		}
		old, exists := texts[entry.Key]
		switch {
		case err != nil:
		case !exists && entry.Key == "":
			err = errors.New("has no key, by which a PAC's entries go")
		case lineOf[entry.Key] > 0 && len(repeats[entry.Key]) > 0 && imp.textOf(row, repeats[entry.Key][0], t.Keyed) == repeats[entry.Key][0]:
			repeats[entry.Key] = repeats[entry.Key][1:]
			continue
		case lineOf[entry.Key] > 0:
			err = fmt.Errorf("%.80q is repeated from line %d", entry.Key, lineOf[entry.Key])
		case row.TextMissing && (!exists || old != ""): // a spreadsheet may leave out empty cells at the end
			err = fmt.Errorf("%.80q ends before its text", entry.Key)
		}
		if err != nil {
			refusals = append(refusals, &rows.Error{Line: row.Line, Err: err})
			continue
		}
		lineOf[entry.Key] = row.Line
		entry.Text = imp.textOf(row, old, t.Keyed)
		edits = append(edits, Edit{Entry: entry, Remove: row.NoText, keepsID: true, font: row.Font, layout: row.Layout})
	}
	return edits, lineOf, refusals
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

// entryOf returns the entry that a row names, without text.
func (t *Table) entryOf(row rows.Row) (Entry, error) {
	if t.Keyed {
		return Entry{Key: row.Key}, nil
	}
	id, err := wholeNumber(row.ID)
	if err != nil {
		return Entry{}, err
	}
	gender := strings.ToLower(strings.TrimSpace(row.Gender))
	if gender != "" && gender != "male" && gender != "female" {
		return Entry{}, fmt.Errorf(`the table is %.40q, expected "male" or "female"`, row.Gender)
	}
	return TalkEntry(id, gender == "female", ""), nil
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
func (imp *Import) textOf(row rows.Row, old string, isKeyed bool) string {
	if imp.format == rows.JSON && !isKeyed {
		return row.Text
	}
	text, printed := withLineFeeds(row.Text), withLineFeeds(wtf8.Valid(old))
	switch imp.format {
	case rows.CSV:
		if text != withLineFeeds(cell.Escape(wtf8.Valid(old))) {
			return cell.Unescape(text, old)
		}
		return old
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

// withLineFeeds also takes the CR CR LF that a file gets from being converted twice.
func withLineFeeds(text string) string {
	if !strings.Contains(text, "\r\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines[:len(lines)-1] {
		lines[i] = strings.TrimRight(line, "\r")
	}
	return strings.Join(lines, "\n")
}
