// Package kinds is the one table of what kdump knows of content. A new kind is
// its spec, its package and a line here.
package kinds

import (
	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/config"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/exportdata"
	"example.com/kdump/internal/content/gedit"
	"example.com/kdump/internal/content/lines"
	"example.com/kdump/internal/content/material"
	"example.com/kdump/internal/content/members"
	"example.com/kdump/internal/content/objects"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/rfl"
	"example.com/kdump/internal/content/specdoc"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/write/draft"
)

// Table has the kinds, the more particular first.
var Table = &doc.Table{
	Kinds: []*doc.Kind{
		objects.HeaderKind,
		props.NewKind(text.Lines, text.Translations),
		text.Kind,
		texture.Kind,
		exportdata.Kind, // after the kinds that hold the binary data of some classes
		gedit.Kind,
		rfl.Kind,
		material.Kind,
		config.Kind,
		lines.Kind,
		specdoc.Kind, // last, so that any kind with code of its own wins
	},
	Containers: []*doc.Container{
		members.Container,
		objects.Container,
	},
}

// Open returns an archive as a file of documents, without changes.
func Open(a *decompress.Archive, o doc.Options) *doc.File { return Table.NewFile(draft.New(a), o) }
