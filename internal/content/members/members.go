// Package members replaces, adds, copies and removes the members of archives that hold files.
package members

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
)

// Container is that of PACs, PAKs and SFARs.
var Container = &doc.Container{
	Holds: func(a *decompress.Archive) bool { return a.HasMembers() && !a.IsPackage() },
	Apply: apply, Tables: tables,
	SameEntries: func(_, _ *doc.File) func(old, new *decompress.Member) bool { return SameFiling },
}

// SameFiling reports whether two archives file a member alike. A resource type counts only if both have one.
func SameFiling(old, new *decompress.Member) bool {
	return old.StoredName == new.StoredName && (old.Type == new.Type || old.Type == "" || new.Type == "")
}

func tables(p doc.Part) doc.Node {
	if p.Member == nil {
		return Parents(p.File.Original.Parents)
	}
	return facts("resource type", p.Member.Type, "stored name", membername.Escape(p.Member.StoredName))
}

// Parents returns the Tables of an archive that has these.
func Parents(parents []string) doc.Node { return facts("parents", strings.Join(parents, ", ")) }

// facts takes names and values in turn, and leaves out those that are empty.
func facts(pairs ...string) doc.Node {
	var leaves []doc.Node
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			leaves = append(leaves, doc.NewLeaf(doc.Name(pair[0]), "", pair[1]))
		}
	}
	return doc.NewBranch("", doc.Record, "", leaves...)
}

func apply(ctx context.Context, f *doc.File, m *decompress.Member, e doc.Edit) (err error) {
	switch e.Op {
	case doc.OpRemove:
		f.Remove(m)
		return nil
	case doc.OpNew:
		return e.RefuseOp()
	}
	if e.Content == nil {
		if e.From.IsExport() {
			return errors.New("is an export, which means nothing outside a package")
		}
		if e.Content, err = e.From.Content(); err != nil {
			return err
		}
	}
	switch {
	case e.Op == doc.OpCopy:
		return add(f, cmp.Or(e.Value, e.From.Name(), e.From.FileName()), e)
	case m == nil:
		return add(f, e.Member, e)
	}
	return replace(ctx, f.Part(m), e.Content)
}

func add(f *doc.File, name string, e doc.Edit) error {
	name = strings.ReplaceAll(name, `\`, "/")
	if _, err := f.Find(name); err == nil {
		return fmt.Errorf("the archive has %s already; give the copy another name, as in OLD=NEW", name)
	}
	if !fs.ValidPath(name) || name == "." || !membername.IsPortable(name) {
		return fmt.Errorf("%q is not a name that a file can have on every system", name)
	}
	folder, rest := draft.FoldersOf(f.Members()).Split(name)
	m := &decompress.Member{Name: name, StoredName: folder + rest}
	if from := e.From.Member; from != nil && strings.EqualFold(path.Ext(from.Name), path.Ext(name)) {
		m.Type = from.Type
	}
	f.Add(m, cmp.Or(e.Origin.File, name), e.Content)
	return nil
}

// IsMagic reports whether four bytes look like the start of a format that names itself, as "DDS " and "BINA" do.
var IsMagic = regexp.MustCompile(`^[A-Z][A-Z0-9]{2}[A-Z0-9 ]$`).Match

// strangers start the files that are most often dropped by mistake.
var strangers = map[string]string{"PK\x03\x04": "a zip archive", "7z\xBC\xAF": "a 7z archive", "Rar!": "a RAR archive", "\x89PNG": "a PNG", "PACx": "a PAC"}

func replace(ctx context.Context, p doc.Part, content draft.Content) error {
	old, head := p.Head(4), make([]byte, min(4, content.Size()))
	if err := feed.ReadAt(content, head, 0); err != nil {
		return err
	}
	var err error
	switch what, isStranger := strangers[string(head)]; {
	case bytes.Equal(old, head):
	case len(head) == 0:
		err = p.File.Risk("the new content is empty")
	case isStranger:
		err = p.File.Risk("the new content is %s, and the member is none", what)
	case IsMagic(old) && len(p.Kinds()) == 0:
		err = p.File.Risk("the new content does not start with %q, as the member does", old)
	}
	if err != nil {
		return err
	}
	// A member that cannot be read counts as different: replacing it is how it is mended.
	if present, err := p.Content(); err == nil {
		if same, _ := bytewise.Equal(ctx, present, content); same {
			return nil
		}
	}
	if content.Size() == p.Member.Size && p.File.Replacement(p.Member) != nil { // it may be the original's again
		data := make([]byte, content.Size())
		err := feed.ReadAt(content, data, 0)
		p.Store(data)
		return err
	}
	p.File.Replace(p.Member, content)
	return nil
}
