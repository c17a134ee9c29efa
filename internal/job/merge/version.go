package merge

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
)

// A version is the base's file or a mod's.
type version struct {
	modFile
	// rank is a mod's place among the unit's.
	rank int
	// archive is nil until it is opened, and for a file of no known format.
	archive *decompress.Archive
	// file has its documents, once they are needed.
	file *doc.File
	// sums and damage are what sum found, once isSummed is set.
	sums     []bytewise.Sum
	damage   error
	isSummed bool
}

func (v *version) source() *version { return v }

func (v *version) path() string { return v.Path }

// open leaves a file of no known format without an archive.
func (m *merging) open(ctx context.Context, v *version) (err error) {
	if v.archive == nil && v.Archive != nil {
		v.archive, err = v.Archive.Open(ctx, m.Runner.Options)
	}
	return err
}

// openAll opens the versions, and returns the first one's error. Many are also summed
// side by side, since their unit is then the only one in work.
func (m *merging) openAll(ctx context.Context, versions []*version) error {
	var group errgroup.Group
	group.SetLimit(1)
	if m.isCrowded() {
		group.SetLimit(cmp.Or(m.Runner.Options.Workers, runtime.GOMAXPROCS(0)))
	}
	errs := make([]error, len(versions))
	for i, v := range versions {
		group.Go(func() error {
			if errs[i] = m.open(ctx, v); m.isCrowded() && v.archive != nil && v.archive.HasMembers() {
				_, _ = v.sum(ctx) // whoever needs the sums gets the error
			}
			return nil
		})
	}
	_ = group.Wait()
	return cmp.Or(errs...)
}

// sum reads all of a version, and fails if any of it is damaged.
func (v *version) sum(ctx context.Context) ([]bytewise.Sum, error) {
	if !v.isSummed {
		var problems decompress.Report
		v.sums, problems = bytewise.SumMembers(ctx, v.archive, func(int) bool { return true })
		if v.isSummed = true; problems.Err() != nil {
			v.sums, v.damage = nil, cmp.Or[error](ctx.Err(), damageError(problems))
		}
	}
	return v.sums, v.damage
}
