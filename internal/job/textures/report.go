package textures

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/runner"
)

// A report tells of each texture's faults at once, but gathers what tends to be true of many.
type report struct {
	task    *runner.Task
	archive *decompress.Archive
	damage  runner.Damage
	// These count textures by the name or the path of their cache.
	missing, unlisted, stale map[string]int
	existing, invisible      []string
}

func newReport(task *runner.Task, archive *decompress.Archive) *report {
	return &report{task: task, archive: archive, damage: runner.Damage{Task: task},
		missing: map[string]int{}, unlisted: map[string]int{}, stale: map[string]int{}}
}

func (r *report) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", r.task.Path, fmt.Sprintf(format, args...))
}

func (r *report) addTexture(t *texture.Texture) {
	r.damage.Add(t.Err)
	if t.Warning != nil {
		r.task.Warn(fault.InFile(t.Warning, r.task.Path))
	}
	switch {
	case t.MissingCache != "" && t.Cache != "":
		r.unlisted[t.Cache]++
	case t.MissingCache != "":
		r.missing[t.MissingCache]++
	case t.StaleCache:
		r.stale[t.Cache]++
	}
	if !t.HasPixels() && t.MissingCache != "" && t.Err == nil {
		r.damage.Add(t.Locate(fmt.Errorf("has no mip outside %s", t.MissingCache)))
	}
}

func (r *report) addFile(t *texture.Texture, o outcome) {
	switch {
	case errors.Is(o.err, safe.ErrExists):
		r.existing = append(r.existing, o.Path)
	case o.err != nil:
		r.damage.Add(t.Locate(fmt.Errorf("cannot write %s: %w", o.Path, o.err)))
	case o.isInvisible:
		r.invisible = append(r.invisible, o.Path)
	}
}

// finish tells what was gathered. wholeFile is as for [runner.Damage.Finish].
func (r *report) finish(wholeFile bool) {
	r.summarizeCaches()
	if len(r.invisible) > 0 {
		err := r.errorf("alpha makes %s nearly invisible, such as %s", plural.Count(len(r.invisible), "picture"), r.invisible[0])
		r.task.Warn(fault.WithOption(err, "opaque", "leaves it out"))
	}
	task := r.task
	if len(r.existing) > 0 {
		task.Fail(fmt.Errorf("%s: %s left as found, such as %s: %w", task.Path, plural.Count(len(r.existing), "file"), r.existing[0], safe.ErrExists))
	}
	r.damage.Finish(r.archive, wholeFile)
}

func (r *report) summarizeCaches() {
	difference := "other small mips"
	if r.archive.IsPackage() {
		difference = "another guid"
	}
	each := func(counts map[string]int, tell func(cache, textures string)) {
		for _, cache := range slices.Sorted(maps.Keys(counts)) {
			tell(cache, plural.Count(counts[cache], "texture"))
		}
	}
	each(r.missing, func(name, textures string) {
		r.task.Warn(fault.WithOption(r.errorf("cannot find %s, which has larger mips of %s", name, textures), "game DIR", "names its folder"))
	})
	each(r.unlisted, func(path, textures string) {
		r.task.Warn(r.errorf("%s lacks the larger mips of %s; it may be the wrong version, or they were renamed", path, textures))
	})
	each(r.stale, func(path, textures string) {
		r.task.Warn(r.errorf("%s has %s than its %s; it may be the wrong version", path, difference, textures))
	})
}
