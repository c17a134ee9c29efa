package render

import (
	"bufio"
	"cmp"
	"fmt"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/job/list"
)

// A Listing prints the members or the imports of one file, a line for each.
type Listing struct {
	File string
	// NamesFile puts the file in front of each name, to tell several files apart.
	NamesFile  bool
	Long, JSON bool
	// Sums and StandIns are from package list, or nil if they are not wanted.
	Sums     []string
	StandIns map[*decompress.Member]string
}

// maxKindWidth keeps one long class from pushing all names to the right.
const maxKindWidth = 32

type memberRecord struct {
	File    string `json:"file"`
	Name    string `json:"name"`
	Size    int64  `json:"size"`
	SHA256  string `json:"sha256,omitempty"`
	Type    string `json:"type,omitempty"`
	StandIn string `json:"stand_in,omitempty"`
	*objectRecord
}

type objectRecord struct {
	Index  int    `json:"index"`
	Object string `json:"object"`
	Class  string `json:"class"`
}

// Members prints members of the archive.
func (l Listing) Members(w *bufio.Writer, archive *decompress.Archive, members []*decompress.Member) error {
	kindWidth := 0
	for _, m := range members {
		kindWidth = max(kindWidth, min(len(m.Type)+len(m.Class), maxKindWidth))
	}
	for _, m := range members {
		var err error
		if l.JSON {
			err = WriteJSON(w, l.memberRecord(archive, m))
		} else {
			err = l.memberLine(w, m, kindWidth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l Listing) memberRecord(archive *decompress.Archive, m *decompress.Member) memberRecord {
	record := memberRecord{File: l.File, Name: m.Name, Size: m.Size, Type: m.Type, StandIn: l.StandIns[m]}
	if l.Sums != nil {
		record.SHA256 = l.Sums[m.Index]
	}
	if archive.IsPackage() {
		record.objectRecord = &objectRecord{m.Index, m.Object, m.Class}
	}
	return record
}

func (l Listing) memberLine(w *bufio.Writer, m *decompress.Member, kindWidth int) error {
	if l.Sums != nil {
		fmt.Fprintf(w, "%-64s  ", cmp.Or(l.Sums[m.Index], "unreadable"))
	}
	if l.Long {
		fmt.Fprintf(w, "%6d %10d  ", m.Index, m.Size)
	}
	if l.Long && kindWidth > 0 {
		fmt.Fprintf(w, "%-*s  ", kindWidth, safetext.Line(m.Type+m.Class))
	}
	l.name(w, m.Name)
	if streamed, ok := l.StandIns[m]; ok {
		fmt.Fprintf(w, "  (stand-in for a texture in %s)", safetext.Line(streamed))
	}
	return w.WriteByte('\n')
}

func (l Listing) name(w *bufio.Writer, name string) {
	if l.NamesFile {
		w.WriteString(safetext.Line(l.File))
		w.WriteString(": ")
	}
	w.WriteString(safetext.Line(name))
}

type importRecord struct {
	File string `json:"file"`
	Name string `json:"name"`
	objectRecord
	ClassPackage string `json:"class_package"`
}

// Imports prints imports of a package.
func (l Listing) Imports(w *bufio.Writer, imports []list.Import) error {
	classWidth := 0
	for _, entry := range imports {
		classWidth = max(classWidth, min(len(entry.Class), maxKindWidth))
	}
	for _, entry := range imports {
		var err error
		if l.JSON {
			object := objectRecord{int(entry.Index), entry.Object, entry.Class}
			err = WriteJSON(w, importRecord{l.File, entry.Object, object, entry.ClassPackage})
		} else {
			err = l.importLine(w, entry, classWidth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l Listing) importLine(w *bufio.Writer, entry list.Import, classWidth int) error {
	if l.Long {
		fmt.Fprintf(w, "%6d  %-*s  ", entry.Index, classWidth, safetext.Line(entry.Class))
	}
	l.name(w, cmp.Or(entry.Object, fmt.Sprintf("(import %d is damaged)", entry.Index)))
	return w.WriteByte('\n')
}
