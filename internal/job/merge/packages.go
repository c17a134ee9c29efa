package merge

import (
	"context"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/delta"
	"example.com/kdump/internal/content/game"
)

// A packageVersion is a package, with what it has changed of the base.
type packageVersion struct {
	*version
	pkg      *delta.Package
	sums     []bytewise.Sum
	fromBase *delta.Pair
	// contents and headers have the base's exports that it changes so.
	contents, headers map[*decompress.Member]bool
	addedExports      int
	// structure has the changes that no other package can be given.
	structure []string
}

// counterpart returns the version's own of an export of the base, or nil.
func (v *packageVersion) counterpart(export *decompress.Member) *decompress.Member {
	if j := v.fromBase.Exports.OfA[export.Index-1]; j != pairing.None {
		return v.archive.Members()[j]
	}
	return nil
}

func (v *packageVersion) changesAnything() bool {
	return len(v.contents)+len(v.headers)+v.addedExports+len(v.structure)+len(v.fromBase.AddedImports())+len(v.fromBase.AddedNames()) > 0
}

// mergePackages builds on the package of one mod, the host, since exports cannot be
// added to a package and some data cannot be given other numbers. It tries each.
func (m *merging) mergePackages(ctx context.Context, mods []*version) error {
	versions := m.withBase(mods)
	if len(versions) == 1 {
		m.members = versions[0].archive.NumMembers
		return nil
	}
	// One game for all, so that their properties are typed alike.
	g := m.Finder.Around(versions[0].path())
	var base *packageVersion
	var changers []*packageVersion
	for _, v := range versions {
		p, err := m.survey(ctx, v, base, g)
		if err != nil {
			return err
		}
		if base == nil {
			base = p
		} else if p.changesAnything() {
			changers = append(changers, p)
		}
	}
	if m.base == nil {
		if len(changers) > 0 {
			m.copyOf = clash(m, "", wholeFile, "the game lacks the package, so each adds its exports", mods)
		}
		m.members = m.copyOf.archive.NumMembers
		return nil
	}
	m.members, m.changers = countChanged(base, changers), namesOf(changers)
	if len(changers) < 2 {
		if len(changers) == 1 {
			m.copyOf = changers[0].version
		}
		return nil
	}
	shared := &packages{base: base, mods: changers, game: g, pairs: map[[2]*packageVersion]*delta.Pair{}}
	var best *hosting
	for _, host := range changers {
		h := newHosting(*m, shared, host)
		if err := h.build(ctx); err != nil {
			return err
		}
		if best == nil || h.isBetterThan(best) {
			best = h
		}
		if len(h.losers) == 0 {
			break
		}
	}
	*m = *best.merging
	m.members = countChanged(base, best.mods)
	return nil
}

func countChanged(base *packageVersion, mods []*packageVersion) (count int) {
	for _, export := range base.archive.Members() {
		if slices.ContainsFunc(mods, func(v *packageVersion) bool {
			return v.contents[export] || v.headers[export] || v.counterpart(export) == nil
		}) {
			count++
		}
	}
	for _, v := range mods {
		count += v.addedExports
	}
	return count
}

// survey finds what a version changes. The base itself is given none.
func (m *merging) survey(ctx context.Context, v *version, base *packageVersion, g *game.Game) (p *packageVersion, err error) {
	p = &packageVersion{version: v, contents: map[*decompress.Member]bool{}, headers: map[*decompress.Member]bool{}}
	if p.sums, err = v.sum(ctx); err != nil {
		return nil, err
	}
	if p.pkg, err = delta.NewPackage(v.archive, g); err != nil {
		return nil, err
	}
	if base == nil {
		p.fromBase = delta.NewPair(p.pkg, p.pkg)
		return p, nil
	}
	p.fromBase = delta.NewPair(base.pkg, p.pkg)
	p.addedExports = len(filter(p.fromBase.Exports.OfB, func(i int) bool { return i == pairing.None }))
	for _, d := range slices.Concat(p.fromBase.Summary(), p.fromBase.Renamed(), p.fromBase.Imports()) {
		if d.Old != nil {
			p.addStructure("", d)
		}
	}
	for _, old := range base.archive.Members() {
		if err := p.surveyExport(ctx, base, old); err != nil {
			return nil, err
		}
	}
	if p.fromBase.Guesses > 0 && len(m.all) > 1 {
		m.note("%s: its names or objects are numbered anew, and data of unknown layout that changed just as their numbers did is taken to be unchanged", v.path())
	}
	return p, nil
}

func (v *packageVersion) addStructure(export string, d delta.Detail) {
	if d.New == nil {
		v.structure = append(v.structure, fmt.Sprintf("removes the %s%s", d.Where, export))
	} else {
		v.structure = append(v.structure, fmt.Sprintf("makes the %s%s %s", d.Where, export, *d.New))
	}
}

func (v *packageVersion) surveyExport(ctx context.Context, base *packageVersion, old *decompress.Member) error {
	new := v.counterpart(old)
	if new == nil {
		v.structure = append(v.structure, "removes the export "+old.Object)
		return nil
	}
	for _, d := range v.fromBase.Headers(old, new) {
		v.headers[old] = true
		if !isPortable(d, base, v, old) {
			v.addStructure(" of "+old.Object, d)
		}
	}
	if v.fromBase.IsStable && base.sums[old.Index-1] == v.sums[new.Index-1] {
		return nil
	}
	a, err := base.read(ctx, old)
	if err != nil {
		return err
	}
	b, err := v.read(ctx, old)
	if err != nil {
		return err
	}
	details, err := v.fromBase.Contents(ctx, a, b)
	if len(details) > 0 {
		v.contents[old] = true
	}
	return err
}

// read returns the version's own of an export of the base.
func (v *packageVersion) read(ctx context.Context, export *decompress.Member) (*delta.Export, error) {
	e, err := v.pkg.Read(ctx, v.counterpart(export))
	return e, fault.InFile(err, v.path())
}

// whyNotWith says why a mod's package cannot be carried into the host's at all, if it cannot.
func (v *packageVersion) whyNotWith(host *packageVersion) (where, why string) {
	if v.addedExports > 0 {
		why = fmt.Sprintf("%s adds %s, and the output can have only one mod's tables", v.mod, plural.Count(v.addedExports, "export"))
		if host.addedExports > 0 {
			why = "each adds exports"
		}
		return "added exports", why
	}
	hostHas := setOf(host.structure)
	if own := filter(v.structure, func(change string) bool { return !hostHas[change] }); len(own) > 0 {
		return "the package's tables", fmt.Sprintf("%s %s, and the output can have only one mod's tables", v.mod, plural.Some(own))
	}
	return "", ""
}

func setOf(keys []string) map[string]bool {
	set := make(map[string]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}
