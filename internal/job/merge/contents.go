package merge

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/members"
	"example.com/kdump/internal/write/draft"
)

// fileOf returns the documents of a version that is open. All versions get the
// game of the first, so that their values are typed alike.
func (m *merging) fileOf(v *version) *doc.File {
	if v.file == nil {
		v.file = m.Open(v.archive, func(err error) { m.warnings = append(m.warnings, err) })
		v.file.Game = m.Finder.Around(m.withBase(m.all)[0].path())
	}
	return v.file
}

// mergeParts merges the mods' versions of a member or a file, which differ. base is
// nil if the game lacks it. If they cannot be merged, one wins the whole, and the content is nil.
func (m *merging) mergeParts(ctx context.Context, name, whole string, base *doc.Part, mods []claim[doc.Part]) (_ draft.Content, winner *version, _ error) {
	if len(mods[0].value.Kinds()) == 0 {
		return m.mergeUnknown(ctx, name, whole, base, mods)
	}
	known := len(m.conflicts)
	content, err := m.mergeDocuments(ctx, name, base, mods)
	if err == nil || ctx.Err() != nil || isFailedRead(err) {
		return content, nil, err
	}
	m.conflicts = m.conflicts[:known]
	// What only has the name of a kind is bytes. A picture is never spliced, even if it cannot be read.
	if _, isUnread := errors.AsType[unreadError](err); isUnread && !hasMagic(mods[0].value) {
		return m.mergeUnknown(ctx, name, whole, base, mods)
	}
	return nil, clash(m, name, whole, firstLine(err), mods).version, nil
}

func (m *merging) mergeDocuments(ctx context.Context, name string, base *doc.Part, mods []claim[doc.Part]) (draft.Content, error) {
	var old *doc.Document
	var err error
	if base != nil {
		if old, err = document(ctx, *base); err != nil {
			return nil, unreadError{err}
		}
	}
	docs := make([]*doc.Document, len(mods))
	for i, mod := range mods {
		if docs[i], err = document(ctx, mod.value); err != nil {
			return nil, unreadError{err}
		}
	}
	host, err := doc.HostOf(old, docs)
	if err != nil {
		return nil, err
	}
	hosts := []*doc.Document{host}
	if host == old { // a mod's version has already what no edit can make, such as a longer list
		hosts = append(hosts, docs...)
	}
	known := len(m.conflicts)
	for _, host := range hosts {
		m.conflicts = m.conflicts[:known]
		edits := doc.MergeOnto(host, old, docs, func(c doc.Conflict) int {
			return m.settle(name, c, func(i int) *version { return mods[i].version })
		})
		scratch := host.Part.File.Fresh()
		refused := scratch.Apply(ctx, edits)
		if refused == nil {
			return scratch.Part(host.Part.Member).Content()
		}
		err = cmp.Or(err, refused)
	}
	return nil, err
}

// document opens a part. That of a whole file is kept, since it is compared before it is merged.
func document(ctx context.Context, p doc.Part) (*doc.Document, error) {
	if p.Member != nil {
		return p.Open(ctx)
	}
	type key struct{}
	return doc.Shared(p.File, key{}, func() func() (*doc.Document, error) {
		return sync.OnceValues(func() (*doc.Document, error) { return p.Open(ctx) })
	})()
}

// settle records a conflict between documents, and returns the one of its Mods that wins.
func (m *merging) settle(member string, c doc.Conflict, versionOf func(mod int) *version) int {
	claims := make([]claim[int], len(c.Mods))
	for i, mod := range c.Mods {
		claims[i] = claim[int]{versionOf(mod), mod}
	}
	return decide(m, Conflict{Name: m.nameOf(member), Where: string(c.Path), Values: c.Values, Why: c.Why}, claims).value
}

// mergeUnknown is mergeParts for bytes that no kind explains.
func (m *merging) mergeUnknown(ctx context.Context, name, whole string, base *doc.Part, mods []claim[doc.Part]) (_ draft.Content, winner *version, err error) {
	var old draft.Content
	if base != nil {
		if old, err = base.Content(); err != nil {
			return nil, nil, err
		}
	}
	contents := make([]claim[draft.Content], len(mods))
	for i, mod := range mods {
		contents[i].version = mod.version
		if contents[i].value, err = mod.value.Content(); err != nil {
			return nil, nil, err
		}
	}
	return m.mergeBytes(ctx, name, whole, old, contents)
}

// mergeBytes merges equally long contents by their words, if the job says so.
func (m *merging) mergeBytes(ctx context.Context, name, whole string, base draft.Content, mods []claim[draft.Content]) (_ draft.Content, winner *version, _ error) {
	if base == nil || slices.ContainsFunc(mods, func(c claim[draft.Content]) bool { return c.value.Size() != base.Size() }) {
		return nil, clash(m, name, whole, "", mods).version, nil
	}
	if !m.Bytes {
		c := Conflict{Name: m.nameOf(name), Where: whole, Why: "they are equally long", WayOut: fault.WayOut{Option: "bytes", Does: "may merge them"}}
		return nil, decide(m, c, mods).version, nil
	}
	contents := make([]draft.Content, len(mods))
	for i, c := range mods {
		contents[i] = c.value
	}
	merged, err := bytewise.MergeWords(ctx, base, contents, func(c bytewise.Clash) int {
		return m.settle(name, doc.Conflict{Path: doc.Path(c.String()), Mods: c.Mods}, func(i int) *version { return mods[i].version })
	})
	return merged, nil, err
}

// hasMagic reports whether a part starts with four capitals, as most formats do.
func hasMagic(p doc.Part) bool { return members.IsMagic(p.Head(4)) }

func isFailedRead(err error) bool {
	_, ok := errors.AsType[*fs.PathError](err)
	return ok
}

// An unreadError is why a kind cannot read a version.
type unreadError struct{ error }

func (e unreadError) Unwrap() error { return e.error }

// firstLine words the first of the errors that err may join.
func firstLine(err error) string {
	for {
		joined, ok := err.(interface{ Unwrap() []error })
		if !ok {
			return err.Error()
		}
		err = joined.Unwrap()[0]
	}
}
