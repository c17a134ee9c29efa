package extract

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/list"
)

// noteStandIns warns of the files that no picture viewer will open.
func (r *Result) noteStandIns(ctx context.Context, members []*decompress.Member) {
	standIns := list.StandIns(ctx, members)
	if len(standIns) == 0 {
		return
	}
	var packages []string
	for _, m := range members {
		if name, ok := standIns[m]; ok {
			r.StandIns, packages = append(r.StandIns, m), append(packages, name)
		}
	}
	slices.Sort(packages)
	err := fmt.Errorf("%s: has stand-ins (NTSI) in place of textures that lie in %s", r.File, plural.Some(slices.Compact(packages)))
	err = fault.WithCommand(err, "texture", "makes pictures of them")
	r.Problems = append(r.Problems, decompress.Problem{Err: err, Members: r.StandIns, Warning: true})
}

// noteParents writes the parents, or warns that an archive packed from the folder alone would lack them.
func (r *Result) noteParents(archive *decompress.Archive, dir *safe.Dir, write bool) {
	if len(r.Parents) == 0 {
		return
	}
	if !write {
		err := fmt.Errorf("%s: has %s (%s), which the folder does not hold", r.File, plural.Count(len(r.Parents), "parent"), plural.Some(r.Parents))
		err = fault.WithOption(err, "dependencies", "writes them as "+folder.ParentsFile)
		r.Problems = append(r.Problems, decompress.Problem{Err: err, Warning: true})
	} else if err := writeParents(archive, dir); err != nil {
		err = fmt.Errorf("%s: cannot write its parents to %s: %w", r.File, dir.Path(folder.ParentsFile), err)
		r.Problems = append(r.Problems, decompress.Problem{Err: err})
	}
}

func writeParents(archive *decompress.Archive, dir *safe.Dir) error {
	if _, err := archive.Find(folder.ParentsFile); err == nil {
		return errors.New("a member has that name")
	}
	var text []byte
	for _, parent := range archive.Parents {
		if strings.ContainsFunc(parent, unicode.IsControl) {
			return fmt.Errorf("%q is not one line of text", parent)
		}
		text = append(append(text, parent...), '\n')
	}
	file := dir.Create(folder.ParentsFile, int64(len(text)))
	_, err := file.Write(text)
	return file.Finish(err)
}
