package text

import "example.com/kdump/internal/format/talktable"

// Blanks returns the keys of the ids that a talk table lists without a text.
func (t *Table) Blanks() (keys []string) {
	if s, ok := t.store.(interface{ blanks() []talktable.Blank }); ok {
		for _, b := range s.blanks() {
			keys = append(keys, TalkEntry(b.ID, b.Female, "").Key)
		}
	}
	return keys
}

func (t talk) blanks() []talktable.Blank { return t.table.Blanks }

// Blanking returns the edit that takes an entry's text away, and leaves its id among the Blanks.
func Blanking(e Entry) Edit { return Edit{Entry: e, Remove: true, keepsID: true} }
