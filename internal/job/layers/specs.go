package layers

import (
	"cmp"
	"io/fs"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/kdump/ksy"
)

// The embedded files are there and are YAML, or nothing would have been built
// from them. So the errors of reading them are dropped.

// SpecNames returns the id of each spec.
func SpecNames() []string {
	names, _ := fs.Glob(ksy.FS, "*.ksy")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".ksy")
	}
	return names
}

// SpecText returns the source of one of the [SpecNames].
func SpecText(name string) []byte {
	text, _ := ksy.FS.ReadFile(name + ".ksy")
	return text
}

// SpecTitle says in a line what a spec describes.
func SpecTitle(name string) string { return metaOf(name).Title }

type specMeta struct {
	Title     string
	Extension yaml.Node `yaml:"file-extension"` // one, or a list
}

func metaOf(name string) specMeta {
	var spec struct{ Meta specMeta }
	_ = yaml.Unmarshal(SpecText(name), &spec)
	return spec.Meta
}

// specExtension returns the usual extension of the files that a spec describes.
func specExtension(name string) string {
	extension := metaOf(name).Extension
	if len(extension.Content) > 0 {
		return extension.Content[0].Value
	}
	return cmp.Or(extension.Value, "bin")
}
