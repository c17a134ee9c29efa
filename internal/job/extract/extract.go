// Package extract writes an archive's members to a folder.
package extract

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
)

// Result is what an extraction did.
type Result struct {
	Written  int64 // members
	Bytes    int64
	Problems decompress.Report
}

// Members writes each of the members that is intact. If they are all of the
// archive's, its checksums are checked on the way.
func Members(ctx context.Context, archive *decompress.Archive, members []*decompress.Member, dir *safe.Dir) Result {
	var total tally
	create := func(m *decompress.Member) (decompress.Sink, error) {
		return &memberFile{dir.Create(m.Name, m.Size), dir, m.Size, &total}, nil
	}
	var problems decompress.Report
	if len(members) == archive.NumMembers {
		problems = archive.CopyAll(ctx, create)
	} else if problems = archive.Copy(ctx, members, create); problems.Err() == nil {
		// The damage spared these members, but may have hidden others that match.
		problems = slices.Concat(archive.Problems(), problems)
	}
	return Result{total.members.Load(), total.bytes.Load(), problems}
}

type tally struct{ members, bytes atomic.Int64 }

type memberFile struct {
	file  *safe.File
	dir   *safe.Dir
	size  int64
	total *tally
}

func (f *memberFile) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.explain(err)
}

func (f *memberFile) Finish(failed error) error {
	err := f.file.Finish(failed)
	if err == nil {
		f.total.members.Add(1)
		f.total.bytes.Add(f.size)
	}
	return f.explain(err)
}

// explain names the folder and not the member, so that members with one cause
// are reported together.
func (f *memberFile) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write to %s: %w", f.dir.Path("."), err)
}

// Folders returns a distinct slash-separated folder within parent for each
// input, which mirrors its relative path. The extension is dropped if asked for,
// or if a file has that name, as the archive itself may.
func Folders(parent string, found []inputs.Input, dropExtension bool) []string {
	isFile := func(name string) bool {
		info, err := os.Stat(filepath.Join(parent, filepath.FromSlash(name)))
		return err == nil && !info.IsDir()
	}
	stored := make([]membername.Stored, len(found))
	for i, in := range found {
		name := in.Relative
		if extension := path.Ext(name); (dropExtension || isFile(name)) && extension != path.Base(name) {
			name = strings.TrimSuffix(name, extension)
		}
		if isFile(name) {
			name += "_extracted"
		}
		stored[i] = membername.Split(name)
	}
	return membername.Assign(stored)
}
