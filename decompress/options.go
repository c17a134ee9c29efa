package decompress

import (
	"cmp"
	"io/fs"
	"runtime"
)

// Limits bound what a file may ask for. A zero field means its default. Each
// default is far above any real file that is known.
type Limits struct {
	// Count is the most items in one table: members, names, chunks, blocks.
	Count int64
	// Tables is the most bytes of tables in one file, and of its members' names.
	Tables int64
	// Block is the most bytes in one compressed block, before or after decoding.
	Block int64
	// Depth is the most folders, outers or nested values above anything.
	Depth int64
	// Expansion is the most times its own size that a file may decode to. The
	// first 32 MiB are always allowed.
	Expansion int64
	// Shared is the most bytes by which the members that one call copies may
	// exceed the decoded file, which they can by sharing bytes.
	Shared int64
}

const freeExpansion = 32 << 20

// WithDefaults returns l with its zero fields filled in.
func (l Limits) WithDefaults() Limits {
	return Limits{
		Count:     cmp.Or(l.Count, 2_000_000),
		Tables:    cmp.Or(l.Tables, 256<<20),
		Block:     cmp.Or(l.Block, 16<<20),
		Depth:     cmp.Or(l.Depth, 300),
		Expansion: cmp.Or(l.Expansion, 5000),
		Shared:    cmp.Or(l.Shared, 1<<30),
	}
}

// Options change how a file is opened. The zero value is what [Open] uses.
type Options struct {
	Limits Limits
	// Salvage opens a damaged archive if its main tables can be read. The
	// damage is then in [Archive.Problems], and members that it affects fail
	// when they are read.
	Salvage bool
	// Workers is how many goroutines decode. Zero means one for each core.
	Workers int
	// Progress, if set, is told how many bytes a bulk read has decoded and how
	// many it will. It is called from several goroutines.
	Progress func(done, total int64)

	// IsLoose, if set, is shown the name and the first bytes of a file of no known
	// format. If it says yes, the file opens as [FormatLoose].
	IsLoose func(name string, head []byte) bool

	// Name and Folder stand in for the path when reading from an io.ReaderAt.
	// Name appears in errors. Folder is where the split files of a PAC 201 or
	// 301 are; its files must implement io.ReaderAt.
	Name   string
	Folder fs.FS
}

func (o Options) withDefaults() Options {
	o.Limits = o.Limits.WithDefaults()
	if o.Workers <= 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	return o
}
