// Package verify checks files, with the texture caches that they use, and
// accounts for every file in a folder.
package verify

import (
	"context"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/soundness"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
)

// Result is what was found in one file.
type Result struct {
	File string
	// HasMembers is false for a talk table, and for a file that did not open.
	HasMembers bool
	Members    int
	Problems   decompress.Report
	// Caches are the paths of the texture caches that were checked with it.
	Caches []string

	isPlainText bool
}

// OK reports whether the file has no problems but warnings.
func (r Result) OK() bool { return r.Problems.Err() == nil }

// Count sums up a run.
type Count struct {
	// Checked are the inputs, of which Failed have faults.
	Checked, Failed int
	// Splits and Caches were checked through the inputs that use them.
	Splits, Caches int
	PassedOver     int
	// Mods were checked as a whole too. Those with faults are among the Failed.
	Mods int
}

// Run checks all that was found. It reports the problems through r, and gives
// show each file's result, in order.
func Run(ctx context.Context, r runner.Runner, found inputs.Found, finder *game.Finder, show func(Result)) Count {
	// The runner would only report these errors, and here each file has a result.
	ready := slices.Clone(found.Inputs)
	for i := range ready {
		ready[i].Err = nil
	}
	caches, texts := map[string]bool{}, 0
	succeeded := r.Each(ctx, ready, func(t *runner.Task) error {
		result := File(ctx, found.Inputs[t.Index], t.Options, finder)
		if err := ctx.Err(); err != nil {
			return err
		}
		if result.isPlainText && t.WasFound() {
			t.Then(func() { texts++ })
			return nil
		}
		t.Report(result.Problems)
		t.Then(func() {
			for _, path := range result.Caches {
				caches[ospath.Absolute(path)] = true
			}
			show(result)
		})
		return nil
	})
	count := Count{Checked: len(ready) - texts, PassedOver: texts, Failed: len(ready) - succeeded, Splits: len(found.Splits), Caches: len(caches)}
	for _, path := range found.PassedOver {
		if !caches[ospath.Absolute(path)] {
			count.PassedOver++
		}
	}
	return count
}

// File decodes all of one input, and checks every checksum, size and reference.
func File(ctx context.Context, in inputs.Input, options decompress.Options, finder *game.Finder) Result {
	archive, err := in.Open(ctx, options)
	if err != nil {
		return Result{File: in.Path, Problems: decompress.Report{{Err: err}}}
	}
	defer archive.Close()
	result := Result{File: in.Path, HasMembers: archive.HasMembers(), Members: archive.NumMembers, Problems: soundness.Verify(ctx, archive)}
	result.isPlainText = soundness.IsPlainText(archive)
	inCaches, caches := texture.CheckCaches(ctx, archive, finder.Around(in.Path))
	result.Problems, result.Caches = slices.Concat(result.Problems, inCaches), caches
	return result
}
