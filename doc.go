// Package kdump reads and changes what is in game archives, by name: dialogue,
// textures, properties, materials, physics, placed objects and config. It works
// on the same values as the commands props and edit.
//
// An address is MEMBER:PATH, or PATH alone in a file without members, such as a
// talk table or an extracted member. [File.Values] lists them.
//
// Errors are those of package decompress: [errors.Is] tells
// [decompress.ErrUnknownFormat], [decompress.ErrUnsupported], [decompress.ErrCorrupt]
// and [decompress.ErrLimit] apart, and a member or a value that is not there matches
// [io/fs.ErrNotExist]. Use that package for the bytes of members and the layers of a file.
package kdump
