// Package list gathers what is known of an archive's members and a package's imports.
package list

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
)

// Sums returns the SHA-256, in hex, of each of the members that can be read, by its index.
func Sums(ctx context.Context, archive *decompress.Archive, members []*decompress.Member) ([]string, decompress.Report) {
	sums := make([]string, archive.NumMembers+1)
	return sums, archive.Copy(ctx, members, func(m *decompress.Member) (decompress.Sink, error) {
		return hashSink{sha256.New(), &sums[m.Index]}, nil
	})
}

type hashSink struct {
	hash.Hash
	hex *string
}

func (s hashSink) Finish(err error) error {
	if err == nil {
		*s.hex = hex.EncodeToString(s.Sum(nil))
	}
	return nil
}

// StandIns returns the members that only stand in for a texture, each with the
// name of the streaming package that has the texture.
func StandIns(ctx context.Context, members []*decompress.Member) map[*decompress.Member]string {
	packages := map[*decompress.Member]string{}
	for _, m := range members {
		if ctx.Err() != nil {
			break
		}
		if name, ok := texture.StandIn(m); ok {
			packages[m] = name
		}
	}
	return packages
}

// An Import is an object of another package that a package refers to.
type Import struct {
	// Index is the reference to it: -1 for the first import.
	Index int32
	// Object is its dotted path. Like the rest, it is empty if it is damaged.
	Object, Class, ClassPackage string
}

// Imports returns the imports that any glob matches, or all if there is no glob.
// A glob matches the object path, or the name that an export would have.
func Imports(ctx context.Context, p *decompress.Package, globs inputs.Globs) (imports []Import) {
	matches := globs.Matcher()
	for ref := int32(-1); int(-ref) <= p.NumImports() && ctx.Err() == nil; ref-- {
		entry := Import{Index: ref}
		entry.Object, _ = p.Path(ref)
		entry.Class, _ = p.ClassName(ref)
		entry.ClassPackage, _ = p.ClassPackage(ref)
		if len(globs) == 0 || matches(entry.Object) || matches(strings.ReplaceAll(entry.Object, ".", "/")+"."+entry.Class) {
			imports = append(imports, entry)
		}
	}
	return imports
}
