package pcc

import (
	"slices"

	"example.com/kdump/gen"
)

// BlankLE1 returns a package of LE1 that has only the name None, for a draft to fill.
// It has the summary and the codec of the small packages that real mods ship.
func BlankLE1() []byte {
	const (
		magic, versions         = 0x9E2A83C1, 171<<16 | 684
		flags                   = 0x2880009 // downloadable, cooked, not lazy, imports loaded, compressed
		engine, cooker, bioware = 6383, 65643, 0x150000
		ofsNames                = 0x85 // the size of the summary without its chunk table
	)
	words := func(numbers ...int64) []byte { return appendNumbers(nil, numbers...) }
	none := append(words(5), "None\x00"...)
	block := oodle(none)
	lenPlain, lenBlock := int64(len(none)), int64(len(block))
	chunk := append(words(magic, largestBlock, lenBlock, lenPlain, lenBlock, lenPlain), block...)
	end := ofsNames + lenPlain
	return slices.Concat(
		words(magic, versions, end), none, words(flags),
		words(1, ofsNames, 0, end, 0, end), // the counts and offsets of names, exports and imports
		words(end, end, 0, 0, 0),           // no depends, guids or thumbnails
		make([]byte, 16),                   // its own guid
		words(1, 0, 1, 0),                  // one generation
		words(engine, cooker, bioware, bioware),
		words(int64(gen.PccPackage_Compression__Oodle), 1, ofsNames, lenPlain, ofsNames+chunkEntrySize, int64(len(chunk))),
		words(0, 0), // no source or additional packages
		chunk)
}
