package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/delta"
)

// uncompared warns of all that differs besides the members' bytes.
func uncompared(ctx context.Context, a, b *side, pairs pairing.Pairs) (warnings decompress.Report) {
	warn := func(err error) {
		if err != nil {
			warnings = append(warnings, decompress.Problem{Err: err, Warning: true})
		}
	}
	details, err := compareParents(a, b)
	warn(err)
	for _, d := range details {
		none := "none"
		warn(fmt.Errorf("the parents differ: %s has %s, and %s has %s", a.path, *cmp.Or(d.Old, &none), b.path, *cmp.Or(d.New, &none)))
	}
	if a.archive == nil || b.archive == nil {
		return warnings
	}
	var parts []string
	headers := delta.Filing
	if a.isPackage() && b.isPackage() {
		packages, err := pairPackages(a, b, nil)
		if err != nil {
			warn(fmt.Errorf("the packages' tables were not compared: %w", err))
			return warnings
		}
		parts, headers = differingTables(packages), packages.Headers
	}
	members := map[string][]string{}
	for i, j := range pairs.OfA {
		if j != pairing.None {
			for _, d := range headers(a.member(i), b.member(j)) {
				what := d.Where + "s"
				if a.isPackage() {
					what = "export headers"
				}
				members[what] = slices.Compact(append(members[what], b.items[j].name))
			}
		}
	}
	for what, names := range members {
		parts = append(parts, fmt.Sprintf("%s (%s)", what, plural.Some(names)))
	}
	slices.Sort(parts)
	for _, part := range parts {
		warn(fmt.Errorf("%s and %s differ in their %s; only members are compared without --deep", a.path, b.path, part))
	}
	warn(compareTails(ctx, a, b))
	return warnings
}

func differingTables(p *delta.Pair) (parts []string) {
	old, new := p.Old.Package, p.New.Package
	if !p.SameNames || old.NumNames() != new.NumNames() {
		parts = append(parts, "names")
	}
	keepsNumber := func(sign, count int) bool {
		for n := range count {
			if ref, ok := p.ToNew(int32(sign * (n + 1))); ok && int(ref) != sign*(n+1) {
				return false
			}
		}
		return true
	}
	if len(p.Imports()) > 0 || !keepsNumber(-1, old.NumImports()) {
		parts = append(parts, "imports")
	}
	if !keepsNumber(1, old.NumExports()) {
		parts = append(parts, "exports' numbers")
	}
	var fields []string
	for _, d := range p.Summary() {
		fields = append(fields, d.Where)
	}
	if fields != nil {
		parts = append(parts, "summaries ("+strings.Join(fields, ", ")+")")
	}
	return parts
}

func compareParents(a, b *side) ([]delta.Detail, error) {
	old, knownOld, errOld := a.parents()
	new, knownNew, errNew := b.parents()
	if !knownOld || !knownNew {
		return nil, errors.Join(errOld, errNew)
	}
	return delta.Parents(old, new), nil
}

// compareTails returns the warning for two archives that end in different bytes.
func compareTails(ctx context.Context, a, b *side) error {
	old, new := delta.Tail(a.archive), delta.Tail(b.archive)
	if same, err := delta.Equal(ctx, old, new); same || err != nil {
		return err
	}
	return fmt.Errorf("the bytes after the archives' ends differ, as a tool's notes do: %s has %d, and %s has %d", a.path, old.Size(), b.path, new.Size())
}
