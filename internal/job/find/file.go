package find

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/job/values"
)

// Hits are passed on in batches, each when it has batchSize bytes or has waited for patience.
const (
	batchSize = 32 << 10
	patience  = 50 * time.Millisecond
)

// errEnough ends the search of a file that has given all the hits that are wanted.
var errEnough = errors.New("enough hits")

// A fileSearch is the work on one input.
type fileSearch struct {
	*Search
	task   *runner.Task
	opener kinds.Opener
	games  *game.Tour
	// isInput has the paths of the inputs that lie inside archives.
	isInput map[string]bool
	show    func([]Hit)
	archive *decompress.Archive
	file    *doc.File

	batch      []Hit
	batchBytes int
	batchBegun time.Time

	hits, untyped int
	firstFault    error
	faults        int
}

func (f *fileSearch) run() error {
	file, err := f.task.OpenFile()
	if err != nil {
		return err
	}
	defer file.Close()
	steps := f.steps(file)
	if len(steps) == 0 {
		if !f.task.WasFound() {
			f.task.Warn(fmt.Errorf("%s: is not searched, since a file of its kind has no %s", f.task.Path, f.wanted()))
			f.accounted.Store(true)
		}
		return nil
	}
	f.accounted.Store(true)
	f.archive, err = file.ReadTables()
	if err != nil {
		return err
	}
	f.file = kinds.Open(f.archive, doc.Options{Types: f.opener.Types, Struct: f.opener.Struct, Language: f.Language, Warnings: f.task.Warn})
	for _, step := range steps {
		err := step()
		f.flush()
		if errors.Is(err, errEnough) || f.task.Context.Err() != nil {
			break
		}
		f.damaged(err)
	}
	f.reportDamage()
	return f.task.Context.Err()
}

// steps returns the searches that apply to a file of this kind.
func (f *fileSearch) steps(file *decompress.File) (steps []func() error) {
	add := func(step func() error, applies bool) {
		if applies {
			steps = append(steps, step)
		}
	}
	hasValues := !file.IsTalkTable() && !file.HoldsArchives() && !(file.IsSplitFile() && f.task.WasFound())
	add(f.uses, f.Uses && file.IsPackage())
	add(f.usesByName, f.Uses && !file.IsPackage() && hasValues && f.target.path != "")
	add(f.names, slices.Contains(f.In, Names) && file.HasMembers())
	add(f.text, slices.Contains(f.In, Text) && text.KindsOf(file) != text.Kinds{})
	add(f.values, slices.Contains(f.In, Props) && hasValues)
	add(f.bytes, slices.Contains(f.In, Bytes))
	return steps
}

func (s *Search) wanted() string {
	if s.Uses {
		return "objects"
	}
	var places []string
	for _, place := range s.In {
		places = append(places, string(place))
	}
	return plural.Some(places)
}

// selectFrom returns the parts that the globs select.
func (f *fileSearch) selectFrom(parts []doc.Part) []doc.Part {
	parts = values.Select(f.file, parts, f.Globs)
	if len(parts) > 0 {
		f.selected.Store(true)
	}
	return parts
}

// selectMembers is selectFrom for all the members.
func (f *fileSearch) selectMembers() []*decompress.Member {
	members := f.Globs.Select(f.archive.Members())
	if len(members) > 0 {
		f.selected.Store(true)
	}
	return members
}

// add passes on a hit. Its error means "stop".
func (f *fileSearch) add(hit Hit) error {
	if len(f.batch) == 0 {
		f.batchBegun = time.Now()
	}
	hit.File = f.task.Path
	f.batch = append(f.batch, hit)
	f.hits++
	f.batchBytes += hit.size()
	if f.batchBytes >= batchSize {
		f.flush()
	}
	if f.FirstOnly {
		return errEnough
	}
	return f.task.Context.Err()
}

// flushIfLate is called between members, so that a rare hit does not wait for a long search.
func (f *fileSearch) flushIfLate() {
	if len(f.batch) > 0 && time.Since(f.batchBegun) > patience {
		f.flush()
	}
}

func (f *fileSearch) flush() {
	if batch := f.batch; len(batch) > 0 {
		f.batch, f.batchBytes = nil, 0
		f.task.Then(func() { f.show(batch) })
	}
}

// damaged notes a fault that the search goes on after.
func (f *fileSearch) damaged(err error) {
	if err == nil {
		return
	}
	if f.faults == 0 {
		f.firstFault = fault.InFile(err, f.task.Path)
	}
	f.faults++
}

// reportDamage tells of a file's damage in one line, which does not bury the hits.
func (f *fileSearch) reportDamage() {
	problems := f.archive.Problems()
	f.task.Summarize(problems)
	switch {
	case f.faults == 0 || problems.Err() != nil:
	case f.faults == 1:
		f.task.Fail(f.firstFault)
	default:
		f.task.Fail(fmt.Errorf("%w (and %s)", f.firstFault, plural.Count(f.faults-1, "more fault")))
	}
}
