// Package decompress opens game archives through their compression: Hedgehog
// Engine PACx, Mass Effect packages and DLC archives, and Arcane Legends PAK.
//
// [Open] tells the format from the content and reads the tables. The [Archive]
// that it returns lists its members, and is an [io/fs.FS] of them. A member's
// bytes are decoded only when they are read, and several goroutines may read at
// once. To read many members, [Archive.Copy] is faster: it decodes each block
// once, on all cores.
//
// A file is a stack of layers: the file itself, then each buffer that its
// compressed parts expand to. [File.Layers] gives them, to be parsed by the
// types of package gen.
//
// No file is trusted. Every error about a file's content is an [*Error] that
// matches [ErrUnknownFormat], [ErrUnsupported], [ErrCorrupt] or [ErrLimit]. A read
// that fails gives the reader's own error, and is never taken for damage.
package decompress
