// Package textures writes the textures of archives to a folder of pictures, and
// takes back those pictures that were changed.
package textures

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/extract"
)

const (
	ddsExtension = ".dds"
	pngExtension = ".png"
)

// archiveFolders returns where in a folder of pictures those of each input lie.
// They are the folders that extract makes.
func archiveFolders(parent string, found []inputs.Input, many bool) []string {
	if many {
		return extract.Folders(parent, found, false)
	}
	return []string{"."}
}

// fileStems returns a distinct name for the pictures of each texture: its member
// name without the class or the extension.
func fileStems(textures []*decompress.Member) map[*decompress.Member]string {
	stored := make([]membername.Stored, len(textures))
	for i, m := range textures {
		stored[i] = membername.Split(withoutExtension(m.Name) + ddsExtension)
	}
	stems := make(map[*decompress.Member]string, len(textures))
	for i, name := range membername.Assign(stored) {
		stems[textures[i]] = withoutExtension(name)
	}
	return stems
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// texturesOf returns those of a file. A loose texture has a member that stands for it.
func texturesOf(f *doc.File) (members []*decompress.Member) {
	for _, p := range f.Parts() {
		if texture.Holds(p) {
			members = append(members, texture.MemberOf(p))
		}
	}
	return members
}

// partOf undoes what texturesOf does for a loose texture.
func partOf(f *doc.File, m *decompress.Member) doc.Part {
	if f.Original.IsLoose() {
		return f.Part(nil)
	}
	return f.Part(m)
}

// find returns the texture that a user means by query: a member, or the name or stem of its pictures.
func find(f *doc.File, stems map[*decompress.Member]string, query string) (*decompress.Member, error) {
	a := f.Original
	if query == "" {
		if !a.IsLoose() || len(stems) == 0 {
			return nil, fmt.Errorf("%s: is not a texture by itself, so a picture is given as MEMBER=IMAGE", f.Path())
		}
		return slices.Collect(maps.Keys(stems))[0], nil
	}
	m, err := f.Find(query)
	if _, isTexture := stems[m]; isTexture {
		return m, nil
	}
	folded := membername.Fold(strings.ReplaceAll(query, `\`, "/"))
	for _, extension := range []string{"", pngExtension, ddsExtension} {
		for candidate, stem := range stems {
			if membername.Fold(stem)+extension == folded && (m != nil || errors.Is(err, fs.ErrNotExist)) {
				return candidate, nil
			}
		}
	}
	if err == nil && a.IsPackage() {
		return nil, fmt.Errorf("%s: export %d (%s), of class %s, %w", a.Options().Name, m.Index, m.Object, m.Class, errNoTexture)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.WithCommand(err, "ls", "lists them")
	}
	return m, err // a DDS under another extension is told by its content
}

var errNoTexture = errors.New("is not a texture with mips")

// isAbsent tells the errors of find that only mean that this archive is not the one.
func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNoTexture) }
