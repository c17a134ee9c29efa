package members

import (
	"io"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
)

// Pair matches the members of two archives by what is stored, since a member's name may hold its position.
func Pair(a, b []*decompress.Member, areExports bool) pairing.Pairs {
	pairs := pairing.New(len(a), len(b))
	by := func(key func(*decompress.Member) string) {
		pairs.By(func(i int) string { return key(a[i]) }, func(i int) string { return key(b[i]) })
	}
	by(func(m *decompress.Member) string {
		return m.StoredName + "\x00" + m.Type + "\x00" + m.Object + "\x00" + m.Class
	})
	if !areExports {
		by(func(m *decompress.Member) string { return m.StoredName })
		by(func(m *decompress.Member) string { return m.Name })
	}
	return pairs
}

// Tail returns the bytes that follow the end of an archive, such as a tool's notes.
func Tail(a *decompress.Archive) draft.Content {
	if !a.IsPackage() || a.Codec != "none" {
		tail := feed.TailOf(a, "file")
		return io.NewSectionReader(tail.From, tail.Offset, tail.Size)
	}
	t := a.Package.Tables
	end := int64(t.LenHeader)
	for _, m := range a.Members() {
		end = max(end, m.Offset()+m.Size)
	}
	file, err := a.Layer("file")
	if err != nil || end > file.Size || int64(max(t.OfsNames, t.OfsImports, t.OfsExports)) > end {
		return strings.NewReader("") // its tables come last, and nothing tells where they end
	}
	return io.NewSectionReader(file, end, file.Size-end)
}
