package folder

import (
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/parse/stream"
)

// splitNames returns the names of the split files that a root lists.
func splitNames(root *decompress.File) (names []string) {
	if lister, ok := any(root).(interface{ SplitFiles() []string }); ok {
		return lister.SplitFiles()
	}
	file, _ := root.Layer("file")
	image := gen.NewPacImage()
	if file.Spec != "pac_image" || image.Read(stream.New(file, file.Size, stream.Options{}), nil, image) != nil || image.Version != "301" {
		return nil
	}
	if table, _ := image.SplitTable(); table != nil && table.NumSplits <= 1000 {
		splits, _ := table.Splits()
		for _, split := range splits {
			name, _ := split.Name()
			names = append(names, filepath.Base(name))
		}
	}
	return names
}
