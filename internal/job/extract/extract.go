// Package extract writes an archive's members to a folder.
package extract

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/safe"
)

// Options say what is written beside the members.
type Options struct {
	// Dependencies writes the archive's parents, if it has any, to the file that pack reads them from.
	Dependencies bool
}

// Result is what an extraction did.
type Result struct {
	File, Folder    string
	Written, Failed int64 // members
	Bytes           int64
	Parents         []string
	// StandIns are the members that look like textures, but only point to one.
	StandIns []*decompress.Member
	Problems decompress.Report
}

// Members writes each of the members that is intact. If they are all of the
// archive's, its checksums are checked on the way.
func Members(ctx context.Context, archive *decompress.Archive, members []*decompress.Member, dir *safe.Dir, o Options) Result {
	var total tally
	create := func(m *decompress.Member) (decompress.Sink, error) {
		return &memberFile{dir.Create(m.Name, m.Size), dir, m.Size, &total}, nil
	}
	r := Result{File: archive.Options().Name, Folder: dir.Path("."), Parents: archive.Parents}
	if len(members) == archive.NumMembers {
		r.Problems = archive.CopyAll(ctx, create)
	} else {
		r.Problems = archive.Copy(ctx, members, create)
		if r.Problems.Err() == nil {
			// The damage spared these members, but may have hidden others that match.
			r.Problems = slices.Concat(archive.Problems(), r.Problems)
		}
	}
	r.Written, r.Bytes = total.members.Load(), total.bytes.Load()
	r.Failed = int64(len(members)) - r.Written
	for i, p := range r.Problems {
		// Running the command twice need not list every member.
		if errors.Is(p.Err, safe.ErrExists) {
			r.Problems[i] = decompress.Problem{Err: fmt.Errorf("%s: %s left as found, such as %s: %w",
				r.File, plural.Count(len(p.Members), "file"), dir.Path(p.Members[0].Name), safe.ErrExists)}
		}
	}
	if ctx.Err() == nil {
		r.noteStandIns(ctx, members)
		r.noteParents(archive, dir, o.Dependencies)
	}
	return r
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
