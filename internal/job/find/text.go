package find

import (
	"errors"
	"strconv"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/text"
)

// text searches the dialogue: its texts, its keys and its ids.
func (f *fileSearch) text() error {
	if len(f.Globs) > 0 {
		f.selectFrom(f.archive.Members()) // a glob is not at fault for selecting no table
	}
	err := f.languages.Each(f.task.Context, f.archive, f.selectFrom(text.Members(f.archive)), f.entry, f.damaged)
	if errors.Is(err, text.ErrNoLanguage) {
		f.task.Warn(fault.InFile(err, f.task.Path))
		return nil
	}
	return err
}

func (f *fileSearch) entry(t *text.Table, e text.Entry) error {
	hit := Hit{In: Text, Where: e.Key, Value: wtf8.Valid(e.Text), Language: t.Language, Female: e.Female}
	if t.Member != nil {
		hit.Member = t.Member.Name
	}
	if !t.Keyed {
		hit.Number, hit.Numbered = e.ID, true
	}
	if f.pattern.mark(&hit) || t.Keyed && f.pattern.markWhere(&hit) {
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
