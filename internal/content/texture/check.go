package texture

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/write/draft"
)

// CheckCaches reads all that an archive's textures keep in the caches that g
// finds, and returns their paths. The report has a fault for each cache that is cut
// short or damaged, and nothing of a missing one or of the archive's own damage.
func CheckCaches(ctx context.Context, a *decompress.Archive, g *game.Game) (report decompress.Report, paths []string) {
	l := newLoader(draft.New(a), Options{Game: g})
	if !g.HasAny(l.cacheExtension()) {
		return nil, nil
	}
	members := Members(a)
	if len(members) == 0 {
		return nil, nil
	}
	problems := map[string]*decompress.Problem{} // by path, and nil for a sound cache
	note := func(t *Texture) error {
		if t.Cache != "" {
			problems[t.Cache] = withProblemOf(t, problems[t.Cache])
		}
		return l.checkTotals()
	}
	var err error
	if a.IsPackage() {
		err = l.checkExports(ctx, members, note)
	} else {
		err = l.eachFile(ctx, slices.DeleteFunc(members, func(m *decompress.Member) bool { return !mayStandIn(m) }), note)
	}
	paths = slices.Sorted(maps.Keys(problems))
	for _, path := range paths {
		if p := problems[path]; p != nil {
			p.Err = fault.InFile(p.Err, a.Options().Name)
			report = append(report, *p)
		}
	}
	if err != nil {
		report = append(report, decompress.Problem{Err: fault.InFile(err, a.Options().Name)})
	}
	return report, paths
}

// withProblemOf adds what is wrong with a texture's cache to what is known of it. A fault outranks a warning.
func withProblemOf(t *Texture, known *decompress.Problem) *decompress.Problem {
	problem := decompress.Problem{Err: t.Err, Members: []*decompress.Member{t.Member}}
	if t.Err == nil && t.StaleCache {
		problem.Err, problem.Warning = fmt.Errorf("%s may be the wrong version of the cache for its textures", t.Cache), true
	}
	switch {
	case problem.Err == nil:
	case known == nil || known.Warning && !problem.Warning:
		return &problem
	case known.Warning == problem.Warning:
		known.Members = append(known.Members, t.Member)
	}
	return known
}

// checkExports reads external mips, whatever their pixel format.
func (l *loader) checkExports(ctx context.Context, members []*decompress.Member, note func(*Texture) error) error {
	return props.NewReader(l.archive, l.limits).Each(ctx, members, func(e *props.Export, _ *kaitai.Stream) error {
		parsed, err := l.parseMips(e)
		if err != nil || !slices.ContainsFunc(parsed.Mips, isExternal) {
			return nil
		}
		t := l.newTexture(e.Member)
		if c, _ := l.findCache(t, e.Properties); c != nil {
			t.Err = t.Locate(l.checkMips(ctx, c, parsed.Mips))
		}
		return note(t)
	})
}

// checkMips decodes each mip once in a run, however many packages have a copy of its texture.
func (l *loader) checkMips(ctx context.Context, c *cache, mips []*gen.PccTexture_Mip) error {
	type key struct {
		path            string
		flags, offset   uint32
		size, plainSize int32
	}
	for i, mip := range mips {
		if !isExternal(mip) {
			continue
		}
		bulk := mip.Pixels
		err := c.checkRange(int64(bulk.OfsExternal), int64(bulk.LenData))
		if err == nil {
			err = game.Once(l.Game, key{c.path, bulk.Flags, bulk.OfsExternal, bulk.LenData, bulk.LenPlain}, func() error {
				if _, err := l.readExternal(ctx, c, bulk); err != nil {
					return fmt.Errorf("at 0x%X of %s: %w", bulk.OfsExternal, c.path, err)
				}
				return nil
			})
		}
		if err != nil {
			return fault.At(err, fmt.Sprint("mips.", i), -1)
		}
	}
	return nil
}
