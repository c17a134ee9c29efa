package rows

import (
	"encoding/xml"
	"math"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/records"
)

// talkTable reads any of the shapes of a talk table. An export's has its name
// in Name, and a part of a .tlk file has its own path in name.
func (r xmlReader) talkTable(root xml.StartElement) error {
	var address Address
	if root.Name.Local == "tlkFile" {
		address.Member = attribute(root, "Name")
	} else if folder, _, isPart := strings.Cut(strings.ReplaceAll(attribute(root, "name"), `\`, "/"), "/"); isPart {
		address.File = folder + ".tlk"
	}
	seen := map[string]bool{}
	entry := func(e xml.StartElement) error {
		if !is(e, "string") {
			return r.unexpected(e, "<String>")
		}
		row, inExport, err := r.talkEntry(e)
		if err != nil || row.NoText && row.ID == "0" { // a free slot
			return err
		}
		if inExport {
			row.Member = address.Member
		} else if seen[row.ID] {
			row.Gender = "female"
		}
		row.File, seen[row.ID] = address.File, true
		return r.add(row)
	}
	return r.children(func(e xml.StartElement) error {
		switch {
		case is(e, "Strings"):
			return r.children(entry)
		case is(e, "Includes"):
			return r.children(func(xml.StartElement) error {
				return records.Errorf(r.line(), "is an index of other XML files; import each of them by itself")
			})
		}
		return entry(e)
	})
}

// talkEntry reads <String id="1">Text</String>, or <string> with a child for each field.
func (r xmlReader) talkEntry(e xml.StartElement) (row Row, inExport bool, err error) {
	row = Row{Line: r.line(), ID: attribute(e, "id")}
	if row.ID != "" {
		row.Text, err = r.text()
	} else {
		fields := map[string]string{}
		err = r.children(func(field xml.StartElement) (err error) {
			fields[strings.ToLower(field.Name.Local)], err = r.text()
			return err
		})
		flags, hasFlags := fields["flags"]
		_, hasPosition := fields["position"]
		_, hasData := fields["data"]
		row.ID, row.Text, inExport = fields["id"], fields["data"], !hasPosition
		row.NoText = hasFlags && strings.TrimSpace(flags) != "1"
		row.TextMissing = !hasData && !row.NoText
	}
	row.ID = strings.TrimSpace(row.ID)
	if id, notNumber := strconv.ParseInt(row.ID, 10, 32); notNumber == nil && id < 0 {
		row.ID, row.NoText = strconv.FormatInt(id&math.MaxInt32, 10), true
	}
	return row, inExport, err
}
