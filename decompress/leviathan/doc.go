// Package leviathan decodes and encodes Oodle Leviathan streams, the compression that
// Mass Effect Legendary Edition uses for its packages and textures.
//
// A stream does not record its decoded size, so the caller supplies it as the
// length of the buffer given to [Decode]. Every stream is treated as
// untrusted.
//
// # Structure
//
// A stream is a series of blocks of 256 KiB of output, and a block has up to
// two halves of 128 KiB. A half is usually LZ data: commands, literals, lengths
// and distances, each kept in an entropy-coded array of its own.
//
// # What is supported
//
// All six literal modes, both distance codings and every kind of array (raw,
// Huffman, tANS, run-length and composite) are decoded. The other Oodle codecs
// (Kraken, Mermaid, Selkie, LZNA and BitKnit) are refused by name with
// [ErrUnsupported]. Block checksums are skipped, not verified, so damage that
// leaves a stream well formed goes unnoticed.
//
// The format sets no bound on a few things that this package limits, far above
// what any known stream needs: arrays nest at most 8 deep, the arrays of a half
// decode to at most 16 times its size plus 64 KiB, and a match reaches back
// less than 2 GiB. A stream beyond these is reported as corrupt.
//
// # Encoding
//
// [Compress] finds matches by two hash tables and the seven recent distances, and
// codes its lists as Huffman arrays, in the best of four literal modes. For a
// block of up to 256 KiB, which is all that a package has, it writes only forms
// that real streams have, within the bounds that those keep. The games' own
// decoder has not been run on its streams.
//
// # Speed
//
// On amd64 processors with AVX2 and BMI2, the four hottest loops run in
// assembly. Other machines, and builds with the purego tag, use Go loops that
// give the same output and the same errors.
//
// # What no real file has confirmed
//
// The format has no public specification. These parts occur in no game file
// examined and are checked only against streams from a third-party compressor
// or built for the tests:
//
//   - streams of several blocks, fill blocks, and block bodies stored as they are
//   - the older dense Huffman table and the one-symbol table
//   - classic distance codes from 0xF0 up, and distances under 8
//
// These occur in no compressor's output examined at all: checksums, flag bits in
// the header of a block body, a restart flag after the first block, and a
// distance under 8 that overlaps its own match or predicts a literal.
package leviathan
