// Package doc is the model of content. A document says what a member means, as
// named values without offsets or counts. Each kind of content turns its bytes
// into documents and takes edits back, and every job works on documents alone.
//
// There is one [Address], one [Edit] and one [Change]: what [Leaves] and [Diff]
// give, [File.Apply] takes.
package doc

import (
	"context"
	"io"

	"example.com/kdump/decompress"
)

// A Doc is what one kind makes of one [Part], as the part was when it was opened.
type Doc interface {
	// Root is a Record or a Keyed. Its own step is not used.
	Root() Node
	// Apply makes edits in order and stores the result in the part, or refuses one
	// with [Edit.Refuse] and stores nothing. The Doc is not used afterwards.
	Apply(context.Context, []Edit) error
	// SameRest compares with a Doc of the same kind what Root does not show, such
	// as fonts or unknown bytes. Layout and order of storage do not count.
	SameRest(Doc) bool
}

// A Damaged is a Doc that shows what could be read, and may have more to say.
type Damaged interface {
	// Damage is nil if all could be read.
	Damage() error
}

// A Versioned is a Doc whose paths may mean something else in another of its kind.
type Versioned interface {
	// Mismatch says why the two cannot be merged value by value, or is nil.
	Mismatch(other Doc) error
}

// A Templated is a Doc whose names come from a template that was chosen for it.
type Templated interface {
	// Choice says which, in a sentence that names the part. It is empty if none was.
	Choice() string
}

// A Kind is one sort of content.
type Kind struct {
	// Name is the "kind" of a change in JSON, such as "text" or "material".
	Name   string
	Region Region
	// Holds goes by the part's name, type or class, or by its Head. It is asked of
	// every member, so it must be quick. A loose file is a part too, and one that
	// was renamed is known only by its Head.
	Holds func(Part) bool
	Open  func(context.Context, Part) (Doc, error)
	// Owns tells the paths of this kind from those of the others in an export. It
	// is nil for a kind that is alone in its part, or that takes all other paths.
	Owns func(Path) bool
	// Skim, if set, tells from the first 8 KiB and the size whether a part that has no
	// other kind is damaged. It spares reading one that is mostly bulk bytes.
	Skim func(head []byte, size int64) error
	// Misfit, if set, says why a part's data lacks the layout that it should have, so that
	// Open shows only bytes. It may be damaged, or of a variant that kdump does not know.
	Misfit func(p Part, data []byte) error
	// Accepts, if set, judges other bytes for a whole part, beyond that they can be read.
	Accepts func(ctx context.Context, old, new Part) error
	// Admits, if set, judges a member of any kind that has just been added from a user's file.
	Admits func(context.Context, Part) error
	// IsPlain marks a kind without a structure, which has nothing to verify, list or dump.
	IsPlain bool
	// IsDialogue marks lines that a player reads, which are searched as such.
	IsDialogue bool
	// Forms are the files besides rows that the kind is printed as or changed by.
	Forms []*Form
}

// A Region is a share of a part. Of the kinds that hold a part, the first in the
// table gets each region, and the part's document is theirs in this order.
type Region int

// The regions. Only an export has more than one.
const (
	Header     Region = iota - 2 // its entry in the table
	Properties                   // its tagged properties
	Data                         // its binary data, and all of any other member
)

// A Form is a format of text in which other programs give or take documents.
type Form struct {
	// Name is as the user asks for it, such as "hson".
	Name string
	// Write, if set, prints a document of the kind.
	Write func(ctx context.Context, w io.Writer, p Part, d Doc) error
	// Starts reports whether a file, decoded to UTF-8, is of this form. It is shown up to 64 KiB.
	Starts func(name string, head []byte) bool
	// Read takes such a file, decoded to UTF-8, and its name for messages.
	Read func(ctx context.Context, name string, r io.Reader, limits decompress.Limits) ([]Batch, error)
}

// A Batch is edits that a user's file has for one archive.
type Batch struct {
	// File names that archive as it was printed. It is empty if the user's file does not say.
	File   string
	Origin Origin
	// Edits gives them once the archive is open. It may be called again, and at the same time.
	Edits func(context.Context, *File) ([]Edit, error)
	// Anywhere, if set, lets a batch without a File go to a whole folder. It is Edits,
	// but passes over what an archive lacks. Unused then refuses what all have lacked.
	// Its edits are nil only if the batch is not for that archive at all.
	Anywhere func(context.Context, *File) ([]Edit, error)
	Unused   func() error
}

// A Container is what a family of archives does with whole members.
type Container struct {
	Holds func(*decompress.Archive) bool
	// Apply makes a Replace, a Remove, a Copy or a New. m is the member that the
	// edit's address names, or nil if there is none.
	Apply func(ctx context.Context, f *File, m *decompress.Member, e Edit) error
	// ApplyRun, if set, is called in place of Apply, with all the edits in a row that have
	// one Op and are From one file. It finds their members itself. So exports that refer
	// to each other can be copied or removed together.
	ApplyRun func(ctx context.Context, f *File, edits []Edit) error
	// Tables returns a Record of what the archive's tables say of a member beyond
	// its documents, or of the archive itself if the part has no member. It is
	// compared, but neither shown nor edited. It may return nil.
	Tables func(Part) Node
	// SameEntries returns a quick test of a member of each archive. It passes only
	// if equal bytes make them equal: the tables say the same of both, and number
	// names and objects alike.
	SameEntries func(old, new *File) func(old, new *decompress.Member) bool
}

// A Table lists all that kdump knows of content. Package kinds has the only one.
type Table struct {
	Kinds      []*Kind
	Containers []*Container
}
