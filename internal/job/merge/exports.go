package merge

import (
	"context"
	"errors"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/delta"
)

// An exportVersion is one package's version of an export.
type exportVersion struct {
	*packageVersion
	export *delta.Export
}

// An exportMerge puts one export together from its prefix, properties and binary data.
type exportMerge struct {
	*hosting
	// member is the export's name in conflicts.
	member   string
	old, own exportVersion
	// changers are the mods whose changes count.
	changers []exportVersion
	// keeper is the mod whose dialogue takes in that of the others, if any does.
	keeper *packageVersion
}

const binaryData = "binary data"

// mergeData leaves out all that a mod changes in an export if any of it cannot be carried.
func (h *hosting) mergeData(ctx context.Context, export *decompress.Member, mods []*packageVersion) error {
	versions := map[*packageVersion]*delta.Export{}
	var all []*delta.Export
	for _, v := range append([]*packageVersion{h.packages.base, h.host}, mods...) {
		if versions[v] == nil {
			e, err := v.read(ctx, export)
			if err != nil {
				return err
			}
			versions[v], all = e, append(all, e)
		}
	}
	delta.Level(all...)
	for slices.ContainsFunc(mods, func(v *packageVersion) bool { return v != h.host }) {
		x := &exportMerge{hosting: h, member: export.Name, old: exportVersion{h.packages.base, all[0]}, own: exportVersion{h.host, all[1]}}
		for _, v := range mods {
			x.changers = append(x.changers, exportVersion{v, versions[v]})
		}
		known := len(h.conflicts)
		err := x.merge(ctx)
		refused, ok := errors.AsType[refusal](err)
		if !ok {
			return fault.InFile(err, h.host.path())
		}
		h.conflicts = h.conflicts[:known]
		h.draft.SetBytes(x.own.export.Member, x.own.export.Data)
		// A value of the base is only needed to make way for another mod than the host.
		losers := filter(mods, func(v *packageVersion) bool { return v == refused.mod || refused.mod == h.packages.base && v != h.host })
		for _, refused.mod = range losers {
			h.lose(export.Name, refused)
		}
		mods = filter(mods, func(v *packageVersion) bool { return !slices.Contains(losers, v) })
	}
	return nil
}

func (x *exportMerge) merge(ctx context.Context) error {
	own := x.own.export
	if only := x.changers[0]; len(x.changers) == 1 && x.toHost(only).Keeps(only.export.Data, nil) {
		return x.draft.Transplant(own.Member, only.export.Member)
	}
	donor, binary, err := x.mergeBinary(ctx)
	if err != nil {
		return err
	}
	prefix := x.mergePrefix()
	if prefix != x.own && !x.toHost(prefix).KeepsPrefix(prefix.export) {
		return refusal{prefix.packageVersion, "prefix", whyNotCarried}
	}
	if donor != x.own {
		if err := x.draft.Transplant(own.Member, donor.export.Member); err != nil {
			return err
		}
	}
	x.draft.SetBytes(own.Member, slices.Concat(prefix.export.Data[:prefix.export.Start], own.Data[own.Start:own.End], binary))
	return x.mergeProperties(ctx)
}

const whyNotCarried = "it may hold the numbers of names or objects, which differ between the mods' packages"

func (x *exportMerge) toHost(v exportVersion) *delta.Pair { return x.pair(v.packageVersion, x.host) }

// rather returns the host's version if it is among those that agree, since that needs no carrying.
func (x *exportMerge) rather(agreeing []exportVersion) exportVersion {
	if slices.Contains(agreeing, x.own) {
		return x.own
	}
	return agreeing[0]
}

func (x *exportMerge) mergePrefix() exportVersion {
	same := func(a, b exportVersion) bool { return len(delta.Prefixes(a.export, b.export)) == 0 }
	winner := x.old
	if changers := filter(x.changers, func(v exportVersion) bool { return !same(x.old, v) }); len(changers) > 0 {
		winner = choose(x.merging, x.member, "prefix", changers, same)
	}
	if same(winner, x.own) {
		return x.own
	}
	return winner
}

// keepsBinary reports whether a version's binary data surely means the same in another's package.
func (x *exportMerge) keepsBinary(from exportVersion, to *packageVersion) bool {
	var trusted []byte
	if from.fromBase.IsStable && to.fromBase.IsStable {
		trusted = x.old.export.Binary
	}
	return from.packageVersion == to || !from.export.MayHoldNumbers() || x.pair(from.packageVersion, to).Keeps(from.export.Binary, trusted)
}

// mergeBinary returns the binary data, the version by whose place its offsets count,
// and any edits that are yet to be made to its dialogue.
func (x *exportMerge) mergeBinary(ctx context.Context) (donor exportVersion, binary []byte, err error) {
	same := func(a, b exportVersion) bool {
		return x.pair(a.packageVersion, b.packageVersion).SameBinary(a.export, b.export) && x.keepsBinary(a, b.packageVersion)
	}
	changers := filter(x.changers, func(v exportVersion) bool { return !v.fromBase.SameBinary(x.old.export, v.export) })
	switch {
	case len(changers) == 0:
		donor = x.own
	case agree(changers, same):
		donor = x.rather(changers)
	}
	if donor.packageVersion == nil {
		// Properties may describe the data, as a texture's size does, so the losers' go too.
		donor = clash(x.merging, x.member, binaryData, "", changers)
		x.changers = filter(x.changers, func(v exportVersion) bool { return v == donor || !slices.Contains(changers, v) || same(v, donor) })
	}
	if !x.keepsBinary(donor, x.host) {
		return donor, nil, refusal{donor.packageVersion, binaryData, whyNotCarried}
	}
	return donor, donor.export.Data[donor.export.End:], nil
}
