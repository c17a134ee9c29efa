package diff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/folder"
)

// maxReaders bounds the buffers for a folder's files.
const maxReaders = 16

// A side is an archive or a folder.
type side struct {
	path    string
	archive *decompress.Archive // nil for a folder, and once closed
	listing *folder.Listing
	items   []item
	hidden  map[string]bool // the names in a folder that could not be listed
}

type item struct {
	name         string
	size         int64
	wanted, read bool // its sum
	sum          [sha256.Size]byte
}

func (s *side) open(o decompress.Options) error {
	info, err := os.Stat(s.path)
	if err != nil || info.IsDir() {
		return err
	}
	if s.archive, err = o.Open(s.path); err == nil && s.archive.Format == "tlk" {
		return fmt.Errorf("%s: a talk table, which has no members to compare; kdump tlk prints its text", s.path)
	}
	return err
}

func (s *side) close() {
	if s.archive != nil {
		s.archive.Close()
		s.archive = nil
	}
}

func (s *side) members() []*decompress.Member { return s.archive.Members() }
func (s *side) isPAC() bool                   { return s.archive != nil && s.archive.Format == "pac" }
func (s *side) parents() string               { return cmp.Or(strings.Join(s.archive.Parents, ", "), "none") }

// list finds the items. A folder leaves out what pack would.
func (s *side) list(ctx context.Context, other *side) (err error) {
	if s.archive != nil {
		s.items = make([]item, s.archive.NumMembers)
		for i, m := range s.members() {
			s.items[i] = item{name: m.Name, size: m.Size}
		}
		return nil
	}
	var o folder.Options
	if other.archive != nil {
		o = folder.Options{Members: other.members(), Exclude: append(folder.SplitFiles(other.path), other.path)}
	}
	if s.listing, err = folder.Scan(ctx, s.path, o); err != nil {
		return err
	}
	s.items, s.hidden = make([]item, len(s.listing.Files)), map[string]bool{}
	for i, file := range s.listing.Files {
		s.items[i] = item{name: file.Name, size: file.Size}
	}
	for _, u := range s.listing.Unreadable {
		s.hidden[u.Name] = true
	}
	return nil
}

// mayHide reports whether a name is, or is below, one that could not be listed.
func (s *side) mayHide(name string) bool {
	for ; len(s.hidden) > 0 && name != "."; name = path.Dir(name) {
		if s.hidden[name] {
			return true
		}
	}
	return false
}

// digest sums the items that are wanted. An archive is read whole, so that any
// damage to it shows.
func (s *side) digest(ctx context.Context, o decompress.Options) decompress.Report {
	if s.archive == nil {
		return s.digestFiles(ctx, o)
	}
	return s.archive.CopyAll(ctx, func(m *decompress.Member) (decompress.Sink, error) {
		return newSummer(&s.items[m.Index-1]), nil
	})
}

func (s *side) digestFiles(ctx context.Context, o decompress.Options) (problems decompress.Report) {
	var total int64
	for i := range s.items {
		if s.items[i].wanted {
			total += s.items[i].size
		}
	}
	errs := make([]error, len(s.items))
	var taken, done atomic.Int64
	var readers sync.WaitGroup
	for range min(max(o.Workers, 1), maxReaders) {
		readers.Go(func() {
			buffer := make([]byte, 256<<10)
			for i := taken.Add(1) - 1; i < int64(len(s.items)); i = taken.Add(1) - 1 {
				if it := &s.items[i]; it.wanted {
					errs[i] = sumFile(ctx, s.listing.Files[i], newSummer(it), buffer)
					if o.Progress != nil {
						o.Progress(done.Add(it.size), total)
					}
				}
			}
		})
	}
	readers.Wait()
	for _, u := range s.listing.Unreadable {
		problems = append(problems, decompress.Problem{Err: u.Err})
	}
	for _, err := range errs {
		if err != nil {
			problems = append(problems, decompress.Problem{Err: err})
		}
	}
	return problems
}

func sumFile(ctx context.Context, file *folder.File, sink summer, buffer []byte) error {
	for offset := int64(0); offset < file.Size; offset += int64(len(buffer)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		part := buffer[:min(int64(len(buffer)), file.Size-offset)]
		if _, err := file.ReadAt(part, offset); err != nil {
			return err
		}
		sink.Write(part)
	}
	return sink.Finish(nil)
}

// A summer is the sink that gives an item its sum.
type summer struct {
	io.Writer
	item *item
}

func newSummer(it *item) summer {
	if !it.wanted {
		return summer{io.Discard, it}
	}
	return summer{sha256.New(), it}
}

func (s summer) Finish(failed error) error {
	if sum, ok := s.Writer.(hash.Hash); ok && failed == nil {
		sum.Sum(s.item.sum[:0])
		s.item.read = true
	}
	return nil
}
