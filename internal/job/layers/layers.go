// Package layers writes a file's decompressed layers to disk, and gives the
// specs that open them.
package layers

import (
	"context"
	"fmt"
	"path"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
)

// A Choice is a layer that is worth a file of its own, and the name that it goes by there.
type Choice struct {
	Name  string
	Layer *decompress.Layer
}

// Choose returns the layers after the first, and the faults of those that cannot
// be had. It returns neither for a file in which nothing is compressed.
func Choose(file *decompress.File) (chosen []Choice, problems decompress.Report) {
	for layer, err := range file.Layers() {
		if err != nil {
			problems = append(problems, decompress.Problem{Err: err})
		} else {
			chosen = append(chosen, Choice{layer.Name, layer})
		}
	}
	if len(problems) > 0 || !file.IsPackage() {
		return chosen[1:], problems
	}
	if len(chosen) > 1 {
		return chosen[1:], warnOfTail(file, chosen[0].Layer, chosen[1].Layer)
	}
	// A package without chunks is its own plain package, which a batch wants too.
	archive, err := file.ReadTables()
	if err == nil {
		err = archive.Problems().Err()
	}
	if err != nil {
		return nil, decompress.Report{{Err: err}}
	}
	return []Choice{{"plain", chosen[0].Layer}}, nil
}

// warnOfTail tells of what follows a package's chunks. It goes by the blocks, since
// the package's tables need not be readable.
func warnOfTail(file *decompress.File, stored, plain *decompress.Layer) decompress.Report {
	var end int64
	blocks := plain.Blocks()
	for _, b := range blocks {
		end = max(end, b.StoredOffset+b.StoredSize)
	}
	// Legendary Explorer ends each package with this, unless it has something to note.
	const noNotes = "\x01\x00\x00\x00\x04\x00\x00\x00LECL"
	tail := make([]byte, len(noNotes)+1)
	n, _ := stored.ReadAt(tail, end) // which is short at the end of the file
	if len(blocks) == 0 || end >= stored.Size || string(tail[:n]) == noNotes {
		return nil
	}
	err := fmt.Errorf("%s: the plain package is without the %s after the last chunk, where modding tools keep their notes",
		file.Options().Name, plural.Count(stored.Size-end, "byte"))
	return decompress.Report{{Err: err, Warning: true}}
}

// Write writes the layer as STEM.LAYER.EXT, and returns its path.
func (c Choice) Write(ctx context.Context, dir *safe.Dir, stem string) (string, error) {
	name := stem + "." + c.Name + "." + specExtension(c.Layer.Spec)
	out := dir.Create(name, c.Layer.Size)
	if err := out.Finish(c.Layer.Copy(ctx, out)); err != nil {
		return "", fmt.Errorf("%w; %s is not written", err, dir.Path(name))
	}
	return dir.Path(name), nil
}

// Stems returns a stem for each input. Those that repeat, such as those of
// LE1/Core.pcc and LE2/Core.pcc, are numbered.
func Stems(found []inputs.Input) []string {
	stems := make([]membername.Stored, len(found))
	for i, in := range found {
		base := path.Base(in.Relative)
		stems[i].Stem = strings.TrimSuffix(base, path.Ext(base))
	}
	return membername.Assign(stems)
}
