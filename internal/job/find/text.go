package find

import (
	"errors"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/text"
)

// text searches the dialogue: its texts, its keys and its ids.
func (f *fileSearch) text() error {
	if len(f.Globs) > 0 {
		f.selectMembers() // a glob is not at fault for selecting no table
	}
	err := f.languages.Each(f.task.Context, f.file, f.selectFrom(text.Tables(f.file)), f.entry, f.damaged)
	if errors.Is(err, text.ErrNoLanguage) {
		f.task.Warn(fault.InFile(err, f.task.Path))
		return nil
	}
	return err
}

func (f *fileSearch) entry(t *text.Table, e text.Entry) error {
	hit := Hit{In: Text, Member: t.Name(), Where: e.Key, Value: wtf8.Valid(e.Text), Language: t.Language, Female: e.Female}
	if !t.Keyed {
		hit.Number, hit.Numbered = e.ID, true
	}
	if f.pattern.mark(&hit) || t.Keyed && f.pattern.markWhere(&hit) {
		return f.add(hit)
	}
	if f.matchesAsRead(hit.Value) {
		hit.End = len(hit.Value)
		return f.add(hit)
	}
	// Only a whole id counts, or a short number would be found in thousands.
	id := strconv.FormatInt(e.ID, 10)
	if t.Keyed {
		id = strconv.FormatUint(uint64(e.ID), 10)
	}
	if found, ok := f.pattern.match(id); !ok || found.end-found.start < len(id) {
		return nil
	}
	if !t.Keyed {
		hit.End, hit.InWhere = len(id), true
	}
	return f.add(hit)
}

func (s *Search) matchesLine(line string) bool {
	return s.pattern.matches(line) || s.matchesAsRead(line)
}

// matchesAsRead finds what the tags, line breaks and typesetting of a line hide.
func (s *Search) matchesAsRead(line string) bool {
	if s.isOneWord && !strings.ContainsAny(line, "{<\u00AD\u200B") {
		return false
	}
	return s.asRead.matches(text.AsRead(line, " ")) || strings.Contains(line, "\n") && s.asRead.matches(text.AsRead(line, ""))
}
