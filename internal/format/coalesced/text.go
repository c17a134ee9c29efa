package coalesced

import "strings"

// parseText reads an ini file as the engine does, and keeps every line for text to
// give back. No ini library does that with repeated keys, and with ";" inside values.
func parseText(text string) *File {
	section := &Section{hasNoHeading: true}
	f := &File{Sections: []*Section{section}}
	for line := range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(line)
		key, value, isEntry := strings.Cut(line, "=")
		switch {
		case strings.HasPrefix(trimmed, "[") && strings.HasSuffix(trimmed, "]"):
			section = &Section{Name: trimmed[1 : len(trimmed)-1], heading: line}
			f.Sections = append(f.Sections, section)
		case isEntry && !strings.HasPrefix(trimmed, ";"):
			value, hasCR := strings.CutSuffix(value, "\r")
			section.Entries = append(section.Entries, Entry{Key: key, Action: Add, Value: value, hasCR: hasCR})
		default:
			section.Entries = append(section.Entries, Entry{Action: Comment, Value: line})
		}
	}
	if f.Sections[0].Entries == nil {
		f.Sections = f.Sections[1:]
	}
	return f
}

// IsShown is false for the lines before a text's first heading, unless they have an entry.
func (s *Section) IsShown() bool {
	for _, e := range s.Entries {
		if e.Action != Comment {
			return true
		}
	}
	return !s.hasNoHeading
}

func (f *File) text() string {
	var lines []string
	for _, s := range f.Sections {
		isNew := s.heading == "" && !s.hasNoHeading
		if isNew {
			if len(lines) == 1 && lines[0] == "" {
				lines = nil
			}
			lines = append(lines, "["+s.Name+"]")
		} else if !s.hasNoHeading {
			lines = append(lines, s.heading)
		}
		for _, e := range s.Entries {
			line := e.Value
			if e.Action != Comment {
				line = e.Key + "=" + e.Value
			}
			if e.hasCR {
				line += "\r"
			}
			lines = append(lines, line)
		}
		if isNew {
			lines = append(lines, "")
		}
	}
	return strings.Join(lines, "\n")
}
