package pack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/write/feed"
	"example.com/kdump/internal/write/pak"
)

func (j *job) openOriginal() error {
	if info, err := os.Stat(j.Original); err == nil && info.IsDir() {
		return fmt.Errorf("%s: cannot be the original: a folder; name the archive that it was extracted from", j.Original)
	}
	file, err := j.Reading.OpenFile(j.Original)
	if err != nil {
		return err
	}
	if file.Format != "pac" && file.Format != "pak" {
		err = fmt.Errorf("%s: cannot be the original: a Mass Effect file; only PAC and PAK archives can be written", j.Original)
	} else if j.original, err = file.ReadTables(); err == nil && file.Format == "pak" && j.original.Version != pak.Version {
		err = fmt.Errorf("%s: cannot be the original: the codec of PAK %s is unknown; --format pak writes %s", j.Original, j.original.Version, pak.Version)
	}
	if err != nil {
		file.Close()
	}
	return err
}

func (j *job) closeOriginal() {
	if j.original != nil {
		j.original.Close()
	}
	// Its members hold on to its cache.
	j.original, j.removed = nil, nil
	for i := range j.entries {
		j.entries[i].original = nil
	}
}

// originalFiles returns the path of the original, and those that its splits may have.
func (j *job) originalFiles() []string {
	paths := []string{j.Original}
	if j.style != nil && j.style.HasSplitFiles() {
		dir, _ := filepath.Split(j.Original)
		for _, label := range j.style.Labels {
			if filepath.IsLocal(label) && folder.IsSplitFile(dir+label) {
				paths = append(paths, dir+label)
			}
		}
		paths = append(paths, folder.SplitFiles(j.Original)...)
	}
	return paths
}

// readOriginal goes through the original once. It puts the members to keep into
// the spool, and compares the others with the files that replace them.
func (j *job) readOriginal(ctx context.Context, out *staging) error {
	byIndex := make([]*entry, j.original.NumMembers+1)
	for i := range j.entries {
		if e := &j.entries[i]; e.original != nil {
			byIndex[e.original.Index] = e
		}
	}
	if len(j.kept) > 0 {
		if err := j.spool.create(out); err != nil {
			return err
		}
	}
	// A failure on our side is no damage to the original, and ends the pass.
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	var same atomic.Int64
	problems := j.original.CopyAll(ctx, func(m *decompress.Member) (decompress.Sink, error) {
		switch e := byIndex[m.Index]; {
		case e != nil && e.file == nil:
			return sink{e.content.(spooled).writer(), abort}, nil
		case e != nil && e.size == m.Size:
			return &comparison{file: e.file, same: &same, abort: abort}, nil
		}
		return sink{io.Discard, abort}, nil
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	j.result.Changed = len(j.entries) - j.result.Added - len(j.kept) - int(same.Load())
	if err := j.refuseDamage(problems); err != nil {
		return err
	}
	for _, p := range problems {
		p.Warning = true
		j.Report(p)
	}
	return nil
}

// refuseDamage reports the problems that reach the members to keep, and fails if there are any.
func (j *job) refuseDamage(problems decompress.Report) (err error) {
	isKept := func(m *decompress.Member) bool { return j.kept[m.Index] }
	for _, p := range problems {
		// Damage that names no member may be in any.
		if !p.Warning && len(j.kept) > 0 && (len(p.Members) == 0 || slices.ContainsFunc(p.Members, isKept)) {
			j.Report(p)
			err = errors.New("not written, since --update would keep what is damaged; add those members to the folder, or extract what is intact and use --like")
		}
	}
	return err
}

type sink struct {
	w     io.Writer
	abort func(error)
}

func (s sink) Write(p []byte) (int, error) {
	n, err := s.w.Write(p)
	if err != nil {
		s.abort(err)
	}
	return n, err
}

func (sink) Finish(error) error { return nil }

// A comparison counts a member that has the bytes of a file of its size.
type comparison struct {
	file    *folder.File
	offset  int64
	differs bool
	same    *atomic.Int64
	abort   func(error)
}

var comparisonBuffers = sync.Pool{New: func() any { return new([feed.BatchSize]byte) }}

func (c *comparison) Write(p []byte) (int, error) {
	buffer := comparisonBuffers.Get().(*[feed.BatchSize]byte)
	defer comparisonBuffers.Put(buffer)
	for part := range slices.Chunk(p, len(buffer)) {
		if c.differs {
			break
		}
		if _, err := c.file.ReadAt(buffer[:len(part)], c.offset); err != nil {
			c.abort(err)
			return 0, err
		}
		c.offset, c.differs = c.offset+int64(len(part)), !bytes.Equal(part, buffer[:len(part)])
	}
	return len(p), nil
}

func (c *comparison) Finish(failed error) error {
	if failed == nil && !c.differs {
		c.same.Add(1)
	}
	return nil
}
