package diff

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/write/feed"
)

// maxReaders bounds the buffers for a folder's files.
const maxReaders = 16

// A side is an archive, or a folder of its members.
type side struct {
	path    string
	archive *decompress.Archive // nil for a folder
	file    *doc.File           // of the archive
	listing *folder.Listing
	items   []item
	hidden  hiddenNames
}

type item struct {
	name   string
	size   int64
	wanted bool // its sum
	sum    bytewise.Sum
}

// differs is false if either could not be read, unless their sizes tell.
func (it *item) differs(other *item) bool {
	return it.size != other.size || it.sum.IsKnown() && other.sum.IsKnown() && it.sum != other.sum
}

// openSide returns a side to close, even with an error.
func openSide(ctx context.Context, in inputs.Input, o decompress.Options) (*side, error) {
	if in.IsFolder() {
		return &side{path: in.Path}, nil
	}
	archive, err := in.Open(ctx, o)
	return &side{path: in.Path, archive: archive}, err
}

func (s *side) close() {
	if s.archive != nil {
		s.archive.Close()
	}
}

func (s *side) hasMembers() bool { return s.archive == nil || s.archive.HasMembers() }

func (s *side) members() []*decompress.Member { return s.archive.Members() }

// member is nil in a folder.
func (s *side) member(i int) *decompress.Member {
	if s.archive == nil {
		return nil
	}
	return s.members()[i]
}

func (s *side) content(i int) (bytewise.Content, error) {
	if s.archive == nil {
		return s.listing.Files[i].Content(), nil
	}
	return s.members()[i].Open()
}

// part returns an item of a side. A file of a folder is read as the member of the other side that it stands for.
func (s *side) part(ctx context.Context, i int, counterpart doc.Part) (doc.Part, error) {
	if s.archive != nil {
		return s.file.Part(s.member(i)), nil
	}
	content := s.listing.Files[i].Content()
	if limit := counterpart.File.Limits().Tables; content.Size() > limit {
		return counterpart, fault.InFile(fault.OverLimit("tables", limit, "takes %d bytes", content.Size()), s.listing.Files[i].Path)
	}
	data := make([]byte, content.Size())
	return counterpart.With(data), cmp.Or(feed.ReadAt(content, data, 0), ctx.Err())
}

// parents are not known of a folder without their file, or of an archive that can have none.
func (s *side) parents() (parents []string, known bool, err error) {
	switch {
	case s.archive != nil:
		return s.archive.Parents, s.archive.HasResourceTypes(), nil
	case s.listing.Parents == nil:
		return nil, false, nil
	}
	lines, err := folder.ReadParents(s.listing.Parents)
	for i, line := range lines {
		lines[i] = folder.StoredParent(line)
	}
	return slices.DeleteFunc(lines, func(parent string) bool { return parent == "" }), err == nil, err
}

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
	s.items, s.hidden = make([]item, len(s.listing.Files)), hiddenBy(s.listing.Unreadable)
	for i, file := range s.listing.Files {
		s.items[i] = item{name: file.Name, size: file.Size}
	}
	return nil
}

// hiddenNames are those in a folder that could not be listed.
type hiddenNames map[string]bool

func hiddenBy(unreadable []folder.Unreadable) hiddenNames {
	hidden := hiddenNames{}
	for _, u := range unreadable {
		hidden[u.Name] = true
	}
	return hidden
}

// mayHide reports whether a name is, or is below, one of them.
func (h hiddenNames) mayHide(name string) bool {
	for ; len(h) > 0 && name != "."; name = path.Dir(name) {
		if h[name] {
			return true
		}
	}
	return false
}

// digest sums the items that are wanted.
func (s *side) digest(ctx context.Context, o decompress.Options) decompress.Report {
	if s.archive == nil {
		return s.digestFiles(ctx, o)
	}
	sums, problems := bytewise.SumMembers(ctx, s.archive, func(i int) bool { return s.items[i].wanted })
	for i, sum := range sums {
		s.items[i].sum = sum
	}
	return problems
}

func (s *side) digestFiles(ctx context.Context, o decompress.Options) (problems decompress.Report) {
	var total int64
	for _, it := range s.items {
		if it.wanted {
			total += it.size
		}
	}
	errs := make([]error, len(s.items))
	var done atomic.Int64
	var readers errgroup.Group
	readers.SetLimit(min(max(o.Workers, 1), maxReaders))
	for i := range s.items {
		if it := &s.items[i]; it.wanted && ctx.Err() == nil {
			readers.Go(func() error {
				it.sum, errs[i] = bytewise.SumOf(ctx, s.listing.Files[i].Content())
				if o.Progress != nil {
					o.Progress(done.Add(it.size), total)
				}
				return nil
			})
		}
	}
	_ = readers.Wait() // each file keeps its own error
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

// isTrash reports whether an item only fills the place of a removed export.
func (s *side) isTrash(i int) bool {
	return s.archive != nil && s.archive.IsPackage() && s.file.Objects().IsTrash(int32(i+1))
}
