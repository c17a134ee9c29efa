package write

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/write/draft"
)

// readBack opens the output as its users will, before it replaces anything.
func (e encoding) readBack(ctx context.Context) (Result, error) {
	main := e.out.Main()
	size, err := main.Size()
	if err != nil {
		return Result{}, err
	}
	// A plain copy has whatever faults its original has.
	reading := decompress.Options{Name: main.Path, Folder: e.out.Folder(), Workers: e.out.Workers, Limits: e.limits, Salvage: e.isCopy()}
	if original := e.draft.Original; original != nil && original.IsLoose() {
		reading.IsLoose = func(string, []byte) bool { return true }
	}
	written, err := reading.NewReader(main, size)
	if errors.Is(err, decompress.ErrLimit) {
		e.out.Warn(fmt.Errorf("kdump will not open the output within its limits: %w", err))
		const most = 1 << 40
		reading.Limits = decompress.Limits{Count: most, Tables: most, Block: most, Depth: most, Expansion: most, Shared: most}
		written, err = reading.NewReader(main, size)
	}
	if err == nil {
		defer written.Close()
		err = e.checkWritten(ctx, written)
	}
	if err != nil {
		return Result{}, fmt.Errorf("%s: not written, since it does not read back: %w", main.Path, err)
	}
	return Result{Size: written.StoredSize, Format: written.Format, Info: written.Info}, nil
}

// checkWritten counts the members, and reads those that changed.
func (e encoding) checkWritten(ctx context.Context, written *decompress.Archive) error {
	d := e.draft
	want := len(d.Added) - len(d.Removed())
	if d.Original != nil {
		want += d.Original.NumMembers
	}
	if written.NumMembers != want {
		return fmt.Errorf("it has %d members and not %d", written.NumMembers, want)
	}
	if d.Original == nil || d.Changed() == 0 || !written.HasMembers() {
		return nil
	}
	if written.IsPackage() {
		return checkExports(ctx, d, written)
	}
	return checkMembers(ctx, d, written)
}

// checkExports cannot compare bytes, since the writer moves the offsets in an export.
// It goes by the table, since naming every member of a large package takes long.
func checkExports(ctx context.Context, d *draft.Draft, written *decompress.Archive) error {
	var plain *decompress.Layer
	for layer, err := range written.Layers() {
		if err != nil {
			return err
		}
		plain = layer
	}
	var changed []decompress.Entry
	for _, old := range d.Replaced() {
		entry, _ := written.Package.Entry(int32(old.Index))
		if want := d.Replacement(old).Size(); entry.Size != want {
			return fmt.Errorf("%s has %d bytes and not %d", old.Name, entry.Size, want)
		}
		changed = append(changed, entry)
	}
	// In this order each block is decoded once.
	slices.SortFunc(changed, func(a, b decompress.Entry) int { return cmp.Compare(a.Offset, b.Offset) })
	for _, entry := range changed {
		_, err := io.CopyN(io.Discard, io.NewSectionReader(plain, entry.Offset, entry.Size), entry.Size)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
	}
	return nil
}

func checkMembers(ctx context.Context, d *draft.Draft, written *decompress.Archive) error {
	// Two members of a PAC may have one name, if their types differ.
	type key struct{ name, resourceType string }
	wanted := map[key]draft.Content{}
	for _, m := range d.Replaced() {
		wanted[key{m.StoredName, m.Type}] = d.Replacement(m)
	}
	added := map[string]draft.Addition{}
	for _, a := range d.Added {
		added[a.StoredName] = a
	}
	contents := map[*decompress.Member]draft.Content{}
	for _, m := range written.Members() {
		if content := wanted[key{m.StoredName, m.Type}]; content != nil {
			contents[m] = content
		} else if a, ok := added[m.StoredName]; ok && a.Content.Size() == m.Size && (a.Type == "" || a.Type == m.Type || m.Type == "") {
			contents[m] = a.Content
		}
	}
	same, problems, err := Compare(ctx, written, contents, false)
	if err == nil {
		err = problems.Err()
	}
	if want := len(wanted) + len(added); err == nil && len(same) < want {
		return fmt.Errorf("%d of the %d members that changed are not as they were given", want-len(same), want)
	}
	return err
}
