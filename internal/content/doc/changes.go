package doc

import (
	"context"
	"strconv"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/bytewise"
)

// Changes returns what the file's pending changes come to, as a comparison of
// the saved file with the original would tell it.
func (f *File) Changes(ctx context.Context) ([]Change, error) {
	original := f.Fresh()
	original.Warnings = nil // the edits have given them
	return f.ChangesSince(ctx, original)
}

// ChangesSince is Changes from another draft of the same archive.
func (f *File) ChangesSince(ctx context.Context, before *File) (changes []Change, _ error) {
	if !f.Original.HasMembers() {
		return changesOf(ctx, before.Part(nil), f.Part(nil))
	}
	// A member of the original goes by its index, since it may have been renamed.
	type identity struct {
		index int
		name  string
	}
	identify := func(f *File, m *decompress.Member) identity {
		if f.IsAdded(m) && !f.Original.IsPackage() {
			return identity{name: m.Name}
		}
		return identity{index: m.Index}
	}
	size := func(m *decompress.Member) *string { return new(strconv.FormatInt(m.Size, 10) + " bytes") }
	earlier := make(map[identity]*decompress.Member, before.Original.NumMembers)
	for _, m := range before.Members() {
		earlier[identify(before, m)] = m
	}
	for _, m := range f.Members() {
		old := earlier[identify(f, m)]
		delete(earlier, identify(f, m))
		if old == nil {
			changes = append(changes, Change{Address: Address{Member: m.Name}, Kind: KindHeader, New: size(m)})
			continue
		}
		if ref := int32(m.Index); m.Object != old.Object && f.Objects().IsTrash(ref) && !before.Objects().IsTrash(ref) {
			earlier[identify(before, old)] = old // it was removed
			continue
		}
		found, err := changesOf(ctx, before.Part(old), f.Part(m))
		if err != nil {
			return nil, err
		}
		changes = append(changes, found...)
	}
	for _, m := range before.Members() {
		if earlier[identify(before, m)] != nil {
			changes = append(changes, Change{Address: Address{Member: m.Name}, Kind: KindHeader, Old: size(m)})
		}
	}
	return changes, nil
}

// changesOf is Compare, but opens no part that both drafts have alike.
func changesOf(ctx context.Context, old, new Part) ([]Change, error) {
	hasNewHeader := func(p Part) bool {
		if !p.IsExport() {
			return false
		}
		_, ok := p.File.NewHeader(int32(p.Member.Index))
		return ok
	}
	if !hasNewHeader(old) && !hasNewHeader(new) {
		if !old.isPending() && !new.isPending() {
			return nil, nil
		}
		a, errOld := old.Content()
		b, errNew := new.Content()
		if errOld != nil && errNew == nil { // a damaged member was replaced
			return []Change{{Address: Address{Member: new.Name()}, Kind: KindHeader, Old: ptr("unreadable"), New: ptr("replaced")}}, nil
		}
		if errNew != nil {
			return nil, errNew
		}
		if same, err := bytewise.Equal(ctx, a, b); same || err != nil {
			return nil, err
		}
	}
	return Compare(ctx, old, new)
}

// isPending reports whether the draft has other bytes for the part than the original.
func (p Part) isPending() bool {
	if p.Member == nil {
		return p.File.Whole != nil
	}
	return p.File.Pending(p.Member.Index) != nil
}
